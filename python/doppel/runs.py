"""dedupe and link: `doppel run`, with its result files as tables."""

from collections.abc import Mapping, Sequence
from typing import Any, overload

import pyarrow as pa
import pyarrow.compute as pc

from .errors import InputError
from .frames import Column, Table
from .inputs import (
    FilePath,
    Input,
    SheetChoice,
    TypedTable,
    as_positions,
    for_each,
    numbered,
    open_input,
    spell_id,
    with_reading,
)
from .options import Option
from .outputs import CLUSTER_COLUMNS, columns_of, optional_result, result, run, with_clusters
from .program import Job, new_job
from .results import Deduplication, Linkage, Results
from .several import are_several, dedupe_several


def in_row_order(table: TypedTable, rows: pa.Table) -> pa.Table:
    """Puts result rows in the input's order, by their `id`. A rejected input row gets a row of nulls."""
    return rows.take(pc.index_in(table.frame.positions(), as_positions(rows["id"])))


def typed_records(job: Job, table: TypedTable) -> Any:
    ids = as_positions(in_row_order(table, result(job, "clusters", "id", "cluster_id"))["cluster_id"])
    clusters, sizes = pc.value_counts(ids.drop_null()).flatten()
    return with_clusters(table.frame, ids, sizes.take(pc.index_in(ids, clusters)))


def typed_merged(job: Job, table: TypedTable) -> Any:
    """provenance.csv says from which row to take each cell."""
    frame, provenance = table.frame, columns_of(result(job, "provenance"))
    id_name = table.id_name or "id"
    ids = provenance[id_name] if table.id_name in table.labels else provenance.pop(id_name)
    oldest = ids.cast(pa.int64())
    order = pc.sort_indices(oldest)
    oldest = oldest.take(order)
    columns = {}
    for name, sources in provenance.items():
        label = table.labels.get(name, name)
        if name in table.labels and pc.all(pc.ascii_is_decimal(sources), min_count=0).as_py():
            column = frame.take(frame.column(label), sources.cast(pa.int64()).take(order))
        else:  # made by doppel, of several rows or several columns
            column = result(job, "deduplicated", name)[name].take(order)
        columns[f"input_{label}" if label in CLUSTER_COLUMNS else label] = column
    return frame.build(columns | {"cluster_id": oldest}, oldest)


def rejects(job: Job, table: Input) -> Any:
    return table.frame.build(columns_of(result(job, "rejects")))


def related(job: Job, table: Input) -> Any:
    if (rows := optional_result(job, "related")) is None:
        return None
    kind = pa.int64() if isinstance(table, TypedTable) else pa.string()  # as `cluster_id` is
    return table.frame.build(
        columns_of(rows) | {name: rows[name].cast(kind) for name in ("cluster_a", "cluster_b")}
    )


@overload
def dedupe(
    table: FilePath,
    *,
    id: str | None = None,
    sheet: SheetChoice = None,
    progress: bool = True,
    **options: Option,
) -> Deduplication[pa.Table]: ...


@overload
def dedupe(
    table: Mapping[str, Any] | Sequence[Any],
    *,
    id: object = None,
    sheet: object = None,
    progress: bool = True,
    **options: Option,
) -> Results[Any]: ...


@overload
def dedupe(
    table: Table, *, id: str | None = None, progress: bool = True, **options: Option
) -> Deduplication[Table]: ...


def dedupe(
    table: object,
    *more: object,
    id: object = None,
    sheet: object = None,
    progress: bool = True,
    **options: Option,
) -> Deduplication[Any]:
    """Finds the rows that are one entity. The options are the flags of `doppel run`.

    For several tables, give a list of them, or a dict by their names. `id` and `sheet` may then be such a
    list or dict too.
    """
    if more:
        raise InputError("give several tables as a list, as in dedupe([first, second]), and options by name")
    with new_job(progress) as job:
        if are_several(table):
            return dedupe_several(job, table, id, sheet, options)
        source = numbered(open_input(job, "table", table, options, id, sheet))
        report = run(
            job,
            source.path,
            *job.flags({"id": spell_id(id), **with_reading(options, source)}),
            *(["--set=provenance=true"] if isinstance(source, TypedTable) else []),
        )
        if isinstance(source, TypedTable):
            records, merged = typed_records(job, source), typed_merged(job, source)
        else:
            records, merged = result(job, "records"), result(job, "deduplicated")
        found = result(job, "pairs")
        pairs = source.frame.build(
            {"id_a": source.ids(found["id_a"]), "id_b": source.ids(found["id_b"]), "score": found["score"]}
        )
        return Deduplication(rejects(job, source), report, records, merged, pairs, related(job, source))


def unprefixed(ids: pa.Array, table: Input) -> pa.Array:
    return pc.utf8_slice_codeunits(ids, len(f"{table.path}:"))


def pairs_with_reference(source: Input, clean: Input, ids: Column, found: pa.Table) -> dict[str, Column]:
    """The columns of matches.csv or near_misses.csv, with the caller's ids."""
    partners = clean.ids(unprefixed(found["reference_id"], clean))
    if not isinstance(clean.frame, type(source.frame)):
        partners = clean.frame.to_arrow(partners)
    return columns_of(found) | {"id": ids, "reference_id": partners}


def near_misses(job: Job, source: Input, clean: Input) -> Any:
    if (found := optional_result(job, "near_misses")) is None:
        return None
    ids = source.ids(unprefixed(found["id"], source))
    return source.frame.build(pairs_with_reference(source, clean, ids, found))


@overload
def link(
    table: FilePath,
    reference: object,
    *,
    id: str | None = None,
    sheet: object = None,
    progress: bool = True,
    **options: Option,
) -> Linkage[pa.Table]: ...


@overload
def link(
    table: Table,
    reference: object,
    *,
    id: str | None = None,
    sheet: object = None,
    progress: bool = True,
    **options: Option,
) -> Linkage[Table]: ...


def link(
    table: object,
    reference: object,
    *,
    id: str | None = None,
    sheet: object = None,
    progress: bool = True,
    **options: Option,
) -> Linkage[Any]:
    """Gives each row its match in a clean list, or none. The options are the flags of `doppel run`.

    `sheet` is the table's, or a pair for the table and the reference.
    """
    sheets = for_each(
        ("table", "reference"), "sheet", sheet if isinstance(sheet, Mapping | list | tuple) else (sheet, None)
    )
    with new_job(progress) as job:
        source = numbered(open_input(job, "table", table, options, id, sheets["table"]))
        clean = numbered(
            open_input(
                job,
                "reference",
                reference,
                {"header_line": options.get("header_line")},
                id,
                sheets["reference"],
            )
        )
        report = run(
            job,
            source.path,
            f"--reference={clean.path}",
            "--prefix-ids",
            *job.flags(
                {
                    "id": spell_id(id),
                    "link": bool(options.get("one_to_one")),
                    **with_reading(options, source, clean),
                }
            ),
        )
        found = result(job, "matches")
        found = found.set_column(0, "id", unprefixed(found["id"], source))
        ids, positions = found["id"], None
        if isinstance(source, TypedTable):
            found, ids, positions = in_row_order(source, found), source.own_ids(), source.frame.positions()
        matches = source.frame.build(pairs_with_reference(source, clean, ids, found), positions)
        return Linkage(rejects(job, source), report, matches, near_misses(job, source, clean))
