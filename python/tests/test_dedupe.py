import datetime
import html
import json
import subprocess
from collections.abc import Callable
from decimal import Decimal
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pyarrow.parquet
import pytest
from conftest import DOPPEL, SAMPLE
from pandas.arrays import ArrowExtensionArray
from pandas.testing import assert_frame_equal

import doppel


def test_clusters_are_those_of_the_command() -> None:
    subprocess.run([DOPPEL, "run", SAMPLE], check=True, capture_output=True)
    expected = pd.read_csv("out/clusters.csv")
    table = pd.read_csv(SAMPLE, dtype=str, skipinitialspace=True)
    result = doppel.dedupe(table)
    assert list(table["rec_id"].take(result.records["cluster_id"].to_numpy())) == list(expected["cluster_id"])
    assert len(result.merged) == 1600
    assert_frame_equal(result.pairs, pd.read_csv("out/pairs.csv").drop(columns="run"), check_dtype=False)


def test_pandas_keeps_its_index_and_types(people: pd.DataFrame) -> None:
    before = people.copy()
    result = doppel.dedupe(people)
    assert_frame_equal(result.records, before.assign(cluster_id=[0, 1, 0, 3], cluster_size=[2, 1, 2, 1]))
    assert_frame_equal(people, before)
    merged = before.drop(index="m").assign(cluster_id=[0, 1, 3])
    merged.loc["k", "phone"] = 5036112048
    assert_frame_equal(result.merged, merged)
    assert result.pairs[["id_a", "id_b"]].to_numpy().tolist() == [[2**62 + 1, 2**62 + 3]]


@pytest.mark.parametrize("convert", [pl.from_arrow, pa.table])
def test_polars_and_arrow_keep_their_types(people: pd.DataFrame, convert: Callable[[pa.Table], Any]) -> None:
    paid = pa.array([Decimal("1.10"), None, Decimal("1.10"), Decimal("7.00")])
    table = convert(pa.Table.from_pandas(people, preserve_index=False).append_column("paid", paid))
    result = doppel.dedupe(table)
    assert {type(each) for each in (result.records, result.merged, result.pairs, result.rejects)} == {
        type(table)
    }
    columns = [*people.columns, "paid"]
    assert result.records.select(columns).equals(table)
    assert result.merged.select(columns).schema == table.schema
    assert pa.table(result.records)["cluster_id"].to_pylist() == [0, 1, 0, 3]
    assert pa.table(result.merged)["phone"].to_pylist() == [5036112048, 2**53 + 1, None]


def test_bytes_are_compared_as_their_text() -> None:
    table = pd.read_csv(SAMPLE, dtype=str, skipinitialspace=True)
    encoded = table.map(str.encode, na_action="ignore")
    result = doppel.dedupe(encoded)
    assert result.records["cluster_id"].equals(doppel.dedupe(table).records["cluster_id"])
    assert result.merged["surname"].iloc[0] == encoded["surname"].iloc[0]


def test_bins_and_views_keep_their_types(people: pd.DataFrame) -> None:
    table = people.assign(
        band=pd.cut([1, 5, 1, 99], [0, 3, 9]),
        text=ArrowExtensionArray(pa.array(["a", None, "a", "b"], pa.string_view())),
        data=ArrowExtensionArray(pa.array([None, b"x", b"y", None], pa.binary_view())),
    )
    merged = doppel.dedupe(table, ignore={"band", "data"}).merged
    assert merged[table.columns].dtypes.equals(table.dtypes)
    assert merged["band"].cat.codes.tolist() == [0, 1, -1]
    assert pa.array(merged["data"]).to_pylist() == [b"y", b"x", None]


def test_related_clusters_are_named_as_clusters_are() -> None:
    home = {"address": "12 Quarry Lane", "city": "Salem", "zip": "97301"}
    nora = {"name": "Nora Pickering", "born": "1983-04-19"} | home
    table = pd.DataFrame([nora, nora, {"name": "Owen Pickering", "born": "1981-12-02"} | home])
    related = doppel.dedupe(table, related=True).related
    assert related is not None
    assert related.drop(columns="score").to_numpy().tolist() == [[0, 2, "household"]]


def test_a_trained_model_is_used_again() -> None:
    table = pd.read_csv(SAMPLE, dtype=str, skipinitialspace=True)
    model = doppel.train(table)
    model.save("model.json")
    subprocess.run([DOPPEL, "train", SAMPLE, "--out", "expected.json"], check=True, capture_output=True)
    assert model.json == json.loads(Path("expected.json").read_text())
    for given in model, "model.json":
        used = doppel.dedupe(table[:500], model=given).report.json["model"]
        assert used["records"] == model.json["records"] == 2000


def test_ids_and_index_may_repeat_and_columns_need_no_names(people: pd.DataFrame) -> None:
    table = people.assign(id=7).rename(columns={"status": 5, "zip": ""})
    table.index = pd.MultiIndex.from_tuples([("a", 1), ("a", 1), ("b", 1), ("b", 2)])
    result = doppel.dedupe(table)
    assert_frame_equal(result.records, table.assign(cluster_id=[0, 1, 0, 3], cluster_size=[2, 1, 2, 1]))
    assert list(result.merged.columns) == [*table.columns, "cluster_id"]


def test_an_id_may_be_joined_from_several_columns(people: pd.DataFrame) -> None:
    table = people.assign(id=[7, 7, 7, 8], shop=["a:b", "c", "d", "d"])
    result = doppel.dedupe(table, id="shop+id")
    assert result.pairs[["id_a", "id_b"]].to_numpy().tolist() == [["a\\:b:7", "d:7"]]
    assert list(result.merged.columns) == [*table.columns, "cluster_id"]
    assert list(result.merged["shop"]) == ["a:b", "c", "d"]


def test_without_an_id_column_pairs_name_the_index(people: pd.DataFrame) -> None:
    result = doppel.dedupe(people.drop(columns="id").assign(cluster_id=9), ignore=["cluster_id"])
    assert result.pairs[["id_a", "id_b"]].to_numpy().tolist() == [["k", "m"]]
    assert "id" not in result.merged
    assert list(result.records["input_cluster_id"]) == [9] * 4


def test_options_reach_the_program(people: pd.DataFrame) -> None:
    table = people.rename(columns={"id": "number"}).assign(status=["new", "old", "gone", "old"])
    result = doppel.dedupe(
        table,
        id="number",
        ignore=["status"],
        role={"zip": "code"},
        no_examples=True,
        set={"merge": {"status": "all"}},
    )
    profile = result.report.json["profile"]
    assert (profile["id_column"], profile["ignored"]) == ("number", ["status"])
    assert [column["role"] for column in profile["columns"] if column["name"] == "zip"] == ["code"]
    assert "Pickering" not in result.report.html
    assert list(result.merged["status"]) == ["new | gone", "old", "old"]


def test_a_csv_file_is_read_by_the_program(capsys: pytest.CaptureFixture[str]) -> None:
    Path("-a.csv").write_text("id;nome;cep\n007;João Araújo;01310\n8;NA;99\n9;João Araújo;01310\n", "cp1252")
    result = doppel.dedupe("-a.csv")
    assert result.records.sort_by("cluster_id").to_pydict() == {
        "cluster_id": ["007", "007", "8"],
        "cluster_size": [2, 2, 1],
        "id": ["007", "9", "8"],
        "nome": ["João Araújo", "João Araújo", "NA"],
        "cep": ["01310", "01310", "99"],
    }
    assert "Windows-1252" in capsys.readouterr().err
    doppel.dedupe("-a.csv", progress=False)
    assert capsys.readouterr().err == ""


def test_parquet_keeps_its_types(people: pd.DataFrame) -> None:
    people.to_parquet("people.parquet", index=False)
    records = doppel.dedupe(Path("people.parquet")).records
    assert records.select(list(people.columns)).equals(pyarrow.parquet.read_table("people.parquet"))
    assert records["cluster_id"].to_pylist() == [0, 1, 0, 3]


def test_excel_keeps_zeros_and_dates(people: pd.DataFrame) -> None:
    people.drop(columns=["id", "phone"]).to_excel("people.xlsx", index=False)
    records = doppel.dedupe("people.xlsx").records
    assert records["zip"].to_pylist() == ["04106", "00501", "04106", None]
    assert records["born"].to_pylist()[:2] == [datetime.datetime(1983, 4, 19), None]
    assert records["cluster_id"].to_pylist() == [0, 1, 0, 3]


def test_a_rejected_row_warns_and_has_no_cluster(people: pd.DataFrame) -> None:
    people.loc["z", "name"] = "Jo\0ao"
    with pytest.warns(doppel.DoppelWarning, match="rejected") as caught:
        result = doppel.dedupe(people)
    assert caught[0].filename == __file__
    assert list(result.records["cluster_id"].fillna(-1)) == [0, -1, 0, 3]
    assert list(result.rejects["file"]) == ["table.csv"]
    with pytest.raises(doppel.InputError, match="^table.csv:3: .*NUL"):
        doppel.dedupe(people, strict=True)


def test_an_empty_table_gives_empty_tables(people: pd.DataFrame) -> None:
    result = doppel.dedupe(people[:0])
    assert_frame_equal(result.records.drop(columns=["cluster_id", "cluster_size"]), people[:0])
    assert len(result.merged) == len(result.pairs) == 0


def test_a_doubtful_result_warns() -> None:
    table = pa.table({"sex": ["f", "m"] * 200, "city": ["Salem", "Salem", "Austin", "Austin"] * 100})
    with pytest.warns(doppel.DoppelWarning) as caught:
        warnings = doppel.dedupe(table).report.json["warnings"]
    assert warnings[0]["way_out"] in str(caught[0].message)


def test_a_notebook_gets_the_page_in_a_frame(people: pd.DataFrame) -> None:
    result = doppel.dedupe(people)
    page = result._repr_html_().partition('srcdoc="')[2].partition('"')[0]
    assert html.unescape(page) == result.report.html
    assert result.report.html.lower().startswith("<!doctype html>")


@pytest.mark.parametrize(
    "options, message",
    [
        ({"treshold": 0.5}, 'did you mean "--threshold"'),
        ({"only": ["nme"]}, '^table.csv: --only: there is no column "nme"'),
        ({"id": "number"}, 'there is no column "number"; choose from id, name'),
        ({"state": "registry"}, "--state does not apply"),
        ({"stable_ids": True}, "use doppel.State"),
        ({"set": {"stable_ids": True}}, "use doppel.State"),
        ({"set": ["batch_size=9", "prefix_ids=true"]}, "use doppel.State"),
        ({"id": 5}, 'there is no column "5"'),
        ({"ignore": "a\0"}, "NUL"),
        ({"ignore": "\ud800"}, "cannot be encoded"),
        ({"ignore": range(50_000)}, "too long"),
        ({"ignore": np.array(3)}, 'there is no column "3"'),
        ({"role": {"name": ["text", "none"]}}, "one value for each name"),
        ({"near_misses": True}, '"true" is out of range'),
        ({"words": pd.DataFrame({"word": ["a"]})}, "words= takes no DataFrame"),
        ({"model": {"doppel_model": 3}}, "model= takes no dict"),
        ({"sheet": 1}, "not a spreadsheet"),
        ({"header_line": 3}, "header_line is for CSV files"),
        ({"topology": "jaccard"}, "cluster"),
    ],
)
def test_a_wrong_option_is_an_exception(people: pd.DataFrame, options: dict[str, Any], message: str) -> None:
    with pytest.raises(doppel.InputError, match=message):
        doppel.dedupe(people, **options)


def test_a_column_with_a_comma_in_its_name_can_be_named(people: pd.DataFrame) -> None:
    table = people.rename(columns={"name": "name, full", "zip": "zip, home", "status": "1=new"})
    found = doppel.profile(table, ignore=["zip, home"], role={"name, full": "text", "1=new": "none"})
    roles = {column["name"]: column["role"] for column in found.json["columns"]}
    assert (roles["name, full"], roles["1=new"], roles.get("zip, home")) == ("text", "none", None)


def test_a_second_table_is_refused_with_the_way_to_give_several(people: pd.DataFrame) -> None:
    with pytest.raises(doppel.InputError, match=r"dedupe\(\[first, second\]\)"):
        doppel.dedupe(people, people)  # type: ignore[call-overload]


def test_a_wrong_table_is_an_exception(people: pd.DataFrame) -> None:
    for name in "absent.csv", "absent.parquet", "absent.xlsx":
        with pytest.raises(doppel.InputError, match=name):
            doppel.dedupe(name)
    with pytest.raises(doppel.InputError, match='two columns are named "name"'):
        doppel.dedupe(people.rename(columns={"zip": "name"}))
    for wrong in None, 7, people["name"], pl.from_pandas(people).lazy():
        with pytest.raises(doppel.InputError, match="^a table is a pandas"):
            doppel.dedupe(wrong)
    with pytest.raises(doppel.InputError, match="no columns"):
        doppel.dedupe(people[[]])
    with pytest.raises(doppel.InputError, match='the column "seen" cannot be turned into text'):
        doppel.dedupe(pa.table({"seen": pa.array([1], pa.timestamp("s", "Mars/Olympus"))}))


def test_a_missing_program_says_how_to_install_it(
    people: pd.DataFrame, monkeypatch: pytest.MonkeyPatch
) -> None:
    monkeypatch.delenv("DOPPEL")
    monkeypatch.setenv("PATH", ".")
    with pytest.raises(doppel.NotInstalledError, match="make install"):
        doppel.dedupe(people)
