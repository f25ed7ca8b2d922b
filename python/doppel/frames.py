"""One interface to the tables of pandas, Polars and Arrow.

Results are made by taking cells from the caller's own columns by their positions, and never by parsing text,
so every type survives. pandas and Polars are imported only if the caller has passed one of their tables.
"""

import importlib
import sys
from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from typing import TYPE_CHECKING, Any, Generic, TypeVar

import pyarrow as pa

from .errors import InputError
from .text import CONVERSION_ERRORS, TEXT, cell_text, column_text, values_text

if TYPE_CHECKING:
    import pandas
    import polars

Table = TypeVar("Table")
# A column in the table's own library, or one of Arrow's.
Column = Any


class Frame(ABC, Generic[Table]):
    def __init__(self, table: Table, labels: Sequence[Any], rows: int) -> None:
        self.table, self.labels, self.rows = table, list(labels), rows

    @abstractmethod
    def column(self, label: Any) -> Column:
        """In the table's own library, without any index."""

    @abstractmethod
    def to_arrow(self, column: Column) -> pa.Array:
        """A column that Arrow has no type for becomes text."""

    @abstractmethod
    def take(self, column: Column, positions: pa.Array) -> Column:
        """A null position gives a missing value."""

    @abstractmethod
    def build(self, columns: Mapping[Any, Column], positions: pa.Array | None = None) -> Table:
        """Makes a table of the same library. With `positions`, it gets this table's index at those rows."""

    def index(self) -> Column:
        return self.positions()

    def positions(self) -> pa.Array:
        return pa.array(range(self.rows), pa.int64())

    def text(self, column: Column) -> pa.Array:
        return column_text(column if is_arrow(column) else self.to_arrow(column))

    def text_of(self, label: Any) -> pa.Array:
        try:
            return self.text(self.column(label))
        except CONVERSION_ERRORS as cause:
            raise InputError(
                f'the column "{label}" cannot be turned into text ({cause}); convert it, or drop it'
            ) from cause

    def with_named_index(self) -> "Frame[Table]":
        """The table, with those levels of its index that have names among its columns."""
        return self


def is_arrow(column: Column) -> bool:
    return isinstance(column, pa.Array | pa.ChunkedArray)


def is_table(value: object) -> bool:
    """Whether it has rows and columns, in any library."""
    return len(getattr(value, "shape", ())) > 1


def take_arrow(column: pa.Array, positions: pa.Array) -> pa.Array:
    """Arrow's take() lacks some types: the views, whatever holds one, and run-end encoding."""
    plain = {pa.string_view(): TEXT, pa.binary_view(): pa.large_binary()}
    if column.type in list(plain):  # an extension type may have no hash
        return column.cast(plain[column.type]).take(positions).cast(column.type)
    try:
        return column.take(positions)
    except pa.ArrowNotImplementedError:
        whole = column.combine_chunks() if isinstance(column, pa.ChunkedArray) else column
        missing = pa.nulls(1, column.type)
        cells = [missing if at is None else whole.slice(at, 1) for at in positions.to_pylist()]
        return pa.concat_arrays([whole.slice(0, 0), *cells])


class ArrowFrame(Frame[pa.Table]):
    def __init__(self, table: pa.Table) -> None:
        super().__init__(table, table.column_names, table.num_rows)

    def column(self, label: Any) -> Column:
        return self.table[label]

    def to_arrow(self, column: Column) -> pa.Array:
        return column

    def take(self, column: Column, positions: pa.Array) -> Column:
        return take_arrow(column, positions)

    def build(self, columns: Mapping[Any, Column], positions: pa.Array | None = None) -> pa.Table:
        return pa.table(dict(columns))


class PolarsFrame(Frame["polars.DataFrame"]):
    def __init__(self, table: "polars.DataFrame") -> None:
        super().__init__(table, table.columns, table.height)

    def column(self, label: Any) -> Column:
        return self.table.get_column(label)

    def to_arrow(self, column: Column) -> pa.Array:
        if str(column.dtype) in ("Object", "Int128", "UInt128"):
            return values_text(column)
        return column.to_arrow()

    def take(self, column: Column, positions: pa.Array) -> Column:
        import polars

        return polars.Series(column).gather(polars.Series(positions))

    def build(self, columns: Mapping[Any, Column], positions: pa.Array | None = None) -> "polars.DataFrame":
        import polars

        return polars.DataFrame([polars.Series(column).alias(name) for name, column in columns.items()])


class PandasFrame(Frame["pandas.DataFrame"]):
    def __init__(self, table: "pandas.DataFrame") -> None:
        super().__init__(table, list(table.columns), len(table))

    def column(self, label: Any) -> Column:
        return self.table[label].reset_index(drop=True)

    def index(self) -> Column:
        return self.table.index.to_flat_index().to_series().reset_index(drop=True)

    def with_named_index(self) -> "PandasFrame":
        names = [name for name in self.table.index.names if name is not None and name not in self.labels]
        return PandasFrame(self.table.reset_index(names, allow_duplicates=True)) if names else self

    def to_arrow(self, column: Column) -> pa.Array:
        if column.dtype.name == "category":
            codes = column.cat.codes.to_numpy()
            return take_arrow(
                self.to_arrow(column.cat.categories.to_series()), pa.array(codes, mask=codes < 0)
            )
        with suppress(*CONVERSION_ERRORS):
            converted = pa.array(column, from_pandas=True)
            if not isinstance(converted.type, pa.ExtensionType):  # such as periods, which it stores as counts
                return converted
        return values_text(None if missing else value for value, missing in zip(column, column.isna()))

    def take(self, column: Column, positions: pa.Array) -> Column:
        import pandas

        if isinstance(column.dtype, pandas.ArrowDtype):
            return pandas.Series(pandas.arrays.ArrowExtensionArray(take_arrow(pa.array(column), positions)))
        if getattr(column.dtype, "byteorder", "") == ">":  # pandas cannot take from big-endian numbers
            column = column.astype(column.dtype.newbyteorder())
        if positions.null_count and column.dtype.kind in "iub":
            column = column.convert_dtypes()  # or a missing value would turn the integers into floats
        return column.reindex(positions.fill_null(-1).to_numpy()).reset_index(drop=True)

    def build(self, columns: Mapping[Any, Column], positions: pa.Array | None = None) -> "pandas.DataFrame":
        import pandas

        def series(column: Column) -> Column:
            nullable = {pa.int64(): pandas.Int64Dtype()}.get
            try:
                return column.to_pandas(types_mapper=nullable if column.null_count else None)
            except CONVERSION_ERRORS:  # NumPy has no such type
                return pandas.Series(pandas.arrays.ArrowExtensionArray(column))

        table = pandas.DataFrame(
            {label: series(column) if is_arrow(column) else column for label, column in columns.items()}
        )
        if positions is not None:
            table.index = self.table.index.take(positions.to_numpy())
        return table


def row_text(row: object) -> dict[str, str | None]:
    if not hasattr(row, "items") or getattr(row, "ndim", 1) != 1:  # a dict has items, and so has a pandas row
        raise InputError(f"a row must be a dict of its columns' values, not {type(row).__name__}")
    return {str(name): cell_text(value) for name, value in row.items()}


def frame_of(table: object) -> Frame[Any]:
    for library, kind in ("pandas", PandasFrame), ("polars", PolarsFrame):
        if library in sys.modules and isinstance(table, sys.modules[library].DataFrame):
            return kind(table)
    if isinstance(table, list | tuple | Iterator):
        rows = list(map(row_text, table))
        names = dict.fromkeys(name for row in rows for name in row)
        return ArrowFrame(pa.table({name: pa.array([row.get(name) for row in rows], TEXT) for name in names}))
    with suppress(*CONVERSION_ERRORS):
        if hasattr(table, "__arrow_c_stream__"):
            return ArrowFrame(pa.table(table))
    raise InputError(
        "a table is a pandas or Polars DataFrame, an Arrow Table, a list of dicts or a path, "
        f"not {type(table).__name__}; convert it to one of those"
    )


def empty_frame(library: str) -> Frame[Any]:
    """For its `build`, which makes tables of that library."""
    if library not in ("arrow", "pandas", "polars"):
        raise InputError(f'there is no library "{library}"; choose from arrow, pandas and polars')
    return frame_of([] if library == "arrow" else importlib.import_module(library).DataFrame())
