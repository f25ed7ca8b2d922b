"""Typed columns as the text that doppel compares, and its CSV files as columns of text."""

import csv
from collections.abc import Iterable, Mapping, Sequence
from typing import BinaryIO

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv

TEXT = pa.large_string()
LARGEST_EXACT_FLOAT = 2.0**53


def value_text(value: object) -> str | None:
    if isinstance(value, Mapping):
        value = list(value.values())
    if isinstance(value, list | tuple):
        return " ".join(filter(None, map(value_text, value)))
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    if isinstance(value, bytes):
        return value.hex()
    return None if value is None else str(value)


def values_text(values: Iterable[object]) -> pa.Array:
    return pa.array([value_text(value) for value in values], TEXT)


def floats_text(column: pa.Array) -> pa.Array:
    """pandas and Excel keep whole numbers as floats, and a phone number must not become 5.0361120e+9."""
    wide = column.cast(pa.float64())
    is_whole = pc.and_(pc.equal(pc.floor(wide), wide), pc.less_equal(pc.abs(wide), LARGEST_EXACT_FLOAT))
    whole = pc.if_else(is_whole, wide, None).cast(pa.int64())
    return pc.coalesce(whole.cast(TEXT), pc.if_else(pc.is_nan(wide), None, column.cast(TEXT)))


def timestamps_text(column: pa.Array) -> pa.Array:
    """pandas and Excel keep plain dates as timestamps, and a birth date must not gain a time of day."""
    local = pc.local_timestamp(column)
    if pc.all(pc.equal(pc.floor_temporal(local, unit="day"), local)).as_py():
        return local.cast(pa.date32()).cast(TEXT)
    return column.cast(TEXT)


def column_text(column: pa.Array) -> pa.Array:
    kind = column.type
    if pa.types.is_dictionary(kind):
        return column_text(column.cast(TEXT if kind.value_type == pa.string_view() else kind.value_type))
    if pa.types.is_floating(kind):
        return floats_text(column)
    if pa.types.is_timestamp(kind):
        return timestamps_text(column)
    if kind in (pa.string(), TEXT, pa.string_view()) or pa.types.is_primitive(kind):
        return column.cast(TEXT)
    return values_text(column.to_pylist())


def cell_text(value: object) -> str | None:
    """One value, as it would be in a column of its own."""
    if isinstance(value, str | int | tuple) and not isinstance(value, bool):
        return value_text(value)
    text: str | None = column_text(pa.array([value], from_pandas=True))[0].as_py()
    return text


def read_result(file: BinaryIO, columns: Sequence[str] = ()) -> pa.Table:
    """One of doppel's result files, with every column as text and an empty cell as null."""
    names = next(csv.reader(line.decode() for line in file))
    file.seek(0)
    return pyarrow.csv.read_csv(
        file,
        pyarrow.csv.ReadOptions(block_size=16 << 20),  # a block must hold the longest row
        pyarrow.csv.ParseOptions(newlines_in_values=True),
        pyarrow.csv.ConvertOptions(
            column_types=dict.fromkeys(names, pa.string()),
            null_values=[""],
            strings_can_be_null=True,
            include_columns=list(columns),
        ),
    )
