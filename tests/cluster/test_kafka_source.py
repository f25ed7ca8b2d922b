"""Reading topics from a real broker."""

import ctypes
import json
import subprocess
import urllib.request
from pathlib import Path

from broker import PASSWORD, SCRAM_PASSWORD, USER, Broker, Message
from kafka_runs import Words, column, doppel, live, sample, table
from network import wait_for

TRUNCATE = Message('{"before":null,"after":null,"op":"t"}')


def reading(broker: Broker, topic: str, columns: str = "id,name") -> Words:
    return ("run", "--kafka", broker.address, "--topic", topic, "--columns", columns, "--state", "state")


def person(number: int, partition: int = 0) -> Message:
    return Message(json.dumps({"id": number, "name": f"name{number}"}), None, partition)


def test_three_partitions_give_the_pairs_of_a_file_and_the_group_shows_it(broker: Broker,
                                                                          tmp_path: Path) -> None:
    rows = sample(600)
    broker.make_topic("people", 3)
    broker.produce("people", (Message(json.dumps(row), None, i % 3) for i, row in enumerate(rows)))
    (tmp_path / "rows.jsonl").write_text("".join(json.dumps(row) + "\n" for row in rows))
    doppel(tmp_path, "run", "rows.jsonl", "--topology", "jaccard", "--out", "expected")
    doppel(tmp_path, *reading(broker, "people", ",".join(rows[0])), "--topology", "jaccard", "--until-end")

    def pairs(folder: str) -> list[list[str]]:
        return sorted(sorted([row["id_a"], row["id_b"]]) for row in table(tmp_path / folder / "pairs.csv"))

    assert pairs("out") == pairs("expected") != []
    assert broker.group_offsets("doppel", "people") == [200, 200, 200]


def test_csv_with_a_bad_message_and_an_aborted_one(broker: Broker, tmp_path: Path) -> None:
    broker.make_topic("cells", 2)
    broker.produce("cells", [Message("Ana;Recife", None, 0), Message("Bia;Natal\n", None, 1),
                             Message("a;b;c", None, 1)])
    broker.produce("cells", [Message("Nobody;Nowhere", None, 0)], transaction="abort")
    doppel(tmp_path, *reading(broker, "cells", "name,city"), "--format", "csv", "--separator", ";",
           "--until-end")
    assert column(tmp_path / "out/clusters.csv", "id") == ["cells:0-0", "cells:1-0"]
    assert table(tmp_path / "out/rejects.csv") == [{
        "line": "1", "reason": "partition 1, offset 1: it has 3 cells, and --columns has 2", "row": "a;b;c",
        "file": "cells"}]


def change(op: str, key: int, name: str = "", born: int = 0, notes: str = "") -> Message:
    row = {"id": key, "name": name, "born": born, "notes": notes}
    event = {"before": row if op == "d" else None, "after": None if op == "d" else row, "op": op}
    return Message(json.dumps(event), json.dumps({"id": key}))


def test_change_events_update_and_delete(broker: Broker, tmp_path: Path) -> None:
    unchanged = "__debezium_unavailable_value"
    broker.make_topic("changes", 2)
    broker.produce("changes", [
        change("r", 1, "Ana Lima", 5197, "a long story"), change("c", 2, "Bia Melo"), change("c", 3, "Caio"),
        change("u", 1, "Ana Reis", 5197, unchanged), change("u", 1, "Ana Luz", -1, unchanged),
        change("d", 2), Message(None, '{"id": 2}'), Message(None, '{"id": 3}')])
    doppel(tmp_path, *reading(broker, "changes", "id,name,born,notes"), "--debezium", "--set",
           "debezium_types=born=date", "--until-end")
    assert table(tmp_path / "out/deduplicated.csv") == [
        {"id": "1", "name": "Ana Luz", "born": "1969-12-31", "notes": "a long story"}]
    assert table(tmp_path / "out/rejects.csv") == []


def test_a_change_of_key_waits_for_its_insertion(broker: Broker, tmp_path: Path) -> None:
    """The first one's insertion comes in a later run, and a filter has dropped the second one's."""
    def leaves(old: int, new: int) -> list[Message]:
        headers = (("__debezium.newkey", json.dumps({"id": new})),)
        return [change("d", old)._replace(headers=headers), Message(None, json.dumps({"id": old}))]

    def records_after(*messages: Message) -> list[dict[str, str]]:
        broker.produce("moves", messages)
        doppel(tmp_path, *reading(broker, "moves", "id,name,notes"), "--debezium", "--until-end")
        return table(tmp_path / "out/deduplicated.csv")

    broker.make_topic("moves")
    assert records_after(change("c", 1, "Ana", notes="a long story"), *leaves(1, 11)) == []
    assert records_after(change("c", 11, "Ana", notes="__debezium_unavailable_value"),
                         change("c", 2, "Quixote"), *leaves(2, 12), change("c", 3, "Caio")) == [
        {"id": "11", "name": "Ana", "notes": "a long story"}, {"id": "3", "name": "Caio", "notes": ""}]
    assert not any(b"Quixote" in path.read_bytes() for path in tmp_path.glob("state/**/*") if path.is_file())


def test_an_avro_topic_and_a_missing_one_are_refused(broker: Broker, tmp_path: Path) -> None:
    broker.make_topic("avro")
    broker.produce("avro", [Message(b"\0\0\0\0\x07\x02\x06Ana")])
    assert "Avro or Protobuf" in doppel(tmp_path, *reading(broker, "avro"), status=2)
    assert "has no topic peple" in doppel(tmp_path, *reading(broker, "peple"), status=2)
    assert not broker.partitions("peple")


def test_lag_is_in_the_metrics_and_an_added_partition_is_read(broker: Broker, tmp_path: Path) -> None:
    def lag_is(entries: int) -> bool:
        with urllib.request.urlopen("http://127.0.0.1:9464/metrics") as answer:
            lines = answer.read().decode().splitlines()
        return any(line.startswith("doppel_source_lag_entries") and line.endswith(f" {entries}")
                   for line in lines)

    broker.make_topic("growing")
    broker.produce("growing", [person(0)])
    with live(tmp_path, *reading(broker, "growing"), "--metrics", "9464", "--events") as run:
        run.await_text('"event":"record"')
        assert len(list(Path(f"/proc/{run.process.pid}/task").iterdir())) == 1, "the supervisor has threads"
        doppel(tmp_path, "deactivate", "--state", "state")
        broker.grow_topic("growing", 2)
        broker.produce("growing", [person(1), person(2, 1), person(3, 1)])
        wait_for("a lag of 3", lambda: lag_is(3))
        doppel(tmp_path, "activate", "--state", "state")
        run.await_text('"event":"record"', 4)
        wait_for("no lag", lambda: lag_is(0))
        run.stop()
    assert column(tmp_path / "out/clusters.csv", "id") == ["0", "1", "2", "3"]


def test_retention_is_an_error_only_if_it_took_unread_messages(broker: Broker, tmp_path: Path) -> None:
    command = (*reading(broker, "brief"), "--until-end")
    broker.make_topic("brief")
    broker.produce("brief", [person(0)], transaction="commit")  # its mark takes offset 1
    wait_for("the commit", lambda: broker.consume("brief"))
    doppel(tmp_path, *command)
    broker.expire_messages("brief")
    doppel(tmp_path, *command)
    broker.produce("brief", [person(1), person(2)])
    broker.expire_messages("brief")
    broker.produce("brief", [person(3)])
    assert "partition 0: offsets 2 to 3 were deleted" in doppel(tmp_path, *command, status=1)
    assert "offsets 2 to 3 were never read" in doppel(tmp_path, *command, "--accept-gaps")
    assert column(tmp_path / "out/clusters.csv", "id") == ["0", "3"]
    doppel(tmp_path, *command, "--reread")


def test_change_events_must_be_read_from_their_start(broker: Broker, tmp_path: Path) -> None:
    command = (*reading(broker, "late"), "--debezium", "--until-end")
    broker.make_topic("late")
    broker.produce("late", [change("r", 1, "Ana Lima")])
    broker.expire_messages("late")
    broker.produce("late", [change("u", 2, "__debezium_unavailable_value")])
    assert "starts at offset 1, so the table's snapshot" in doppel(tmp_path, *command, status=1)
    assert 'leaves "name" unchanged, but no record' in doppel(tmp_path, *command, "--accept-gaps")
    doppel(tmp_path, *command)
    assert column(tmp_path / "out/clusters.csv", "id") == ["2"]


def test_a_pause_in_which_compaction_drops_a_tombstone_is_an_error(broker: Broker, tmp_path: Path) -> None:
    def has_lost_the_deletion() -> bool:
        broker.produce("squeezed", [change("c", 2, "Bia Melo")])  # only a closed segment is compacted
        return all(message.key != '{"id": 1}' for message in broker.consume("squeezed"))

    command = (*reading(broker, "squeezed"), "--debezium", "--until-end")
    broker.make_topic("squeezed", cleanup_policy="compact", delete_retention_ms="500", segment_ms="100",
                      min_cleanable_dirty_ratio="0")
    broker.produce("squeezed", [change("r", 1, "Ana Lima")])
    doppel(tmp_path, *command)
    broker.produce("squeezed", [change("d", 1), Message(None, '{"id": 1}')])
    wait_for("compaction", has_lost_the_deletion)
    for flags in (), ("--reread",):
        assert "deletions may have been missed" in doppel(tmp_path, *command, *flags, status=1)
    doppel(tmp_path, *command, "--accept-gaps")
    doppel(tmp_path, *command)
    assert column(tmp_path / "out/clusters.csv", "id") == ["1", "2"]


def test_a_quiet_reader_of_a_compacted_topic_commits_that_it_keeps_up(broker: Broker, redis_url: str,
                                                                      tmp_path: Path) -> None:
    def caught_up_at() -> int:
        row = subprocess.check_output(["redis-cli", "-u", redis_url, "hget", "quiet:inputs", "kafka:quiet"],
                                      text=True)
        return int(row.split(";")[1].split()[0])

    broker.make_topic("quiet", cleanup_policy="compact", delete_retention_ms="10000")
    broker.produce("quiet", [change("r", 1, "Ana Lima")])
    with live(tmp_path, "run", "--kafka", broker.address, "--topic", "quiet", "--columns", "id,name",
              "--debezium", "--events", "--redis", redis_url, "--name", "quiet") as run:
        run.await_text('"event":"record"')
        first = caught_up_at()
        wait_for("a later time", lambda: caught_up_at() > first + 2000)
        run.stop()


def test_a_truncate_leaves_nothing_of_the_rows_before_it(broker: Broker, tmp_path: Path) -> None:
    broker.make_topic("emptied")
    broker.produce("emptied", [change("r", 1, "Ana Lima"), Message('{"name": "Ana', '{"id": 2}'), TRUNCATE,
                               change("c", 3, "Bia Melo")])
    doppel(tmp_path, *reading(broker, "emptied"), "--debezium", "--until-end")
    assert column(tmp_path / "out/records.csv", "name") == ["Bia Melo"]
    assert column(tmp_path / "out/rejects.csv", "row") == [""]


def test_a_truncate_over_several_partitions_is_an_error(broker: Broker, tmp_path: Path) -> None:
    command = (*reading(broker, "spread"), "--debezium", "--until-end")
    broker.make_topic("spread", 2)
    broker.produce("spread", [change("r", 1, "Ana Lima"), TRUNCATE])
    assert "several partitions" in doppel(tmp_path, *command, status=1)
    doppel(tmp_path, *command, "--accept-gaps")
    assert column(tmp_path / "out/clusters.csv", "id") == ["1"]


def test_a_key_that_gains_a_column_between_two_runs_is_an_error(broker: Broker, tmp_path: Path) -> None:
    command = (*reading(broker, "altered"), "--debezium", "--until-end")
    broker.make_topic("altered")
    broker.produce("altered", [change("r", 1, "Ana Lima")])
    doppel(tmp_path, *command)
    broker.produce("altered", [change("u", 1, "Ana Reis")._replace(key='{"tenant": 4, "id": 1}')])
    assert "ids of another form" in doppel(tmp_path, *command, status=2)


def test_a_position_as_the_first_release_wrote_it_is_read_on_from(broker: Broker, redis_url: str,
                                                                  tmp_path: Path) -> None:
    def cut_to_offsets() -> None:
        redis = ["redis-cli", "-u", redis_url]
        row = subprocess.check_output([*redis, "hget", "older:inputs", "kafka:older"], text=True)
        subprocess.check_output([*redis, "hset", "older:inputs", "kafka:older", row.split(";")[0]])

    command = ("run", "--kafka", broker.address, "--topic", "older", "--columns", "id,name", "--debezium",
               "--until-end", "--redis", redis_url, "--name", "older")
    broker.make_topic("older", cleanup_policy="compact")
    broker.produce("older", [change("r", 1, "Ana Lima"), change("r", 2, "Bia Melo")])
    doppel(tmp_path, *command)
    cut_to_offsets()
    broker.produce("older", [change("d", 1)])
    doppel(tmp_path, *command)
    assert column(tmp_path / "out/clusters.csv", "id") == ["2"]
    cut_to_offsets()
    broker.produce("older", [change("u", 2, "Bia Reis")._replace(key='{"tenant": 4, "id": 2}')])
    assert "ids of another form" in doppel(tmp_path, *command, status=2)


def test_a_name_in_columns_that_no_message_has(broker: Broker, tmp_path: Path) -> None:
    broker.make_topic("spelling")
    broker.produce("spelling", [person(1)])
    assert 'did you mean "name"?' in doppel(tmp_path, *reading(broker, "spelling", "id,nmae"), status=2)
    with live(tmp_path, *reading(broker, "spelling", "id,name,city")) as run:
        run.await_text('--columns names "city", and no row has that key')
        run.stop()
    assert column(tmp_path / "out/records.csv", "name") == ["name1"]


def test_a_topic_made_anew_is_an_error_even_if_it_is_longer(broker: Broker, tmp_path: Path) -> None:
    broker.make_topic("reborn")
    broker.produce("reborn", map(person, range(2)))
    with live(tmp_path, *reading(broker, "reborn"), "--events") as run:
        run.await_text('"event":"record"', 2)
        broker.delete_topic("reborn")
        broker.make_topic("reborn")
        broker.produce("reborn", map(person, range(10, 15)))
        run.finish(status=1)
        assert "made anew" in run.printed()
    assert "offset 1 is not what the state has read" in doppel(tmp_path, *reading(broker, "reborn"), status=1)


def test_a_login_over_tls_works_and_its_password_is_kept_nowhere(broker: Broker, tmp_path: Path) -> None:
    broker.make_topic("guarded")
    broker.produce("guarded", [person(1)])
    command = ("run", "--kafka", broker.sasl_address, "--topic", "guarded", "--columns", "id,name",
               "--until-end", "--events-topic", "guarded-events", "--state", "state", "--set",
               f"kafka_properties=security.protocol=sasl_ssl,ssl.ca.location={broker.certificate},"
               f"sasl.mechanism=PLAIN,sasl.username={USER}")
    printed = doppel(tmp_path, *command, status=2, DOPPEL_KAFKA_SASL_PASSWORD="s3cret but wrong")
    assert "Invalid username or password" in printed
    printed += doppel(tmp_path, *command, DOPPEL_KAFKA_SASL_PASSWORD=PASSWORD, DOPPEL_KAFKA_DEBUG="all")
    assert len(broker.consume("guarded-events")) == 1
    assert "s3cret" not in printed
    assert not [path for path in tmp_path.rglob("*") if path.is_file() and b"s3cret" in path.read_bytes()]


def test_scram_works_or_the_old_librdkafka_is_named(broker: Broker, tmp_path: Path) -> None:
    broker.make_topic("salted")
    is_old = ctypes.CDLL("librdkafka.so.1").rd_kafka_version() < 0x02060100
    properties = (f"security.protocol=sasl_ssl,ssl.ca.location={broker.certificate},"
                  f"sasl.mechanism=SCRAM-SHA-512,sasl.username={USER}")
    printed = doppel(tmp_path, "run", "--kafka", broker.sasl_address, "--topic", "salted", "--until-end",
                     "--columns", "id,name", "--set", f"kafka_properties={properties}",
                     status=2 if is_old else 0, DOPPEL_KAFKA_SASL_PASSWORD=SCRAM_PASSWORD)
    assert ("librdkafka before 2.6.1" in printed) == is_old
