import subprocess
from pathlib import Path

import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from conftest import DOPPEL, ROOT, SAMPLE

import doppel

pytestmark = pytest.mark.filterwarnings("ignore:Nothing matched")

NORA = {"name": "Nora Pickering", "born": "1983-04-19", "email": "nora@example.org"}
RUI = {"name": "Rui Luz", "born": "1975-01-30", "email": "rui@example.com"}
EDNA = {"name": "Edna Quill", "born": "1961-07-08", "email": "edna@example.net"}


def clusters(results: doppel.Results[pd.DataFrame]) -> dict[str, str]:
    return dict(zip(results.records["id"], results.records["cluster_id"]))


def test_days_add_up_and_can_be_asked_about() -> None:
    state = doppel.State("registry", library="pandas")
    state.add(pd.DataFrame([{"id": 1} | NORA, {"id": 2} | RUI]))
    tuesday = state.add(pl.DataFrame([{"id": "=3"} | NORA, {"id": "-x"} | EDNA]))
    assert clusters(tuesday) == {"1": "1", "=3": "1", "2": "2", "-x": "-x"}
    assert tuesday.changes is not None
    assert dict(zip(tuesday.changes["cluster_id"], tuesday.changes["change"])) == {
        "1": "changed",
        "-x": "new",
    }
    assert tuesday.pairs[["id_a", "id_b", "run"]].to_numpy().tolist() == [["1", "=3", 2]]

    born = pd.Timestamp("1975-01-30")
    assert [each["id"] for each in state.match(RUI | {"born": born, "email": None})] == ["2"]
    assert state.explain(1, "=3").facts.set_index("name").loc["born", "agreement"] == "equal"

    state.decide(pd.DataFrame({"id_a": [1], "id_b": ["=3"], "decision": ["different"]}), by="ops")
    state.decide([(2, "-x", "same")])
    state.decide([])
    assert clusters(state.results()) == {"1": "1", "=3": "=3", "2": "2", "-x": "2"}
    listed = state.decisions().set_index("id_a")
    assert list(listed.loc["1", ["id_b", "by", "purpose"]]) == ["=3", "ops", "correction"]

    with pytest.raises(doppel.InputError, match='no record has the id "99"'):
        state.forget(pd.Series(["-x", 99]), 1)
    assert sorted(clusters(state.results())) == ["2", "=3"]


def test_sources_keep_their_ids_and_a_full_export_deletes() -> None:
    state = doppel.State("registry", library="pandas")
    shop = pd.DataFrame([NORA, RUI]).assign(number=[1, 2])
    state.add(shop, source="shop", id="number", stable_ids=True)
    Path("billing.csv").write_text("account,name,email\n2,Nora Pickering,nora@example.org\n")
    before = clusters(state.add("billing.csv", source="billing", id="account"))
    assert before["shop:1"] == before["billing:2"] != before["shop:2"]

    with pytest.raises(doppel.InputError, match="table.csv lacks 1 of the 2"):
        state.add(shop[1:], source="shop", full=True, max_deletes=0)
    del before["shop:1"]
    assert clusters(state.add(shop[1:], source="shop", full=True)) == before
    (nearest,) = state.match({"name": "Rui Luz"}, top=1)
    assert nearest["id"] == "shop:2" and "match" in nearest


def test_a_review_shows_both_records_and_its_answers_teach() -> None:
    table = pd.read_csv(SAMPLE, dtype=str, skipinitialspace=True)
    table = table.assign(rec_id="=" + table["rec_id"]).set_index("rec_id")
    state = doppel.State("registry", library="pandas")
    state.add(table)
    questions = state.review(3)
    assert len(questions) == 3
    for side in "ab":
        assert list(questions[f"soc_sec_id_{side}"]) == list(table["soc_sec_id"][questions[f"id_{side}"]])
    state.decide(questions.assign(decision=["same", "different", None]))
    assert list(state.decisions()["purpose"]) == ["review"] * 2
    assert state.learn(dry_run=True).equals(state.learn())


def test_rows_without_ids_are_added_once() -> None:
    state = doppel.State("registry")
    for rows in [NORA, RUI], [NORA, RUI], [EDNA, NORA]:
        results = state.add(rows)
    assert isinstance(results.records, pa.Table)
    assert sorted(results.records["id"].to_pylist()) == [
        "table.csv#2:1",
        "table.csv#2:2",
        "table.csv:1",
        "table.csv:2",
    ]


def test_the_command_shares_the_state_and_its_model() -> None:
    subprocess.run([DOPPEL, "run", SAMPLE, "--state", "registry"], check=True, capture_output=True)
    state = doppel.State("registry", library="polars")
    assert state.add(SAMPLE).report.json["run"]["records_added"] == 0
    assert len(state.results().merged) == 1600

    other = doppel.State(Path("other"), library="pandas")
    table = pd.read_csv(SAMPLE, dtype=str, skipinitialspace=True, index_col="rec_id")
    state.train().save("model.json")
    other.add(table[:50], model="model.json")
    later = other.add(table[50:100])
    assert later.report.json["model"]["records"] == 2000
    assert set(later.records["rec_id"]) == set(table.index[:100])


def test_a_run_that_was_stopped_leaves_results() -> None:
    command = [DOPPEL, "run", "-", "--events", "--state", "registry"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, bufsize=0) as process:
        assert process.stdin and process.stdout
        process.stdin.write(b"id,name,email\n1,Rui Luz,rui@example.com\n2,Rui Luz,rui@example.com\n")
        process.stdout.readline()
        process.terminate()
        process.wait()
    results = doppel.State("registry").results()
    assert results.report.json["run"]["interrupted"]
    assert len(results.records) == 2


def test_a_rebuild_can_be_tried_first() -> None:
    state = doppel.State("registry", library="pandas")
    state.add([{"id": "=1"} | NORA, {"id": 2} | NORA, {"id": 3} | RUI])
    changed = state.rebuild(threshold=1, dry_run=True)
    assert dict(zip(changed["id"], changed["change"])) == {"=1": "split", "2": "split"}
    assert len(state.results().merged) == 2
    assert clusters(state.rebuild(threshold=1)) == {"=1": "=1", "2": "2", "3": "3"}


def test_mistakes_are_input_errors() -> None:
    state = doppel.State("registry")
    with pytest.raises(doppel.InputError, match="registry"):
        state.results()
    with pytest.raises(doppel.InputError, match="a row must be a dict"):
        state.match(["Nora"])  # type: ignore[arg-type]
    with pytest.raises(doppel.InputError, match="an id is empty"):
        state.forget(None)
    with pytest.raises(doppel.InputError, match="not DataFrame"):
        state.forget(pd.DataFrame([NORA]))
    with pytest.raises(doppel.InputError, match="has 2 parts"):
        state.decide([(1, 2)])
    with pytest.raises(doppel.InputError, match="choose from arrow"):
        doppel.State("registry", library="numpy")


def test_the_example_in_the_manual_runs(capsys: pytest.CaptureFixture[str]) -> None:
    table = pd.read_csv(SAMPLE, dtype=str, skipinitialspace=True).rename(columns={"rec_id": "number"})
    section = (ROOT / "docs/reference/python.md").read_text().partition("\n## A lasting state\n")[2]
    given = {"doppel": doppel, "monday": table[:900], "tuesday": table[900:], "answers": ["unsure"] * 10}
    exec(section.split("```")[1].removeprefix("python"), given)
    assert "changed" in capsys.readouterr().out
    assert len(doppel.State("registry").decisions()) == 10


def test_a_later_day_is_told_only_what_is_true(capsys: pytest.CaptureFixture[str]) -> None:
    state = doppel.State("registry")
    state.add([{"id": 1} | NORA, {"id": 2} | NORA])
    with pytest.warns(doppel.DoppelWarning, match="rejected, and kept in the result's `rejects`"):
        state.add([{"id": 1} | RUI])
    assert "has changed" not in capsys.readouterr().err
    assert len(state.results().rejects) == 1  # neither of these warns again
    state.review()


def test_a_tilde_is_the_home_folder(monkeypatch: pytest.MonkeyPatch) -> None:
    home = Path("home").absolute()
    home.mkdir()
    monkeypatch.setenv("HOME", str(home))
    (home / "people.csv").symlink_to(SAMPLE)
    model = doppel.train("~/people.csv")
    model.save("~/model.json")
    doppel.State("~/registry").add("~/people.csv", model="~/model.json")
    assert sorted(each.name for each in home.iterdir()) == ["model.json", "people.csv", "registry"]
    with pytest.raises(doppel.InputError, match="by its path, not by NoneType"):
        model.save(None)  # type: ignore[arg-type]
