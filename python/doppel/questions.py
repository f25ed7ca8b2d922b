"""profile, explain, train and evaluate: the commands that answer in JSON."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import fields
from typing import Any, overload

import pyarrow as pa

from .errors import InputError
from .frames import Frame, Table
from .inputs import (
    READING_OPTIONS,
    FilePath,
    Input,
    SheetChoice,
    TypedTable,
    numbered,
    open_input,
    spell_id,
    with_reading,
)
from .options import Option, is_given
from .program import Job, new_job
from .results import Explanation, Json, Model, Profile, Quality


def tabulate(like: Frame[Any], rows: list[Json], **types: pa.DataType) -> Any:
    return like.build({name: pa.array([row.get(name) for row in rows], kind) for name, kind in types.items()})


def flags_and_sets(job: Job, options: Mapping[str, Option]) -> list[str]:
    """For the commands that take the reading options only through --set."""
    reading = {name: options[name] for name in READING_OPTIONS if is_given(options.get(name))}
    others = {name: value for name, value in options.items() if name not in READING_OPTIONS}
    return job.flags({"set": reading}) + job.flags(others)


@overload
def profile(
    table: FilePath,
    *,
    id: str | None = None,
    sheet: SheetChoice = None,
    progress: bool = True,
    **options: Option,
) -> Profile[pa.Table]: ...


@overload
def profile(
    table: Table,
    *,
    id: str | None = None,
    sheet: SheetChoice = None,
    progress: bool = True,
    **options: Option,
) -> Profile[Table]: ...


def profile(
    table: object,
    *,
    id: str | None = None,
    sheet: SheetChoice = None,
    progress: bool = True,
    **options: Option,
) -> Profile[Any]:
    """Says what each column holds. The options are the flags of `doppel profile`."""
    with new_job(progress) as job:
        source = numbered(open_input(job, "table", table, options, id, sheet))
        given = job.flags({"id": spell_id(id), **with_reading(options, source)})
        answer = json.loads(job.run("profile", source.path, "--json", *given))
    columns = tabulate(
        source.frame,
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
    sheet: SheetChoice = None,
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
    sheet: SheetChoice = None,
    progress: bool = True,
    **options: Option,
) -> Explanation[Table]: ...


def explain(
    table: object,
    id_a: object,
    id_b: object,
    *,
    id: str | None = None,
    sheet: SheetChoice = None,
    progress: bool = True,
    **options: Option,
) -> Explanation[Any]:
    """Says why two rows match, or why not. The options are the flags of `doppel explain`."""
    with new_job(progress) as job:
        source = numbered(open_input(job, "table", table, options, id, sheet))
        ids = [
            str(source.position_of(each) if isinstance(source, TypedTable) else each) for each in (id_a, id_b)
        ]
        given = flags_and_sets(job, {"id": spell_id(id), **with_reading(options, source)})
        answer = json.loads(job.run("explain", "--json", *given, "--", *ids, source.path))
    return explanation(source.frame, answer | {"ids": [str(id_a), str(id_b)]})


def explanation(like: Frame[Any], answer: Json) -> Explanation[Any]:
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
        like,
        rows,
        name=pa.string(),
        value_a=pa.string(),
        value_b=pa.string(),
        agreement=pa.string(),
        bits=pa.float64(),
        rival_bits=pa.float64(),
    )
    return Explanation(answer["probability"], answer["same_cluster"], facts, answer)


def trained(job: Job, arguments: Sequence[str]) -> Model:
    job.run("train", f"--out={job.folder / 'trained.json'}", *arguments)
    return Model((job.folder / "trained.json").read_text(encoding="utf-8"))


def train(
    table: object,
    *,
    id: str | None = None,
    sheet: SheetChoice = None,
    progress: bool = True,
    **options: Option,
) -> Model:
    """Learns match weights, for later calls' option `model`. The options are those of `doppel train`."""
    with new_job(progress) as job:
        source = numbered(open_input(job, "table", table, options, id, sheet))
        given = flags_and_sets(job, {"id": spell_id(id), **with_reading(options, source)})
        return trained(job, [str(source.path), *given])


def evaluate(
    result: object,
    records: object = None,
    *,
    true_pairs: object = None,
    id: str | None = None,
    sheet: SheetChoice = None,
    progress: bool = True,
    **options: Option,
) -> Quality:
    """Scores a table of clusters or pairs. The options are the flags of `doppel evaluate`.

    The truth is `true_pairs`, or a column of `records`, or with neither a column of the result itself.
    `sheet` and the reading options are the truth's.
    """
    if records is not None and true_pairs is not None:
        raise InputError("give one truth: records or true_pairs")
    is_own_truth = records is None and true_pairs is None
    with new_job(progress) as job:

        def write(source: object, name: str, id_name: str | None, has_ids: bool = True) -> Input:
            is_truth = is_own_truth or name != "result"
            opened = open_input(
                job, name, source, options if is_truth else {}, id_name, sheet if is_truth else None
            )
            if isinstance(opened, TypedTable):
                by_position = is_own_truth and is_given(options.get("truth"))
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
                *job.flags({"id": spell_id(id), "clusters": clusters, **with_reading(options, truth)}),
            )
        )
    return Quality(**{each.name: answer[each.name] for each in fields(Quality)})
