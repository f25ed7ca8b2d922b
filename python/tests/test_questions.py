import re
from typing import Any

import pandas as pd
import polars as pl
import pytest
from conftest import ROOT, SAMPLE

import doppel


def test_profile_gives_each_column_its_role(people: pd.DataFrame) -> None:
    profile = doppel.profile(people)
    assert profile.entity == "person"
    assert list(profile.columns.set_index("name").loc["email", ["role", "filled", "distinct"]]) == [
        "email",
        0.75,
        2,
    ]
    assert doppel.profile(SAMPLE).json["records"] == 2000


def test_explain_takes_the_callers_ids(people: pd.DataFrame) -> None:
    same = doppel.explain(people, 2**62 + 1, 2**62 + 3)
    assert same.same_cluster and same.probability > 0.5
    born = same.facts.set_index("name").loc["born"]
    assert list(born[["value_a", "value_b", "agreement"]]) == ["1983-04-19", "1983-04-19", "equal"]
    apart = doppel.explain(people.drop(columns="id"), "z", "k")
    assert not apart.same_cluster and apart.probability < 0.5
    assert list(apart.facts.set_index("name").loc["name", ["value_a", "value_b"]]) == list(
        people["name"][["z", "k"]]
    )


def test_explain_takes_labels_that_are_not_text(people: pd.DataFrame) -> None:
    days = pd.date_range("2020-01-01", periods=4)
    for index in days, pd.MultiIndex.from_arrays([people.index, range(4)]):
        table = people.drop(columns="id").set_axis(index)
        assert doppel.explain(table, index[0], index[2]).same_cluster


def test_explain_refuses_an_id_that_is_absent_or_repeated(people: pd.DataFrame) -> None:
    with pytest.raises(doppel.InputError, match='no records have the id "1" in the column "id"'):
        doppel.explain(people, 1, 2)
    with pytest.raises(doppel.InputError, match='2 records have the id "1"'):
        doppel.explain(people.assign(id=[1, 1, 2, 3]), 1, 2)


# Clusters {0, 1, 2} and {3} claim three pairs; one of them is among the two true ones.
EXPECTED = doppel.Quality(pytest.approx(1 / 3), 0.5, pytest.approx(0.4), 3, 1, 2)  # type: ignore[arg-type]
CLUSTERS, PERSONS = [0, 0, 0, 3], ["a", "a", "b", "b"]


def test_evaluate_by_a_column_of_the_result() -> None:
    assert doppel.evaluate(pl.DataFrame({"cluster_id": CLUSTERS, "who": PERSONS}), truth="who") == EXPECTED
    named = pd.DataFrame({"number": [5, 5, 6, 7], "cluster_id": CLUSTERS, "who": PERSONS})
    assert doppel.evaluate(named, truth="who", id="number") == EXPECTED


def test_evaluate_by_records_joins_on_the_index() -> None:
    records = pd.DataFrame({"who": PERSONS, "name": "x"}, index=[10, 20, 30, 40])
    clusters = pd.DataFrame({"cluster_id": CLUSTERS}, index=records.index).iloc[[2, 0, 3, 1]]
    assert doppel.evaluate(clusters, records, truth="who") == EXPECTED


def test_evaluate_by_true_pairs() -> None:
    pairs = pl.DataFrame({"id_a": [0, 0, 1], "id_b": [1, 2, 2]})
    assert doppel.evaluate(pairs, true_pairs=pd.DataFrame({"id_a": [1, 2], "id_b": [0, 3]})) == EXPECTED
    with pytest.raises(doppel.InputError, match="one truth"):
        doppel.evaluate(pairs, pairs, true_pairs=pairs)


def test_the_recipe_in_the_manual_prints_what_it_says(capsys: pytest.CaptureFixture[str]) -> None:
    section = (ROOT / "docs/reference/python.md").read_text().partition("\n## With pandas\n")[2]
    code, printed = re.findall(r"```\w*\n(.*?)```", section, re.DOTALL)[:2]
    exec(code.replace("datasets/sample.csv", str(SAMPLE)), {})
    assert capsys.readouterr().out == printed
    assert len(pd.read_parquet("people.parquet")) == 1600


def test_the_manuals_model_is_saved_and_reused() -> None:
    section = (ROOT / "docs/reference/python.md").read_text().partition("\n## Functions\n")[2]
    people = pd.read_csv(SAMPLE, dtype=str, skipinitialspace=True)
    given: dict[str, Any] = {"doppel": doppel, "people": people}
    exec(section.split("```")[1].removeprefix("python"), given)
    assert given["result"].report.json["model"]["records"] == 2000


def test_evaluate_refuses_a_column_in_place_of_its_name(people: pd.DataFrame) -> None:
    with pytest.raises(doppel.InputError, match="there is no column"):
        doppel.evaluate(people.assign(cluster_id=0), truth=people["status"])
