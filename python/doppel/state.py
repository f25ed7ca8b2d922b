"""The commands that work on a lasting state."""

import io
import json
import os
from collections.abc import Iterable, Iterator, Mapping
from contextlib import AbstractContextManager
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc

from .arguments import decision_table, flat_ids, id_text
from .errors import InputError
from .frames import empty_frame, row_text
from .inputs import FilePath, SheetChoice, TextFile, TypedTable, open_input, spell_id, with_reading
from .options import PATH_OPTIONS, Option
from .outputs import CLUSTER_COLUMNS, all_results, columns_of, result, run
from .program import Job, new_job
from .questions import explanation, trained
from .results import Explanation, Json, Model, Report, Results, path_of
from .text import read_result

BYTES_IN_A_COMMAND = 500_000  # well within what Linux allows a command line


def in_commands(ids: Iterable[str]) -> Iterator[list[str]]:
    group: list[str] = []
    size = 0
    for id in ids:
        if size > BYTES_IN_A_COMMAND:
            yield group
            group, size = [], 0
        group.append(id)
        size += len(id.encode()) + 9  # with its NUL and its pointer
    if group:
        yield group


def read_listing(printed: bytes) -> pa.Table:
    """CSV that a command lists, without the apostrophes that keep a spreadsheet from running its cells."""
    rows = read_result(io.BytesIO(printed), types={"score": pa.float64()})
    columns = [
        pc.replace_substring_regex(column, r"^'([=+\-@])", r"\1") if column.type == pa.string() else column
        for column in rows.columns
    ]
    return pa.table(columns, rows.column_names)


def with_absolute_paths(options: Mapping[str, Option]) -> dict[str, Option]:
    return {
        name: os.path.abspath(value)
        if name in PATH_OPTIONS and isinstance(value, str | os.PathLike) and os.path.exists(value)
        else value
        for name, value in options.items()
    }


def run_on_table(job: Job, table: TypedTable, *arguments: str) -> Report:
    """A state knows a file by its real path, to tell rows that it has had, and builds its name into the ids
    of rows that have none. Neither may change with the scratch folder. So the program gets a file that has no
    path any more, through a link that is always called table.csv."""
    TypedTable(table.frame.with_named_index(), table.path).write(None)
    with table.path.open("rb") as rows:
        table.path.unlink()
        table.path.symlink_to("/dev/stdin")
        return run(job, *arguments, table.path.name, stdin=rows)


class State:
    """The state in a folder, which the first `add` makes. The commands can use the same folder.

    `library` is that of the tables which the methods return: "arrow", "pandas" or "polars". `name` picks one
    of several states in the folder. Nothing stays open between calls.
    """

    def __init__(
        self, path: FilePath, *, library: str = "arrow", name: str | None = None, progress: bool = True
    ) -> None:
        self.path = path_of(path, "a state's folder").absolute()
        self._like, self._progress = empty_frame(library), progress
        self._where = [f"--state={self.path}", *([] if name is None else [f"--name={name}"])]

    def __repr__(self) -> str:
        return f"State({str(self.path)!r})"

    def _job(self) -> AbstractContextManager[Job]:
        return new_job(self._progress, has_state=True)

    def _ask(self, command: str, *operands: str, **options: Option) -> str:
        with self._job() as job:
            return job.run(command, *self._where, *job.flags(options), "--", *operands)

    def _ask_for_rows(self, command: str, **options: Option) -> pa.Table:
        return read_listing(self._ask(command, **options).encode())

    def _table(self, rows: pa.Table) -> Any:
        return self._like.build(columns_of(rows))

    def add(
        self, table: object, *, id: str | None = None, sheet: SheetChoice = None, **options: Option
    ) -> Results[Any]:
        """Matches the rows against all the earlier ones, and stores them. The options are the flags of
        `doppel run`, such as `source="shop"`, `full=True` and `stable_ids=True`."""
        with self._job() as job:
            opened = open_input(job, "table", table, options, sheet=sheet)
            settings = {"id": spell_id(id), **with_reading(options, opened)}
            if isinstance(opened, TextFile):
                report = run(job, *self._where, *job.flags(settings), "--", opened.path_as_given)
            else:
                report = run_on_table(job, opened, *self._where, *job.flags(with_absolute_paths(settings)))
            return all_results(job, report, self._like)

    def results(self, **options: Option) -> Results[Any]:
        """The result tables and the report, as they are now. The options are the flags of `doppel report`."""
        with self._job() as job:
            return all_results(job, run(job, *self._where, *job.flags(options), command="report"), self._like)

    def match(self, values: Mapping[Any, object], **options: Option) -> list[Json]:
        """The stored records that match this one, best first. It is not stored. With `top=N`, the N best
        candidates, near misses too."""
        cells = [f"{name}={text}" for name, text in row_text(values).items() if text]
        if not cells:
            raise InputError("the record to match has no values")
        return [json.loads(line) for line in self._ask("match", *cells, **options).split("\n") if line]

    def forget(self, *ids: object) -> None:
        """Erases records, given by their ids or by lists of them. If an id is unknown, the others are
        erased, and then it raises InputError."""
        refusals = []
        for group in in_commands(flat_ids(ids)):
            try:
                self._ask("forget", *group)
            except InputError as refusal:
                refusals.append(refusal)
        if refusals:
            raise refusals[0]

    def explain(self, id_a: object, id_b: object) -> Explanation[Any]:
        """Says why two records match, or why not."""
        return explanation(
            self._like, json.loads(self._ask("explain", id_text(id_a), id_text(id_b), json=True))
        )

    def review(self, count: int = 10, *, audit: bool = False) -> Any:
        """The pairs whose answers would teach the most, or for an audit a random sample: `id_a`, `id_b`,
        `score`, and each column of the two records. Add a column `decision`, and give it to `decide`."""
        questions = self._ask_for_rows("review", next=count, audit=audit)
        with self._job() as job:
            id_name = run(job, *self._where, command="report").json["profile"]["id_column"] or "id"
            records = result(job, "records").drop_columns(CLUSTER_COLUMNS)
        columns = columns_of(questions)
        sides = {side: records.take(pc.index_in(questions[f"id_{side}"], records[id_name])) for side in "ab"}
        for name in records.drop_columns(id_name).column_names:
            for side, rows in sides.items():
                columns.setdefault(f"{name}_{side}", rows[name])
        return self._like.build(columns)

    def decide(self, decisions: object, *, sheet: SheetChoice = None, **options: Option) -> None:
        """Applies all the decisions, or none of them. They are a table with `id_a`, `id_b` and `decision`,
        or a list of such triples. The options are the flags of `doppel decide`, such as `by` and `learn`."""
        with self._job() as job:
            opened = open_input(job, "decisions", decision_table(decisions), {}, sheet=sheet)
            if isinstance(opened, TypedTable):
                opened.write(None)
            job.run("decide", opened.path, *self._where, *job.flags(options))

    def decisions(self) -> Any:
        """The stored decisions, with who made each, when and why."""
        return self._table(self._ask_for_rows("decide", list=True))

    def learn(self, *, dry_run: bool = False) -> Any:
        """Judges all records again by what a review's answers teach. Gives those whose clusters change."""
        if dry_run:
            return self._table(self._ask_for_rows("decide", learn=True, dry_run=True))
        with self._job() as job:
            job.run("decide", *self._where, "--learn", f"--changes={job.folder / 'changed.csv'}")
            return self._table(read_listing((job.folder / "changed.csv").read_bytes()))

    def rebuild(self, *, dry_run: bool = False, **options: Option) -> Any:
        """Works out the results again, and gives them. The options are the flags of `doppel rebuild`. A dry
        run gives the records whose clusters would change."""
        if dry_run:
            return self._table(self._ask_for_rows("rebuild", dry_run=True, **options))
        with self._job() as job:
            report = run(job, *self._where, *job.flags(options), command="rebuild")
            return all_results(job, report, self._like)

    def train(self) -> Model:
        """The state's model, with what a review's answers teach."""
        with self._job() as job:
            return trained(job, self._where)
