"""What a caller passes, as a file that doppel reads."""

import os
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv
import pyarrow.parquet

from .errors import DoppelError, InputError
from .frames import ArrowFrame, Column, Frame, frame_of
from .text import cell_text

FilePath = str | os.PathLike[str]

USUAL_ID_NAMES = ("id", "rec_id", "record_id", "unique_id")
EXCEL_SUFFIXES = (".xlsx", ".xlsm", ".xlsb", ".xls", ".ods")


def bare(name: str) -> str:
    return "".join(filter(str.isalnum, name.lower()))


def find_name(names: list[str], wanted: Sequence[str]) -> str | None:
    """The column with the first of the wanted names that any has, whatever its case and punctuation."""
    return next(
        (
            name
            for usual in wanted
            for name in sorted(names, key=usual.__ne__)
            if bare(name) == bare(usual) != "" or name == usual
        ),
        None,
    )


def read_parquet(path: Path) -> pa.Table:
    try:
        return pyarrow.parquet.read_table(path)
    except (OSError, pa.ArrowException) as cause:
        reason = "there is no such file" if isinstance(cause, FileNotFoundError) else cause
        raise InputError(f"{path}: cannot read it as Parquet: {reason}") from cause


def read_excel(path: Path) -> pa.Table:
    try:
        import fastexcel
    except ImportError:
        raise DoppelError(f"{path}: reading Excel needs another package: pip install fastexcel") from None
    try:
        sheet = fastexcel.read_excel(path).load_sheet(0, schema_sample_rows=None)
    except fastexcel.FastExcelError as cause:
        raise InputError(f"{path}: cannot read it as Excel: {str(cause).splitlines()[0]}") from cause
    return pa.Table.from_batches([sheet.to_arrow()])


class TextFile:
    """CSV or JSON Lines. doppel reads it as it is, and the ids are those that the command would use."""

    def __init__(self, path: Path) -> None:
        self.path = path.absolute()
        self.frame = ArrowFrame(pa.table({}))

    def ids(self, written: pa.Array) -> Column:
        return written


class TypedTable:
    """A table in memory. doppel gets each row's position as its id, so the caller's ids may be of any type,
    and may repeat or be missing."""

    def __init__(self, frame: Frame[Any], path: Path, id_name: str | None) -> None:
        self.frame, self.path = frame, path
        names = [str(label).strip() or f"column_{place}" for place, label in enumerate(frame.labels, 1)]
        if repeated := [name for name, count in Counter(names).items() if count > 1]:
            raise InputError(f'{path.stem}: two columns are named "{repeated[0]}"; rename one')
        self.labels = dict(zip(names, frame.labels))
        parts = [] if id_name in names else [find_name(names, [part]) for part in (id_name or "").split("+")]
        # The columns of an id such as "tenant+id".
        self.id_parts = [part for part in parts if part] if len(parts) > 1 and all(parts) else []
        self.id_name = "+".join(self.id_parts) or find_name(names, [id_name] if id_name else USUAL_ID_NAMES)
        if id_name and not self.id_name:
            raise InputError(f'{path.stem}: there is no column "{id_name}"; choose from {", ".join(names)}')

    def own_ids(self) -> Column:
        if not self.id_parts:
            return self.frame.column(self.labels[self.id_name]) if self.id_name else self.frame.index()
        texts = [self.frame.text(self.frame.column(self.labels[part])) for part in self.id_parts]
        escaped = [pc.replace_substring_regex(text.cast(pa.string()), r"[:\\]", r"\\\0") for text in texts]
        return frame_of(self.frame.build({"id": pc.binary_join_element_wise(*escaped, ":")})).column("id")

    def ids(self, written: pa.Array) -> Column:
        """The caller's ids for those in a result file."""
        return self.frame.take(self.own_ids(), written.cast(pa.int64()))

    def position_of(self, id: object) -> int:
        ids = self.frame.text(self.own_ids())
        found = pc.indices_nonzero(pc.equal(ids, pa.scalar(cell_text(id), ids.type))).to_pylist()
        if len(found) != 1:
            where = f'the column "{self.id_name}"' if self.id_name else "the index"
            raise InputError(
                f'{len(found) or "no"} records have the id "{id}" in {where}; name one that is unique'
            )
        return int(found[0])

    def write(self, ids: Column | None) -> None:
        """`ids` take the place of the id column, or become one."""
        columns = {name: self.frame.column(label) for name, label in self.labels.items()}
        if ids is not None:
            columns[self.id_name or "id"] = ids
        pyarrow.csv.write_csv(
            pa.table({name: self.frame.text(column) for name, column in columns.items()}), self.path
        )


Input = TextFile | TypedTable


def open_input(source: object, scratch: Path, id_name: str | None = None) -> Input:
    """`scratch` is where a table that doppel cannot read itself will be written."""
    if isinstance(source, str | os.PathLike):
        path = Path(source)
        if path.suffix.lower() == ".parquet":
            source = read_parquet(path)
        elif path.suffix.lower() in EXCEL_SUFFIXES:
            source = read_excel(path)
        else:
            return TextFile(path)
    return TypedTable(frame_of(source), scratch, id_name)


def numbered_input(source: object, scratch: Path, id_name: str | None) -> Input:
    opened = open_input(source, scratch, id_name)
    if isinstance(opened, TypedTable):
        opened.write(opened.frame.positions())
    return opened


def dialect(*inputs: Input) -> dict[str, str]:
    """The reading options for files that this package has written, so that doppel need not guess them.

    A command applies them to all of its inputs."""
    if any(isinstance(each, TextFile) for each in inputs):
        return {}
    return {"format": "csv", "encoding": "utf-8", "separator": ",", "quoting": "double", "header_line": "1"}
