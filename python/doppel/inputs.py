"""What a caller passes, as a file that doppel reads."""

import os
from collections import Counter
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv
import pyarrow.parquet

from . import sheets
from .errors import InputError
from .frames import ArrowFrame, Column, Frame, frame_of
from .names import USUAL_ID_NAMES, find_name, tidy
from .options import DIALECT, Option, is_given, spell
from .program import Job
from .results import path_of
from .text import cell_text

FilePath = str | os.PathLike[str]
SheetChoice = str | int | None

READING_OPTIONS = (*DIALECT, "no_header", "columns")


def read_parquet(path: Path) -> pa.Table:
    try:
        return pyarrow.parquet.read_table(path)
    except (OSError, pa.ArrowException) as cause:
        reason = "there is no such file" if isinstance(cause, FileNotFoundError) else cause
        raise InputError(f"{path}: cannot read it as Parquet: {reason}") from cause


def as_positions(written: pa.Array) -> pa.Array:
    """The rows' positions, which a TypedTable gave as their ids, from a column of a result file."""
    try:
        return written.cast(pa.int64())
    except pa.ArrowInvalid as cause:
        raise InputError(
            "the settings or the topology give the rows or the clusters other ids, as source, prefix_ids and "
            "stable_ids do; leave those out, or use doppel.State"
        ) from cause


class TextFile:
    """CSV or JSON Lines. doppel reads it as it is, and the ids are those that the command would use."""

    def __init__(self, path: Path) -> None:
        self.path = path.absolute()
        self.path_as_given = path
        self.frame = ArrowFrame(pa.table({}))

    def ids(self, written: pa.Array) -> Column:
        return written


class TypedTable:
    """A table in memory. doppel gets each row's position as its id, so the caller's ids may be of any type,
    and may repeat or be missing."""

    def __init__(self, frame: Frame[Any], path: Path, id: object = None, is_sheet: bool = False) -> None:
        self.frame, self.path, self.is_sheet = frame, path, is_sheet
        if not frame.labels:
            raise InputError(f"{path.stem}: it has no columns")
        names = [tidy(label) or f"column_{place}" for place, label in enumerate(frame.labels, 1)]
        id_name = spell_id(id)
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
        texts = [self.frame.text_of(self.labels[part]) for part in self.id_parts]
        escaped = [pc.replace_substring_regex(text.cast(pa.string()), r"[:\\]", r"\\\0") for text in texts]
        return frame_of(self.frame.build({"id": pc.binary_join_element_wise(*escaped, ":")})).column("id")

    def ids(self, written: pa.Array) -> Column:
        """The caller's ids for those in a result file."""
        return self.frame.take(self.own_ids(), as_positions(written))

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
        columns = {name: self.frame.text_of(label) for name, label in self.labels.items()}
        if ids is not None:
            columns[self.id_name or "id"] = self.frame.text(ids)
        pyarrow.csv.write_csv(pa.table(columns), self.path)


Input = TextFile | TypedTable


def spell_id(id: object) -> str | None:
    """The columns of an id, as --id takes them."""
    return None if id is None else "+".join(map(str, id if isinstance(id, list | tuple) else [id]))


def is_sheet(source: object) -> bool:
    return isinstance(source, str | os.PathLike) and Path(source).suffix.lower() in sheets.SUFFIXES


def is_text_file(source: object) -> bool:
    return isinstance(source, str | os.PathLike) and Path(source).suffix.lower() not in (
        ".parquet",
        *sheets.SUFFIXES,
    )


def open_input(
    job: Job,
    name: str,
    source: object,
    options: Mapping[str, Option],
    id: object = None,
    sheet: object = None,
) -> Input:
    """A table that doppel cannot read itself is to be written to the job's folder, under that name."""
    if sheet is not None and not is_sheet(source):
        raise InputError(f"{name}: it is not a spreadsheet, so it has no sheets; leave out sheet=")
    scratch = job.folder / f"{name}.csv"
    if not isinstance(source, str | os.PathLike):
        return TypedTable(frame_of(source), scratch, id)
    path = path_of(source, name)
    if is_text_file(path):
        return TextFile(path)
    if not is_sheet(path):
        return TypedTable(ArrowFrame(read_parquet(path)), scratch, id)
    cells, likely_id = sheets.read_sheet(job, path, sheet, options)
    table = TypedTable(ArrowFrame(cells), scratch, id, is_sheet=True)
    if likely_id and not table.id_name:  # written as "id", which the program takes whatever else it reads
        table.labels = {"id" if name == likely_id else name: label for name, label in table.labels.items()}
        table.id_name = "id"
    return table


def numbered(opened: Input) -> Input:
    if isinstance(opened, TypedTable):
        opened.write(opened.frame.positions())
    return opened


def for_each(names: Sequence[str], option: str, value: object) -> dict[str, Any]:
    """An option's value for each of several tables: from a dict by name, from a list, or one for all."""
    if isinstance(value, Mapping):
        if unknown := [name for name in value if name not in names]:
            raise InputError(f'{option}: there is no table "{unknown[0]}"; choose from {", ".join(names)}')
        return {name: value.get(name) for name in names}
    if isinstance(value, list | tuple):
        if len(value) != len(names):
            raise InputError(f"{option}: there are {len(names)} tables; give as many values, or one for all")
        return dict(zip(names, value))
    return dict.fromkeys(names, value)


def with_reading(options: Mapping[str, Option], *inputs: Input) -> dict[str, Option]:
    """The options, with those that say how to read these inputs. A command applies them to all its inputs."""
    given = {name: options[name] for name in READING_OPTIONS if is_given(options.get(name))}
    written = [each for each in inputs if isinstance(each, TypedTable)]
    has_files = len(written) < len(inputs)
    spent = sheets.LAYOUT_OPTIONS if not has_files and any(each.is_sheet for each in written) else ()
    for name, value in given.items():
        # The program does not apply these two to a reference list, which is the last input.
        readers = inputs[:1] if name in ("no_header", "columns") else inputs
        is_misread = any(each in written for each in readers) and spell(value).lower() != DIALECT.get(name)
        if is_misread and name not in spent:
            way_out = "read the CSV file into a table first" if has_files else "leave it out"
            raise InputError(f"{name} is for CSV files, and would apply to a table that is none; {way_out}")
    if has_files:
        return dict(options)
    return {name: value for name, value in options.items() if name not in given} | DIALECT
