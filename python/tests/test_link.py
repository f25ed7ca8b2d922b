from pathlib import Path

import pandas as pd
import polars as pl
import pyarrow as pa
import pytest

import doppel

CLEAN = {
    "id": [2**62 + 9, 2**62 + 1],
    "first_name": ["Nora", "Zed"],
    "last_name": ["Pickering", "Quill"],
    "email": ["nora@example.org", "zed@example.net"],
}
NORA = 2**62 + 9


def test_each_row_gets_its_match_or_none(people: pd.DataFrame) -> None:
    matches = doppel.link(people, pd.DataFrame(CLEAN)).matches
    assert matches.index.equals(people.index)
    assert matches["id"].equals(people["id"])
    assert list(matches["reference_id"].fillna(0)) == [NORA, 0, NORA, 0]
    assert list(matches["score"] > 0.5) == [True, False, True, False]


def test_near_misses_have_the_callers_ids() -> None:
    rows = pd.DataFrame({"id": [7, 8], "name": ["Nora Pickering", "Zed Quill"], "born": ["1983-04-19"] * 2})
    clean = pd.DataFrame(CLEAN).drop(columns="email").assign(born=["1983-04-19", "1931-09-12"])
    assert doppel.link(rows, clean).near_misses is None
    found = doppel.link(rows, clean, near_misses=2).near_misses
    assert found is not None
    assert list(zip(found["id"], found["reference_id"])) == [(8, 2**62 + 1)]
    assert "different: born" in found["reason"][0]

    clean.to_csv("clean.csv", index=False)
    results = doppel.State("state").add(rows, reference="clean.csv", near_misses=2)
    assert results.near_misses is not None and results.near_misses["id"].to_pylist() == ["8"]


def test_the_two_tables_may_be_of_different_kinds(people: pd.DataFrame) -> None:
    assert list(doppel.link(people, pl.DataFrame(CLEAN)).matches["reference_id"].fillna(0)) == [
        NORA,
        0,
        NORA,
        0,
    ]
    indexed = pd.DataFrame(CLEAN).set_index("id")
    assert list(doppel.link(pl.from_pandas(people), indexed).matches["reference_id"]) == [
        NORA,
        None,
        NORA,
        None,
    ]


def test_either_may_be_a_csv_file(people: pd.DataFrame) -> None:
    pd.DataFrame(CLEAN).to_csv("clêan.csv", index=False, sep=";")
    assert list(doppel.link(people, "clêan.csv").matches["reference_id"].fillna("")) == [str(NORA), ""] * 2
    Path("messy.csv").write_text("id,name,email\n007,Nora Pickering,nora@example.org\n")
    matches = doppel.link("messy.csv", pd.DataFrame(CLEAN)).matches
    assert matches.drop_columns("score").to_pylist() == [{"id": "007", "reference_id": NORA}]


def test_a_files_dialect_is_not_applied_to_a_table(people: pd.DataFrame) -> None:
    Path("clean.csv").write_text("Clients\n\n" + pd.DataFrame(CLEAN).to_csv(index=False))
    with pytest.raises(doppel.InputError, match="header_line .* read the CSV file into a table first"):
        doppel.link(people, "clean.csv", header_line=3)


def test_one_to_one_gives_a_reference_row_one_partner(people: pd.DataFrame) -> None:
    matches = doppel.link(people, pd.DataFrame(CLEAN), one_to_one=True).matches
    assert list(matches["reference_id"].dropna()) == [NORA]


def test_a_references_ids_may_have_a_type_that_numpy_lacks(people: pd.DataFrame) -> None:
    clean = pa.table(CLEAN | {"id": pa.array([1, 2], pa.time64("ns"))})
    matches = doppel.link(people, clean).matches
    assert pa.array(matches["reference_id"]).cast(pa.int64()).to_pylist() == [1, None, 1, None]
