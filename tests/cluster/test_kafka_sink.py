"""Writing to topics on a real broker, through crashes and outages."""

import json
import os
import signal
from collections import Counter
from pathlib import Path

from broker import Broker, Message
from kafka_runs import clusters, compacted, doppel, events, live, sample
from network import ROOT, wait_for


def test_each_event_comes_once_whatever_is_killed(broker: Broker, tmp_path: Path) -> None:
    rows = sample(2000)
    lines = [json.dumps(row) for row in rows]
    (tmp_path / "rows.jsonl").write_text("".join(line + "\n" for line in lines))
    common = ("--topology", "jaccard", "--events", "--set", "batch_size=20")
    expected = [json.loads(line) for line in doppel(tmp_path, "run", "rows.jsonl", *common).splitlines()
                if line.startswith("{")]
    command = ("run", *common, "--state", "state", "--kafka", broker.address, "--topic", "surge", "--columns",
               ",".join(rows[0]), "--events-topic", "surge-events")
    broker.make_topic("surge")

    def feed(start: int, end: int) -> None:
        """Returns as the first events of those rows arrive, with more under way."""
        before = len(broker.consume("surge-events"))
        broker.produce("surge", lines[start:end])
        wait_for("more events", lambda: len(broker.consume("surge-events")) > before)

    with live(tmp_path, *command) as run:
        feed(0, 500)
    with live(tmp_path, *command) as run:
        feed(500, 900)
        os.kill(run.worker("commit"), signal.SIGKILL)
        feed(900, 1200)
        run.await_text("restarting from the last commit")
        feed(1200, 2000)
    doppel(tmp_path, *command, "--until-end")
    assert events(broker, "surge-events") == expected


def test_a_broker_that_dies_is_a_pause_for_reader_and_writer(broker: Broker, tmp_path: Path) -> None:
    reading, writing = tmp_path / "reading", tmp_path / "writing"
    reading.mkdir()
    writing.mkdir()
    (writing / "rows.csv").write_text("id,name\n1,Ana Lima\n")
    common = ("--kafka", broker.address, "--events", "--set", "stall_after=4")
    broker.make_topic("paused")
    with (live(writing, "run", "rows.csv", "--follow", "--events-topic", "paused", *common) as writer,
          live(reading, "run", "--topic", "paused", "--columns", "id,cluster_id", *common) as reader):
        reader.await_text('"id":"1"')
        broker.kill()
        try:
            with (writing / "rows.csv").open("a") as rows:
                rows.write("2,Bia Melo\n")
            reader.await_text("waiting up to 600 s")
            writer.await_text("stalled: the reader of the events takes none")
            writer.await_text("waiting up to 600 s")
        finally:
            broker.restart()
        reader.await_text('"id":"2"')
        for run in writer, reader:
            run.await_text("topic paused is back")
            run.stop()
            assert "restarting" not in run.printed()
    assert [event["id"] for event in events(broker, "paused")] == ["1", "2"]


def test_the_marker_keeps_a_delivery_that_the_state_has_not_noted_from_repeating(broker: Broker,
                                                                                 tmp_path: Path) -> None:
    (tmp_path / "a.csv").write_text("id,name\n1,Ana Lima\n")
    (tmp_path / "b.csv").write_text("id,name\n2,Bia Melo\n")
    doppel(tmp_path, "run", "a.csv", "--state", "state", "--kafka", broker.address, "--events-topic", "noted")
    assert "waits in the state" in doppel(tmp_path, "forget", "1", "--state", "state")
    doppel(tmp_path, "backup", "--state", "state", "before")
    assert "say where Kafka is" in doppel(tmp_path, "run", "b.csv", "--state", "state", status=2)
    forgetful = ("run", "b.csv", "--state", "state", "--topology", "dedup")
    assert "events wait in the state for the topic noted" in doppel(tmp_path, *forgetful, status=2)
    doppel(tmp_path, "backup", "--state", "state", "dropping")
    doppel(tmp_path, "run", "b.csv", "--state", "dropping", "--topology", "dedup", "--events-topic", "")
    doppel(tmp_path, "run", "a.csv", "--state", "state", "--kafka", broker.address)
    # The copy is as a crash would leave the state, just after the deletion had been sent.
    doppel(tmp_path, "run", "b.csv", "--state", "before", "--kafka", broker.address)
    assert [(event["event"], event["id"]) for event in events(broker, "noted")] == [
        ("record", "1"), ("delete", "1"), ("record", "2")]

    printed = doppel(tmp_path, "run", "b.csv", "--kafka", broker.address, "--events-topic", "noted")
    assert "last written from another state" in printed
    assert len(broker.consume("noted")) == 4
    doppel(tmp_path, *forgetful)  # now that nothing waits


def test_a_message_that_the_broker_refuses_is_an_error_and_holds_nobody_up(broker: Broker,
                                                                           tmp_path: Path) -> None:
    (tmp_path / "a.csv").write_text("id,name\n1,Ana Lima\n")
    command = ("run", "a.csv", "--kafka", broker.address, "--state", "state", "--events-topic")
    doppel(tmp_path, "run", "a.csv", "--kafka", broker.address, "--clusters-topic", "keyed")
    assert "must not be compacted" in doppel(tmp_path, *command, "keyed", status=1)
    assert "waiting" not in doppel(tmp_path, *command, "unkeyed")
    assert events(broker, "unkeyed") == [{"event": "record", "id": "1", "cluster_id": "1"}]


def test_an_id_or_an_event_of_megabytes_holds_nothing_up(broker: Broker, tmp_path: Path) -> None:
    huge = "x" * 2_000_000
    (tmp_path / "a.csv").write_text(f"id,card,dose\n{huge},A,1\n2,{huge},1\n3,B,1\n")
    printed = doppel(tmp_path, "run", "a.csv", "--kafka", broker.address, "--events-topic", "huge",
                     "--person", "card", "--topology", "vaccination")
    assert "its id is longer than the limit" in printed and "too large for a message" in printed
    assert [(event["event"], event.get("id")) for event in events(broker, "huge")] == [
        ("too_large", None), ("cpf", "3")]


def test_a_topic_of_clusters_must_be_compacted_and_whole(broker: Broker, tmp_path: Path) -> None:
    (tmp_path / "a.csv").write_text("id,name\n1,Ana Lima\n")
    flags = ("--kafka", broker.address, "--clusters-topic")
    for topic, policy in ("fading", "delete"), ("fading-too", "compact,delete"):
        broker.make_topic(topic, cleanup_policy=policy)
        assert f"{topic} must be compacted" in doppel(tmp_path, "run", "a.csv", *flags, topic, status=2)
        assert broker.consume(topic) == []
    doppel(tmp_path, "run", "a.csv", "--state", "state")
    assert "doppel rebuild" in doppel(tmp_path, "run", "a.csv", "--state", "state", *flags, "whole", status=2)
    doppel(tmp_path, "rebuild", "--state", "state", *flags, "whole")
    doppel(tmp_path, "run", "a.csv", "--state", "state", *flags, "whole")
    assert compacted(broker, "whole") == {"1": "1"}


def test_the_compacted_topic_follows_merges_splits_updates_and_erasures(broker: Broker,
                                                                        tmp_path: Path) -> None:
    kafka = {"DOPPEL_KAFKA_BOOTSTRAP_SERVERS": broker.address}
    doppel(tmp_path, "run", ROOT / "datasets/sample.csv", "--state", "state", "--clusters-topic", "who",
           "--set", "batch_size=100", status=0, **kafka)
    assert broker.topic_setting("who", "cleanup.policy") == "compact"
    assert compacted(broker, "who") == clusters(tmp_path)

    sizes = Counter(clusters(tmp_path).values())
    forgotten, changed, same = (cluster for cluster, _ in sizes.most_common(3))
    doppel(tmp_path, "forget", forgotten, "--state", "state", status=0, **kafka)
    rows = {row["rec_id"]: row for row in sample(2000)}
    updates = [{**dict.fromkeys(rows[changed], "zzz"), "rec_id": changed}, {**rows[same], "postcode": "1"}]
    (tmp_path / "updates.jsonl").write_text("".join(json.dumps(row) + "\n" for row in updates))
    doppel(tmp_path, "run", "updates.jsonl", "--state", "state", "--set", "on_repeated_id=update", status=0,
           **kafka)
    assert Counter(clusters(tmp_path).values())[changed] == 1 < sizes[changed]
    assert compacted(broker, "who") == clusters(tmp_path)
    assert [message for message in broker.consume("who") if message.value is None] == [
        Message(None, forgotten, 0)]


def test_the_compacted_topic_follows_stable_ids(broker: Broker, tmp_path: Path) -> None:
    def run(rows: str, *flags: str) -> None:
        (tmp_path / "rows.csv").write_text("id,name,email,op\n" + rows)
        doppel(tmp_path, "run", "rows.csv", *state, *flags)
        assert compacted(broker, "lasting") == clusters(tmp_path)

    state = ("--state", "state", "--kafka", broker.address)
    nora, ivo = "Nora Quill,nq@mail.example,\n", "Ivo Brandt,ib@post.example,\n"
    run(f"1,{nora}2,{nora}3,{ivo}4,{nora}", "--clusters-topic", "lasting",
        "--set", "on_repeated_id=update", "--set", "delete_when=op=delete")
    run(f"5,{ivo}", "--stable-ids")
    run(f"1,,,delete\n4,{ivo}")
    expected = {"2": "ent_1", "3": "ent_3", "4": "ent_3", "5": "ent_3"}
    assert clusters(tmp_path) == expected
    doppel(tmp_path, "forget", "3", "--state", "state")
    doppel(tmp_path, "rebuild", *state)
    del expected["3"]
    assert compacted(broker, "lasting") == clusters(tmp_path) == expected
