"""A spreadsheet's table. The program finds its header, as it would in the same rows saved as CSV."""

import csv
import json
from collections.abc import Mapping
from contextlib import suppress
from functools import reduce
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc

from .errors import DoppelError, InputError
from .names import tidy
from .options import DIALECT, Option, is_given, names_in, spell
from .program import Job, warn
from .progress import Progress

SUFFIXES = (".xlsx", ".xlsm", ".xlsb", ".xls", ".ods")
# The options that say where the table is in a sheet.
LAYOUT_OPTIONS = ("header_line", "no_header", "columns")
ROWS_TO_GUESS_FROM = 200  # more than the program looks at
SLOW_BYTES = 1 << 20


class Sheet:
    def __init__(self, path: Path, choice: object) -> None:
        try:
            import fastexcel
        except ImportError:
            raise DoppelError(f"{path}: reading Excel needs another package: pip install fastexcel") from None
        self.path, self.failures = path, fastexcel.FastExcelError
        try:
            self.book = fastexcel.read_excel(path)
        except self.failures as cause:
            raise self.refusal(cause) from cause
        names = self.book.sheet_names
        # A number is a position. If no sheet has that position, it may be a name, such as 2024.
        by_position = {} if isinstance(choice, str) else {str(at): name for at, name in enumerate(names)}
        self.name = by_position.get(str(0 if choice is None else choice), str(choice))
        if self.name not in names:
            raise InputError(f'{path}: there is no sheet "{choice}"; choose from {", ".join(names)}')

    def refusal(self, cause: Exception) -> InputError:
        return InputError(f"{self.path}: cannot read it as Excel: {str(cause).splitlines()[0]}")

    def load(self, **choices: Any) -> pa.Table:
        try:
            sheet = self.book.load_sheet(self.name, header_row=None, schema_sample_rows=None, **choices)
            return pa.Table.from_batches([sheet.to_arrow()])
        except self.failures as cause:
            raise self.refusal(cause) from cause

    def text(self) -> pa.Table:
        """Every row from the first on, with the cells as in a CSV file."""
        cells = self.load(skip_rows=0, dtypes="string")
        dates = [pc.replace_substring_regex(each, r"^(\d{4}-\d\d-\d\d) 00:00:00$", r"\1") for each in cells]
        return pa.table(dates, cells.column_names)


def filled_rows(cells: pa.Table) -> list[int]:
    filled = [pc.not_equal(pc.utf8_trim_whitespace(column), "").fill_null(False) for column in cells]
    return list(pc.indices_nonzero(reduce(pc.or_, filled)).to_pylist()) if cells.num_rows else []


def cells_in(cells: pa.Table, row: int) -> list[str]:
    return [(column[row].as_py() or "").strip() for column in cells]


def ask_program(job: Job, name: str, top: pa.Table, header_line: str) -> tuple[int, str | None]:
    """The header's row, from 0, and the id column that the program finds in a sheet's first rows."""
    folder = job.folder / "sheet"
    folder.mkdir(exist_ok=True)
    with (folder / name).open("w", encoding="utf-8", newline="") as file:
        rows = (cells_in(top, row) for row in range(top.num_rows))
        csv.writer(file).writerows([" ".join(cell.splitlines()) for cell in row] for row in rows)
    form = job.flags(DIALECT | {"header_line": header_line or None})
    # The real run has its own warnings.
    Job(folder, Progress(), False).run("run", folder / name, *form, f"--out={folder}", warns=False)
    report = json.loads((folder / "report.json").read_bytes())
    return report["run"]["forms"][0]["header_line"] - 1, report["profile"]["id_column"]


def column_names(header: list[str]) -> list[str]:
    """As the program numbers missing and repeated names."""
    names: list[str] = []
    for place, cell in enumerate(header, 1):
        name = tidy(cell) or f"column_{place}"
        names.append(f"{name}_{place}" if name in names else name)
    return names


def repeats_of(header: list[str], cells: pa.Table) -> set[int]:
    """The rows that are the header again, as at the top of each printed page."""
    trimmed = (pc.utf8_lower(pc.utf8_trim_whitespace(column)).fill_null("") for column in cells)
    same = [pc.equal(column, name.lower()) for column, name in zip(trimmed, header)]
    return set(pc.indices_nonzero(reduce(pc.and_, same)).to_pylist())


def locate_table(
    job: Job, path: Path, cells: pa.Table, options: Mapping[str, Option]
) -> tuple[list[str], list[int], str | None]:
    """The header's cells, the rows of the records, and the likely id column."""
    line = spell(options["header_line"]) if is_given(options.get("header_line")) else ""
    names = names_in(options["columns"]) if is_given(options.get("columns")) else []
    if line and not (line.isdecimal() and int(line)):
        raise InputError(f'header_line is "{line}"; give the number of a row, from 1')
    rows = [row for row in filled_rows(cells) if row >= int(line or 1) - 1]
    if not rows:
        raise InputError(
            f"{path}: the sheet has no rows{f' from {line} on' if line else ''}; choose another with sheet="
        )
    if names and len(names) != cells.num_columns:
        raise InputError(f"{path}: the sheet has {cells.num_columns} columns; give as many names in columns=")
    if names or options.get("no_header"):
        return names or [""] * cells.num_columns, rows, None

    top = cells.slice(0, rows[:ROWS_TO_GUESS_FROM][-1] + 1)
    first, id_name = ask_program(job, path.name, top, line)
    if first and not line:
        job.progress.note(f"doppel: {path}: the header on row {first + 1}\n")
    header = cells_in(cells, first)
    repeats = repeats_of(header, cells)
    if len(repeats) > 1:
        warn(f"{path}: the rows that repeat the header are left out")
    return header, [row for row in rows if row > first and row not in repeats], id_name


def typed_column(typed: pa.Array, text: pa.Array) -> pa.Array:
    """Excel keeps every number as a float, but an id or a postcode must not come back as 17.0."""
    if typed.type in (pa.string(), pa.null()):
        return text
    if pa.types.is_floating(typed.type):
        with suppress(pa.ArrowInvalid):  # which a fraction raises
            return typed.cast(pa.int64())
    return typed


def read_sheet(
    job: Job, path: Path, choice: object, options: Mapping[str, Option]
) -> tuple[pa.Table, str | None]:
    """The rows below the header that are not empty, with typed columns; and the id column, if one is fit."""
    if path.is_file() and path.stat().st_size > SLOW_BYTES:
        job.progress.show(f"reading {path.name}")
    sheet = Sheet(path, choice)
    cells = sheet.text()
    header, rows, id_name = locate_table(job, path, cells, options)
    texts = cells.take(pa.array(rows, pa.int64()))
    typed = sheet.load(skip_rows=rows[0]).take([row - rows[0] for row in rows]) if rows else texts
    kept = [place for place, cell in enumerate(header) if cell or texts[place].null_count < len(rows)]
    columns = [typed_column(typed[at], texts[at]) for at in kept]
    table = pa.table(columns, column_names([header[at] for at in kept]))
    # As in a file, every row must have a value of its own there, and no option may give it another use.
    is_fit = (
        id_name in table.column_names
        and pc.count_distinct(table[id_name]).as_py() == len(rows)
        and str(id_name).lower() not in spell(options).lower()
    )
    return table, id_name if is_fit else None
