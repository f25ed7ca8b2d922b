"""The text that the program gets for each type of column."""

import datetime
import uuid
from decimal import Decimal

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest

from doppel.frames import frame_of

CASES: list[tuple[object, list[str | None]]] = [
    (pd.Series([55036112048.0, float("nan"), 1.5, 1e300]), ["55036112048", None, "1.5", "1e+300"]),
    (pd.Series([2**70, None]), ["1180591620717411303424", None]),
    (pd.Series([7, "007", float("nan"), 8.0, pd.NaT]), ["7", "007", None, "8", None]),
    (pd.Series([None, None]), [None, None]),
    (pd.Series([True, False]), ["true", "false"]),
    (pd.Series([Decimal("1.10"), None]), ["1.10", None]),
    (pd.Series([uuid.UUID(int=1)]), ["00000000-0000-0000-0000-000000000001"]),
    (pd.Series([4106.0, None], dtype="category"), ["4106", None]),
    (pd.Series([pd.Period("2020-03"), None]), ["2020-03", None]),
    (pd.Series([pd.Timestamp("1903-09-10"), None]), ["1903-09-10", None]),
    (pd.Series([pd.Timestamp("1983-04-19", tz="Asia/Tokyo")]), ["1983-04-19"]),
    (pa.array([datetime.datetime(2020, 1, 2, 3, 4, 5)], pa.timestamp("s")), ["2020-01-02 03:04:05"]),
    (pa.array([0.1, float("nan")], pa.float32()), ["0.1", None]),
    (pa.array([2**64 - 1], pa.uint64()), ["18446744073709551615"]),
    (pa.array(["007", None], pa.string_view()), ["007", None]),
    (pa.array([b"\xff\x00", b"\x01a"]), ["ff00", "0161"]),
    (pa.array(["João".encode(), "João".encode("cp1252"), b"Ana\0\0"]), ["João", "João", "Ana"]),
    (pa.array([b"Ana", None], pa.binary_view()), ["Ana", None]),
    (pd.Series([b"Ana", "Rui", 7]), ["Ana", "Rui", "7"]),
    (pd.Series(["a\udc80"], dtype=object), ["a?"]),
    (pd.Series(np.array([7, 8], ">i4")), ["7", "8"]),
    (pd.Series(pd.cut([1, 5, 99], [0, 3, 9])), ["(0, 3]", "(3, 9]", None]),
    (pd.Series([7, "a", None], dtype="category"), ["7", "a", None]),
    (pd.Series(["007", None], dtype=pd.ArrowDtype(pa.string_view())), ["007", None]),
    (pa.array([["a", "b"], None], pa.list_(pa.string_view())), ["a b", None]),
    (pa.DictionaryArray.from_arrays([0, None], pa.array([b"Ana"], pa.binary_view())), ["Ana", None]),
    (pl.Series(["a", None], dtype=pl.Categorical), ["a", None]),
    (pl.Series([2**100, None], dtype=pl.Int128), [str(2**100), None]),
    (pl.Series([datetime.date(1983, 4, 19)]), ["1983-04-19"]),
    (pl.Series([["a", None, "b"], None]), ["a b", None]),
    (pl.Series([{"street": "Quarry Lane", "number": 7}]), ["Quarry Lane 7"]),
]


@pytest.mark.parametrize("column, expected", CASES)
def test_column_becomes_text(column: object, expected: list[str | None]) -> None:
    table = column.to_frame("x") if isinstance(column, pd.Series | pl.Series) else pa.table({"x": column})
    frame = frame_of(table)
    assert frame.text(frame.column("x")).to_pylist() == expected
    assert len(frame.take(frame.column("x"), pa.array([0, None]))) == 2
