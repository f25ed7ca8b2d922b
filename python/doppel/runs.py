"""dedupe and link: `doppel run`, with its result files as tables."""

import json
from pathlib import Path
from typing import Any, overload

import pyarrow as pa
import pyarrow.compute as pc

from .errors import DoppelError, InputError
from .frames import Column, Table
from .inputs import FilePath, Input, TypedTable, dialect, numbered_input
from .program import Job, Option, flags, new_job, warn
from .results import Deduplication, Linkage, Report
from .text import read_result

CLUSTER_COLUMNS = ("cluster_id", "cluster_size")


def run(job: Job, *arguments: str | Path) -> Report:
    job.run("run", *arguments, "--raw-csv", f"--out={job.folder / 'out'}")
    report = Report(
        json.loads((job.folder / "out/report.json").read_bytes()),
        (job.folder / "out/report.html").read_text(encoding="utf-8"),
    )
    if report.json["run"]["interrupted"]:
        raise DoppelError("doppel was told to stop before it had read every row")
    if not report.json.get("clusters"):
        raise InputError("the topology makes no clusters; choose one with a cluster bolt")
    for warning in report.json.get("warnings") or []:
        warn(f"{warning['cause']} {warning['way_out']}")
    return report


def result(job: Job, name: str, *columns: str) -> pa.Table:
    with (job.folder / "out" / f"{name}.csv").open("rb") as file:
        return read_result(file, columns)


def columns_of(table: pa.Table) -> dict[str, Column]:
    return dict(zip(table.column_names, table.columns))


def in_row_order(table: TypedTable, rows: pa.Table) -> pa.Table:
    """Puts result rows in the input's order, by their `id`. A rejected input row gets a row of nulls."""
    return rows.take(pc.index_in(table.frame.positions(), rows["id"].cast(pa.int64())))


def typed_records(job: Job, table: TypedTable) -> Any:
    frame = table.frame
    cluster_ids = in_row_order(table, result(job, "clusters", "id", "cluster_id"))["cluster_id"].cast(
        pa.int64()
    )
    clusters, sizes = pc.value_counts(cluster_ids.drop_null()).flatten()
    own = {
        f"input_{label}" if label in CLUSTER_COLUMNS else label: frame.column(label) for label in frame.labels
    }
    added = {"cluster_id": cluster_ids, "cluster_size": sizes.take(pc.index_in(cluster_ids, clusters))}
    return frame.build(own | added, frame.positions())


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


def text_records(job: Job) -> pa.Table:
    records = result(job, "records")
    return records.set_column(1, "cluster_size", records["cluster_size"].cast(pa.int64()))


def rejects(job: Job, table: Input) -> Any:
    rows = result(job, "rejects")
    return table.frame.build(
        columns_of(rows)
        | {
            "line": rows["line"].cast(pa.int64()),
            "file": pc.replace_substring(rows["file"], f"{job.folder}/", ""),
        }
    )


@overload
def dedupe(
    table: FilePath, *, id: str | None = None, progress: bool = True, **options: Option
) -> Deduplication[pa.Table]: ...


@overload
def dedupe(
    table: Table, *, id: str | None = None, progress: bool = True, **options: Option
) -> Deduplication[Table]: ...


def dedupe(
    table: object, *, id: str | None = None, progress: bool = True, **options: Option
) -> Deduplication[Any]:
    """Finds the rows that are one entity. The options are the flags of `doppel run`."""
    with new_job(progress) as job:
        source = numbered_input(table, job.folder / "table.csv", id)
        report = run(
            job,
            source.path,
            *flags(dialect(source)),
            *flags({"id": id, **options}),
            *(["--set=provenance=true"] if isinstance(source, TypedTable) else []),
        )
        if isinstance(source, TypedTable):
            records, merged = typed_records(job, source), typed_merged(job, source)
        else:
            records, merged = text_records(job), result(job, "deduplicated")
        found = result(job, "pairs")
        pairs = source.frame.build(
            {
                "id_a": source.ids(found["id_a"]),
                "id_b": source.ids(found["id_b"]),
                "score": found["score"].cast(pa.float64()),
            }
        )
        return Deduplication(rejects(job, source), report, records, merged, pairs)


def unprefixed(ids: pa.Array, table: Input) -> pa.Array:
    return pc.utf8_slice_codeunits(ids, len(f"{table.path}:"))


@overload
def link(
    table: FilePath, reference: object, *, id: str | None = None, progress: bool = True, **options: Option
) -> Linkage[pa.Table]: ...


@overload
def link(
    table: Table, reference: object, *, id: str | None = None, progress: bool = True, **options: Option
) -> Linkage[Table]: ...


def link(
    table: object, reference: object, *, id: str | None = None, progress: bool = True, **options: Option
) -> Linkage[Any]:
    """Gives each row its match in a clean list, or none. The options are the flags of `doppel run`."""
    with new_job(progress) as job:
        source = numbered_input(table, job.folder / "table.csv", id)
        clean = numbered_input(reference, job.folder / "reference.csv", id)
        report = run(
            job,
            source.path,
            f"--reference={clean.path}",
            "--prefix-ids",
            *flags(dialect(source, clean)),
            *flags({"id": id, "link": bool(options.get("one_to_one")), **options}),
        )
        found = result(job, "matches")
        found = found.set_column(0, "id", unprefixed(found["id"], source))
        ids, positions = found["id"], None
        if isinstance(source, TypedTable):
            found, ids, positions = in_row_order(source, found), source.own_ids(), source.frame.positions()
        partners = clean.ids(unprefixed(found["reference_id"], clean))
        if not isinstance(clean.frame, type(source.frame)):
            partners = clean.frame.to_arrow(partners)
        matches = {"id": ids, "reference_id": partners, "score": found["score"].cast(pa.float64())}
        return Linkage(rejects(job, source), report, source.frame.build(matches, positions))
