"""A sheet must give what the same cells give as CSV."""

import csv
import datetime
from collections.abc import Sequence
from typing import Any

import pandas as pd
import pytest

import doppel
from doppel.text import column_text

Rows = Sequence[Sequence[object]]

HEADER = ["id", "Full\nname", "born", None, "zip", "zip", None]
NORA = ["Nora Pickering", datetime.date(1983, 4, 19), None, "04106", 7, "x"]
RUI = ["Rui Luz", datetime.date(1975, 1, 30), None, 97201, 8, None]
EDNA = ["Edna Quill", datetime.date(1961, 7, 8), None, "00501", 9, None]
RECORDS: Rows = [[11, *RUI], [12, *NORA], [], [13, *EDNA], [None, " "], [], [14, *NORA]]
TITLES: Rows = [[], ["Client list"], ["Printed", 2020], []]


def save(**sheets: Rows) -> None:
    """Writes book.xlsx, and each sheet as NAME.csv."""
    with pd.ExcelWriter("book.xlsx") as book:
        for name, rows in sheets.items():
            width = max(map(len, rows), default=0)
            grid = [[*row, *[None] * (width - len(row))] for row in rows]
            pd.DataFrame(grid, dtype=object).to_excel(book, sheet_name=name, header=False, index=False)
            with open(f"{name}.csv", "w", newline="") as file:
                csv.writer(file).writerows(grid)


def clusters(records: Any) -> list[list[dict[str, str | None]]]:
    texts = {name: column_text(records[name]).to_pylist() for name in records.column_names}
    found: dict[str, list[dict[str, str | None]]] = {}
    for row, cluster in enumerate(texts.pop("cluster_id")):
        found.setdefault(cluster, []).append({name: cells[row] for name, cells in texts.items()})
    return sorted(found.values(), key=lambda rows: str(rows[0]["id"]))


@pytest.mark.parametrize(
    "rows, options",
    [
        ([HEADER, *RECORDS], {}),
        ([*TITLES, HEADER, *RECORDS], {}),
        ([*TITLES, HEADER, [], *RECORDS], {"header_line": 5}),
        ([*TITLES, *RECORDS], {"header_line": 5, "columns": ["id", "name", "born", "a", "zip", "b", "c"]}),
    ],
)
def test_a_sheet_gives_what_its_csv_gives(rows: Rows, options: dict[str, Any]) -> None:
    save(people=rows)
    records = doppel.dedupe("book.xlsx", **options).records
    assert records["cluster_id"].to_pylist() == [0, 1, 2, 1]
    assert records["born"][0].as_py() == datetime.datetime(1975, 1, 30)
    assert clusters(records) == clusters(doppel.dedupe("people.csv", **options).records)


def test_a_systems_key_is_the_id_as_in_a_file() -> None:
    save(people=[*TITLES, ["ContactId", *HEADER[1:]], *RECORDS])
    result = doppel.dedupe("book.xlsx")
    assert result.pairs.select(["id_a", "id_b"]).to_pylist() == [{"id_a": 12, "id_b": 14}]
    assert result.merged["ContactId"].to_pylist() == [11, 12, 13]


def test_a_repeated_header_is_no_record() -> None:
    save(people=[HEADER, [11, *NORA], HEADER, [12, *NORA]])
    with pytest.warns(doppel.DoppelWarning, match="repeat the header"):
        assert doppel.dedupe("book.xlsx").records["id"].to_pylist() == ["11", "12"]


def test_a_sheet_is_chosen_by_name_or_place() -> None:
    save(notes=[], old=[HEADER, [1, *NORA]], new=[*TITLES, HEADER, *RECORDS])
    assert len(doppel.dedupe("book.xlsx", sheet="new").records) == 4
    assert doppel.profile("book.xlsx", sheet=1).json["records"] == 1
    matches = doppel.link("book.xlsx", "book.xlsx", sheet=("new", "old")).matches
    assert matches["reference_id"].to_pylist() == [None, 1, None, 1]
    wrong: Any
    for wrong in "nwe", "1", 3, 1.0, True, pd.Series([0, 1]).to_numpy():
        with pytest.raises(doppel.InputError, match="no sheet .* choose from notes, old, new"):
            doppel.dedupe("book.xlsx", sheet=wrong)
    with pytest.raises(doppel.InputError, match="the sheet has no rows"):
        doppel.dedupe("book.xlsx")


def test_a_sheet_without_a_header_is_refused_as_its_csv_is() -> None:
    save(people=RECORDS)
    with pytest.raises(doppel.InputError, match="^book.xlsx.*--no-header"):
        doppel.dedupe("book.xlsx")
    assert doppel.dedupe("book.xlsx", no_header=True, id="column_1").records["cluster_id"].to_pylist() == [
        0,
        1,
        2,
        1,
    ]


def test_whole_numbers_come_back_as_integers_and_may_name_a_sheet() -> None:
    rows: Rows = [["id", "name", "paid"], [11, "Nora Pickering", 2.5], [12, "Nora Pickering", 3]]
    save(**{"2024": rows})
    result = doppel.dedupe("book.xlsx", sheet=2024, ignore="paid")
    assert list(map(str, result.records["id"].to_pylist())) == ["11", "12"]
    assert result.records["paid"].to_pylist() == [2.5, 3]
