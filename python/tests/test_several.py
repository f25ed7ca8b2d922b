"""Tables of several systems, whose ids collide."""

from pathlib import Path
from typing import Any

import pandas as pd
import polars as pl
import pyarrow as pa
import pytest

import doppel

SHOP = pd.DataFrame(
    {
        "number": [1, 2],
        "name": ["Rui Luz", "Nora Pickering"],
        "email": ["rui@example.com", "nora@example.org"],
    },
    index=["r", "n"],
)
BILLING = (
    "account;first_name;last_name;email\n1;Nora;Pickering;nora@example.org\n2;Edna;Quill;edna@example.net\n"
)


def test_each_table_has_its_own_id_form_and_sheet() -> None:
    Path("a, b.csv").write_text(BILLING)
    with pd.ExcelWriter("book.xlsx") as book:
        SHOP[:0].to_excel(book, sheet_name="old")
        SHOP[:1].to_excel(book, sheet_name="new", index=False, startrow=2)
    result = doppel.dedupe(
        {"shop": SHOP, "billing": "a, b.csv", "fair": "book.xlsx"},
        id={"shop": "number", "billing": "account", "fair": "number"},
        sheet="new",
        separator=";",
    )
    assert dict(zip(result.records["id"], result.records["cluster_id"])) == {
        "shop:1": "shop:1",
        "fair:1": "shop:1",
        "shop:2": "shop:2",
        "billing:1": "shop:2",
        "billing:2": "billing:2",
    }
    assert len(result.merged) == 3
    assert result.tables["shop"].equals(SHOP.assign(cluster_id=["shop:1", "shop:2"], cluster_size=2))
    assert result.tables["fair"]["cluster_id"].to_pylist() == ["shop:1"]


def test_a_list_is_named_by_its_files_and_places() -> None:
    Path("billing.csv").write_text(BILLING)
    tables = [pl.from_pandas(SHOP), SHOP.drop(columns="number"), "billing.csv"]
    result = doppel.dedupe(tables, id=["number", None, "account"], ignore=["email"])
    assert isinstance(result.records, pl.DataFrame)
    assert {"table_1:2", "table_2:n", "billing:1"} < set(result.records["id"])
    assert list(result.tables["table_2"]["cluster_id"]) == ["table_1:1", "table_1:2"]


def test_a_list_of_dicts_is_one_table() -> None:
    records = doppel.dedupe(pd.concat([SHOP, SHOP]).to_dict("records")).records
    assert isinstance(records, pa.Table)
    assert records["cluster_id"].to_pylist() == [0, 1, 0, 1]


@pytest.mark.parametrize(
    "tables, options, message",
    [
        ({"a": SHOP, "b": pd.concat([SHOP, SHOP])}, {}, "b: ids are missing or repeated in its index"),
        ({"a": SHOP, "b": SHOP}, {"id": {"c": "number"}}, 'id: there is no table "c"; choose from a, b'),
        ([SHOP, SHOP], {"id": ["number"]}, "there are 2 tables"),
        ({"../a": SHOP}, {}, "cannot name a table"),
        ({}, {}, "no tables"),
        ([1, 2], {}, "a table is a pandas"),
        ([SHOP, "absent.csv"], {}, "absent.csv"),
    ],
)
def test_mistakes_are_input_errors(tables: Any, options: dict[str, Any], message: str) -> None:
    with pytest.raises(doppel.InputError, match=message):
        doppel.dedupe(tables, **options)
