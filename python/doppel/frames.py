"""One interface to the tables of pandas, Polars and Arrow.

Results are made by taking cells from the caller's own columns by their positions, and never by parsing text,
so every type survives. pandas and Polars are imported only if the caller has passed one of their tables.
"""

import sys
from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any, Generic, TypeVar

import pyarrow as pa

from .text import column_text, values_text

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


def is_arrow(column: Column) -> bool:
    return isinstance(column, pa.Array | pa.ChunkedArray)


class ArrowFrame(Frame[pa.Table]):
    def __init__(self, table: pa.Table) -> None:
        super().__init__(table, table.column_names, table.num_rows)

    def column(self, label: Any) -> Column:
        return self.table[label]

    def to_arrow(self, column: Column) -> pa.Array:
        return column

    def take(self, column: Column, positions: pa.Array) -> Column:
        if column.type == pa.string_view():  # Arrow's take() does not support this type
            return column.cast(pa.large_string()).take(positions).cast(column.type)
        return column.take(positions)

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

    def to_arrow(self, column: Column) -> pa.Array:
        try:
            converted = pa.array(column, from_pandas=True)
            if not isinstance(converted.type, pa.ExtensionType):  # such as periods, which it stores as counts
                return converted
        except (pa.ArrowException, OverflowError, TypeError):  # mixed types, or integers past 64 bits
            pass
        return values_text(None if missing else value for value, missing in zip(column, column.isna()))

    def take(self, column: Column, positions: pa.Array) -> Column:
        if positions.null_count and column.dtype.kind in "iub":
            column = column.convert_dtypes()  # or a missing value would turn the integers into floats
        return column.reindex(positions.fill_null(-1).to_numpy()).reset_index(drop=True)

    def build(self, columns: Mapping[Any, Column], positions: pa.Array | None = None) -> "pandas.DataFrame":
        import pandas

        def series(column: Column) -> Column:
            nullable = {pa.int64(): pandas.Int64Dtype()}.get
            return column.to_pandas(types_mapper=nullable if column.null_count else None)

        table = pandas.DataFrame(
            {label: series(column) if is_arrow(column) else column for label, column in columns.items()}
        )
        if positions is not None:
            table.index = self.table.index.take(positions.to_numpy())
        return table


def frame_of(table: object) -> Frame[Any]:
    if isinstance(table, pa.Table):
        return ArrowFrame(table)
    for library, kind in ("pandas", PandasFrame), ("polars", PolarsFrame):
        if library in sys.modules and isinstance(table, sys.modules[library].DataFrame):
            return kind(table)
    raise TypeError(
        f"expected a pandas or Polars DataFrame, an Arrow Table or a path, not {type(table).__name__}"
    )
