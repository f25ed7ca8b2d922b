"""profile, explain and evaluate: the commands that answer in JSON."""

import json
from dataclasses import fields
from typing import Any, overload

import pyarrow as pa

from .errors import InputError
from .frames import Table
from .inputs import FilePath, Input, TypedTable, dialect, numbered_input, open_input
from .program import Option, flags, new_job
from .results import Explanation, Json, Profile, Quality


def tabulate(like: Input, rows: list[Json], **types: pa.DataType) -> Any:
    return like.frame.build(
        {name: pa.array([row.get(name) for row in rows], kind) for name, kind in types.items()}
    )


@overload
def profile(
    table: FilePath, *, id: str | None = None, progress: bool = True, **options: Option
) -> Profile[pa.Table]: ...


@overload
def profile(
    table: Table, *, id: str | None = None, progress: bool = True, **options: Option
) -> Profile[Table]: ...


def profile(
    table: object, *, id: str | None = None, progress: bool = True, **options: Option
) -> Profile[Any]:
    """Says what each column holds. The options are the flags of `doppel profile`."""
    with new_job(progress) as job:
        source = numbered_input(table, job.folder / "table.csv", id)
        answer = json.loads(
            job.run("profile", source.path, "--json", *flags(dialect(source)), *flags({"id": id, **options}))
        )
    columns = tabulate(
        source,
        answer["columns"],
        name=pa.string(),
        role=pa.string(),
        filled=pa.float64(),
        filler_share=pa.float64(),
        distinct=pa.int64(),
    )
    return Profile(answer["entity"], columns, answer)


@overload
def explain(
    table: FilePath,
    id_a: object,
    id_b: object,
    *,
    id: str | None = None,
    progress: bool = True,
    **options: Option,
) -> Explanation[pa.Table]: ...


@overload
def explain(
    table: Table,
    id_a: object,
    id_b: object,
    *,
    id: str | None = None,
    progress: bool = True,
    **options: Option,
) -> Explanation[Table]: ...


def explain(
    table: object,
    id_a: object,
    id_b: object,
    *,
    id: str | None = None,
    progress: bool = True,
    **options: Option,
) -> Explanation[Any]:
    """Says why two rows match, or why not. The options are the flags of `doppel explain`."""
    with new_job(progress) as job:
        source = numbered_input(table, job.folder / "table.csv", id)
        ids = [
            str(source.position_of(each) if isinstance(source, TypedTable) else each) for each in (id_a, id_b)
        ]
        answer = json.loads(
            job.run(
                "explain",
                "--json",
                *flags({"set": dialect(source)}),
                *flags({"id": id, **options}),
                "--",
                *ids,
                source.path,
            )
        )
    answer["ids"] = [str(id_a), str(id_b)]
    rows = [
        fact
        | {
            "value_a": fact["values"][0],
            "value_b": fact["values"][1],
            "bits": fact["bits"]["stranger"],
            "rival_bits": fact["bits"]["rival"],
        }
        for fact in answer["facts"]
    ]
    facts = tabulate(
        source,
        rows,
        name=pa.string(),
        value_a=pa.string(),
        value_b=pa.string(),
        agreement=pa.string(),
        bits=pa.float64(),
        rival_bits=pa.float64(),
    )
    return Explanation(answer["probability"], answer["same_cluster"], facts, answer)


def evaluate(
    result: object,
    records: object = None,
    *,
    true_pairs: object = None,
    id: str | None = None,
    progress: bool = True,
    **options: Option,
) -> Quality:
    """Scores a table of clusters or pairs. The options are the flags of `doppel evaluate`.

    The truth is `true_pairs`, or a column of `records`, or with neither a column of the result itself.
    """
    if records is not None and true_pairs is not None:
        raise InputError("give one truth: records or true_pairs")
    is_own_truth = records is None and true_pairs is None
    with new_job(progress) as job:

        def write(source: object, name: str, id_name: str | None, has_ids: bool = True) -> Input:
            opened = open_input(source, job.folder / f"{name}.csv", id_name)
            if isinstance(opened, TypedTable):
                by_position = is_own_truth and options.get("truth")
                opened.write(
                    opened.frame.positions() if by_position else opened.own_ids() if has_ids else None
                )
            return opened

        claimed = write(result, "result", id if is_own_truth else None)
        truth = (
            claimed
            if is_own_truth
            else write(records, "records", id)
            if true_pairs is None
            else write(true_pairs, "true_pairs", None, has_ids=False)
        )
        clusters = [id, "cluster_id"] if id and is_own_truth else None
        answer = json.loads(
            job.run(
                "evaluate",
                claimed.path,
                *([] if true_pairs is None else ["--true-pairs"]),
                truth.path,
                "--json",
                *flags(dialect(truth)),
                *flags({"id": id, "clusters": clusters, **options}),
            )
        )
    return Quality(**{each.name: answer[each.name] for each in fields(Quality)})
