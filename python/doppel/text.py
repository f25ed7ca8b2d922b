"""Typed columns as the text that doppel compares, and its CSV files as columns of text."""

import csv
import math
import re
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, BinaryIO

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv

TEXT = pa.large_string()
LARGEST_EXACT_FLOAT = 2.0**53
# What Arrow raises for values that it has no type for, such as mixed ones, or integers past 64 bits.
CONVERSION_ERRORS = (pa.ArrowException, OverflowError, TypeError, ValueError)
CONTROL = r"[\x00-\x08\x0b\x0c\x0e-\x1f\x7f]"


def bytes_text(value: bytes) -> str:
    """Bytes are usually text that nobody has decoded, in one of the two encodings that doppel finds in files.
    Others, such as a hash, are given in hexadecimal."""
    unpadded = value.rstrip(b"\0")
    if re.search(CONTROL.encode(), unpadded):
        return value.hex()
    try:
        return unpadded.decode()
    except UnicodeDecodeError:
        is_mostly_plain = 2 * len(re.findall(rb"[\w ]", unpadded)) >= len(unpadded)
        return unpadded.decode("cp1252", "replace") if is_mostly_plain else value.hex()


def value_text(value: object) -> str | None:
    if isinstance(value, Mapping):
        value = list(value.values())
    if isinstance(value, list | tuple):
        return " ".join(filter(None, map(value_text, value)))
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    if isinstance(value, bytes | bytearray | memoryview):
        return bytes_text(bytes(value))
    if value is None or (isinstance(value, float) and math.isnan(value)):
        return None
    return str(value).encode(errors="replace").decode()  # a lone surrogate is not UTF-8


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


def categories_text(column: pa.Array) -> pa.Array:
    if isinstance(column, pa.ChunkedArray):
        return pa.chunked_array([categories_text(chunk) for chunk in column.chunks], TEXT)
    return column_text(column.dictionary).take(column.indices)


def column_text(column: pa.Array) -> pa.Array:
    kind = column.type
    if pa.types.is_dictionary(kind):
        return categories_text(column)
    if pa.types.is_floating(kind):
        return floats_text(column)
    if pa.types.is_timestamp(kind):
        return timestamps_text(column)
    if kind in (pa.string(), TEXT, pa.string_view()) or (
        pa.types.is_primitive(kind) and not pa.types.is_interval(kind)
    ):
        return column.cast(TEXT)
    return values_text(column.to_pylist())


def cell_text(value: object) -> str | None:
    """One value, as it would be in a column of its own."""
    if isinstance(value, str | int | tuple) and not isinstance(value, bool):
        return value_text(value)
    try:
        text: str | None = column_text(pa.array([value], from_pandas=True))[0].as_py()
    except CONVERSION_ERRORS:
        return value_text(value)
    return text


def read_result(file: BinaryIO, columns: Sequence[str] = (), types: Mapping[str, Any] = {}) -> pa.Table:
    """One of doppel's result files. An empty cell is null, and a column that has no type given is text."""
    names = next(csv.reader(line.decode() for line in file))
    file.seek(0)
    return pyarrow.csv.read_csv(
        file,
        pyarrow.csv.ReadOptions(block_size=16 << 20),  # a block must hold the longest row
        pyarrow.csv.ParseOptions(newlines_in_values=True),
        pyarrow.csv.ConvertOptions(
            column_types={name: types.get(name, pa.string()) for name in names},
            null_values=[""],
            strings_can_be_null=True,
            include_columns=list(columns),
        ),
    )
