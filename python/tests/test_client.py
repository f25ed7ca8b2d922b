import datetime
import re
import subprocess
import time
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import pytest
from conftest import DOPPEL, ROOT

import doppel

ROWS = """id,name,born,email,phone
1,Rui Luz,1975-01-30,rui@example.com,
a/b &ç,Edna Quill,1961-07-08,edna@example.net,5415550199
3,Rui Luz,1975-01-30,rui@example.com,5035550142
"""


@pytest.fixture
def server(monkeypatch: pytest.MonkeyPatch) -> Iterator["subprocess.Popen[str]"]:
    monkeypatch.delenv("DOPPEL_TOKEN", raising=False)
    Path("rows.csv").write_text(ROWS)
    command = [DOPPEL, "serve", "rows.csv", "--listen", "127.0.0.1:0"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
        yield process
        process.terminate()


@pytest.fixture
def link(server: "subprocess.Popen[str]") -> str:
    assert server.stderr
    link = next(found[0] for line in server.stderr if (found := re.search(r"http://\S+#token=\S+", line)))
    while doppel.Client(link).status()["records"] < 3:  # it serves while it reads the file
        time.sleep(0.01)
    return link


def test_records_are_added_found_and_erased(link: str) -> None:
    client = doppel.Client(link)
    edna = {"name": "Edna Quill", "born": datetime.date(1961, 7, 8), "email": None, "phone": 5415550199.0}
    assert [match["id"] for match in client.match(edna)] == ["a/b &ç"]
    added = client.add(pd.DataFrame([edna | {"ID": 2**62 + 1}]))
    assert added == [{"id": str(2**62 + 1), "result": "added", "cluster_id": "a/b &ç"}]
    values = client.get(2**62 + 1)["values"]
    assert (values["born"], values["phone"]) == ("1961-07-08", "5415550199")
    assert client.cluster("a/b &ç")["size"] == 2
    assert {record["id"] for record in client.search("rui luz")} == {"1", "3"}
    assert client.delete(1, 99) == {"deleted": 1, "unknown": ["99"]}
    assert sorted(client.table()["id"].to_pylist()) == ["3", str(2**62 + 1), "a/b &ç"]
    report = client.report()
    assert report.json["records"] == client.status()["records"] == 3
    assert report.html.lower().startswith("<!doctype html>")


def test_near_misses_are_listed_for_one_row_or_many(link: str) -> None:
    client = doppel.Client(link)
    namesake = {"name": "Rui Luz", "born": "1931-09-12", "email": "luz31@example.org"}
    assert client.match(namesake) == []
    (nearest,) = client.match(namesake, threshold=0, limit=1)
    assert not nearest["match"] and "equal: name" in nearest["reason"]
    rows = [namesake] * 64 + [{"name": "Edna Quill"}]  # at this limit, one more than a request takes
    found = client.match_many(pd.DataFrame(rows), threshold=0, limit=1000)
    assert [{match["id"] for match in each} for each in found] == [{"1", "3"}] * 64 + [{"a/b &ç"}]
    with pytest.raises(doppel.ServerError, match="colour") as caught:
        client.match_many([*rows, {"colour": "red"}], limit=1000)
    assert caught.value.index == 65


def test_a_decision_splits_a_cluster(link: str) -> None:
    client = doppel.Client(link)
    assert client.explain(1, 3)["same_cluster"]
    assert {"1", "3"} in [{question["id_a"], question["id_b"]} for question in client.review(10)]
    client.decide([(1, 3, "different")])
    client.learn()
    assert not client.explain(1, 3)["same_cluster"]


def test_a_refusal_names_the_row_among_all_requests(link: str) -> None:
    client = doppel.Client(link)
    rows = [{"id": f"n{number}", "phone": 7919 * number} for number in range(1001)]
    with pytest.raises(doppel.ServerError, match="colour") as caught:
        client.add([*rows, {"colour": "red"}])
    assert (caught.value.status, caught.value.index) == (400, 1001)
    assert client.status()["records"] == 1003


def test_the_token_and_a_server_that_has_gone(
    server: "subprocess.Popen[str]", link: str, monkeypatch: pytest.MonkeyPatch
) -> None:
    url, _, token = link.partition("#token=")
    with pytest.raises(doppel.ServerError) as caught:
        doppel.Client(url, "wrong").status()
    assert caught.value.status == 401
    monkeypatch.setenv("DOPPEL_TOKEN", token)
    assert doppel.Client(url).get(1)["cluster_id"] == "1"
    server.terminate()
    server.communicate()
    with pytest.raises(doppel.DoppelError, match="is doppel serve running"):
        doppel.Client(url).status()


def test_the_example_in_the_manual_finds_its_record(link: str, capsys: pytest.CaptureFixture[str]) -> None:
    section = (ROOT / "docs/reference/python.md").read_text().partition("\n## The client\n")[2]
    exec(section.split("```")[1].removeprefix("python"), {"doppel": doppel, "link": link})
    assert capsys.readouterr().out.startswith("17 ")


def test_ids_and_decisions_are_taken_as_a_state_takes_them(link: str) -> None:
    client = doppel.Client(link)
    answers = pd.DataFrame({"id_a": [1, 1], "id_b": ["a/b &ç", 3], "score": 0.5})
    with pytest.raises(doppel.ServerError) as caught:
        client.decide(answers.assign(decision=pd.Series([None, "perhaps"])))
    assert caught.value.index == 1
    client.decide(answers.assign(decision=pd.Series([None, "different"])))
    assert not client.explain(1, 3)["same_cluster"]
    assert client.delete([1, 99], pd.Series([3])) == {"deleted": 2, "unknown": ["99"]}


def test_numpy_numbers_are_sent_and_mistakes_are_input_errors(link: str) -> None:
    client: Any = doppel.Client(link)
    (found,) = client.match_many([{"name": "Rui Luz"}], threshold=np.float32(0), limit=np.int64(1))
    assert len(found) == 1
    for wrong in None, [(1, 3)], [{"id_a": 1}]:
        with pytest.raises(doppel.InputError):
            client.decide(wrong)
    with pytest.raises(doppel.InputError, match="give a whole number"):
        client.match_many([], limit="all")
    with pytest.raises(doppel.InputError, match="set cannot be sent"):
        client.match({"name": "Rui Luz"}, threshold={0})
    with pytest.raises(doppel.InputError, match="must begin with http"):
        doppel.Client(8080)  # type: ignore[arg-type]
