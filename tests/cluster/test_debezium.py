"""PostgreSQL's tables, through Kafka Connect and Debezium, into states that must equal them."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import pytest

from broker import Broker
from connector import Connect, Postgres, documented_settings
from kafka_runs import Words, column, doppel, live, table
from network import Network, wait_for

TABLES = """
create extension hstore;
create table people(id int primary key, name text not null, born date, seen timestamp, wakes time,
                    phone numeric(12, 0), balance numeric(10, 2), country text default 'US');
insert into people values
  (0, 'Ada Lovelace', '1815-12-10', '1984-03-25 14:30:00.5', '24:00', 5036112000, -12.50, 'GB'),
  (1, 'Bob Null', null, null, null, null, null, null),
  (2, 'Cy Gone', '1970-01-01', null, '06:15', 97201, 0, default);

create table members(tenant int, code text, name text, primary key (tenant, code));
insert into members values (1, '7', 'Grace Hopper'), (2, '7', 'Alan Turing'), (3, 'a:b', 'Edsger Dijkstra');

create table customers(pk serial primary key, id int unique not null, name text);
insert into customers(id, name) values (0, 'Walk-in Customer'), (17, 'Grace Hopper'), (18, 'Alan Turing');

create table drafts(id int primary key, name text);
insert into drafts select i, 'Draft ' || md5(i::text) from generate_series(1, 50) i;

create table files(id bytea primary key, name text, notes text, tags text[], sizes int[], marks uuid[],
                   extra hstore, scan bytea);
alter table files alter notes set storage external, alter tags set storage external,
  alter sizes set storage external, alter marks set storage external, alter extra set storage external,
  alter scan set storage external;
insert into files select decode(md5(i::text), 'hex'), 'File ' || i, repeat('note' || i, 600),
  array(select 't' || j from generate_series(i, 400) j), array(select generate_series(i, 700)),
  array(select md5(j::text)::uuid from generate_series(i, 150) j), hstore('k', repeat(i::text, 2500)),
  decode(repeat(md5(i::text), 150), 'hex') from generate_series(1, 2) i;
"""

# Each table's last change has the name Last.
CHANGES = """
insert into people(id, name, born, country) values (3, 'Dee Null', '1990-01-01', null);
update people set id = 30 where id = 3;
delete from people where id = 2;
update people set name = 'Last' where id = 1;

insert into members values (4, '7', 'Drop Me');
delete from members where tenant = 4;
update members set tenant = 5 where tenant = 2;
insert into members values (6, '', 'Last');

delete from customers where id = 18;
insert into customers(id, name) values (19, 'Last');

truncate drafts;
insert into drafts values (2, 'Last');

update files set name = 'Renamed' where name = 'File 1';
update files set id = decode(md5('moved'), 'hex') where name = 'File 2';
update files set name = 'Last' where name = 'File 2';
"""

PEOPLE = "id,name,born,seen,wakes,phone,balance,country"
FILES = "id,name,notes,tags,sizes,marks,extra,scan"
FILES_AS_TEXT = """encode(id, 'hex')::uuid as id, name, notes, array_to_string(tags, ', ') as tags,
    array_to_string(sizes, ', ') as sizes, array_to_string(marks, ', ') as marks,
    format('{"k":"%s"}', extra -> 'k') as extra, encode(scan, 'hex') as scan"""

EVERY_TABLE = {"table.include.list": "public[.].*"}
CONNECTORS = {
    "shop": EVERY_TABLE,
    "flat": {**EVERY_TABLE, "key.converter.schemas.enable": "false",
             "value.converter.schemas.enable": "false",
             "transforms": "unwrap", "transforms.unwrap.type": "io.debezium.transforms.ExtractNewRecordState",
             "transforms.unwrap.delete.tombstone.handling.mode": "rewrite",
             "transforms.unwrap.replace.null.with.default": "false", "decimal.handling.mode": "precise"},
    "rekeyed": {"table.include.list": "public.customers", "message.key.columns": "public.customers:id"},
}


def reading(broker: Broker, topic: str, columns: str) -> Words:
    return ("run", "--kafka", broker.address, "--topic", topic, "--columns", columns, "--debezium", "--state",
            "state", "--raw-csv")


@dataclass
class Pipeline:
    broker: Broker
    database: Postgres
    connect: Connect
    early: Path  # where a state has read the snapshot of people, and then run on through the changes

    def await_last_change(self, topic: str) -> None:
        def has_come() -> bool:
            self.connect.check_health()
            return any('"Last"' in str(message.value) for message in self.broker.consume(topic))

        wait_for(f"the last change in {topic}", has_come, pause=0.5)

    def assert_state_equals(self, folder: Path, query: str) -> None:
        expected = self.database.run(query)
        found = [{name: row[name] for name in expected[0]} for row in table(folder / "out/records.csv")]
        assert sorted(found, key=str) == sorted(expected, key=str)
        assert table(folder / "out/rejects.csv") == []

    def feed(self, folder: Path, topic: str, columns: str, *flags: str, status: int = 0) -> str:
        self.await_last_change(topic)
        return doppel(folder, *reading(self.broker, topic, columns), "--until-end", *flags, status=status)


@pytest.fixture(scope="module")
def pipeline(network: Network, broker: Broker,
             tmp_path_factory: pytest.TempPathFactory) -> Iterator[Pipeline]:
    database_host = network.add_host(documented_settings()["database.hostname"])
    connect_host = network.add_host("connect")
    database = Postgres(database_host)
    database.run(TABLES)
    made = Pipeline(broker, database, Connect(connect_host, broker, database, CONNECTORS),
                    tmp_path_factory.mktemp("early"))
    wait_for("the topic", lambda: broker.partitions("shop.public.people"))
    with live(made.early, *reading(broker, "shop.public.people", PEOPLE), "--events") as run:
        run.await_text('"event":"record"', 3)
        database.run(CHANGES)
        run.await_text('"event":"delete"')
    yield made
    connect_host.crash()
    database_host.crash()


def test_a_state_that_is_killed_among_the_changes_ends_equal_to_the_table(pipeline: Pipeline) -> None:
    pipeline.feed(pipeline.early, "shop.public.people", PEOPLE)
    pipeline.assert_state_equals(pipeline.early, "select * from people")
    assert pipeline.broker.topic_setting("shop.public.people", "retention.ms") == "-1"


def test_flattened_events_without_schemas_need_their_types(pipeline: Pipeline, tmp_path: Path) -> None:
    command = (tmp_path, "flat.public.people", PEOPLE)
    types = "debezium_types=born=date,seen=micro_timestamp,wakes=micro_time"
    assert "debezium_types=born=date" in pipeline.feed(*command, status=2)
    assert '"phone" looks like Base64' in pipeline.feed(*command, "--set", types, status=2)
    pipeline.feed(*command, "--set", types + ",phone=decimal,balance=decimal:2")
    pipeline.assert_state_equals(tmp_path, "select * from people")


def test_flattened_events_are_refused_as_plain_messages(pipeline: Pipeline, tmp_path: Path) -> None:
    pipeline.await_last_change("flat.public.drafts")
    assert "add --debezium" in doppel(tmp_path, "run", "--kafka", pipeline.broker.address, "--topic",
                                      "flat.public.drafts", "--columns", "id,name", "--until-end", status=2)


@pytest.mark.parametrize("prefix", ["shop", "flat"])
def test_an_id_has_the_whole_of_a_key_of_two_columns(pipeline: Pipeline, tmp_path: Path, prefix: str) -> None:
    joined = r"tenant || ':' || replace(code, ':', '\:')"
    for name, columns, select in (("code", "code,name", "name"), ("tenant+code", "tenant,code,name", "*")):
        (tmp_path / name).mkdir()
        pipeline.feed(tmp_path / name, f"{prefix}.public.members", columns, "--id", name)
        pipeline.assert_state_equals(tmp_path / name, f'select {joined} as "{name}", {select} from members')


def test_an_id_that_is_not_the_key_is_refused(pipeline: Pipeline, tmp_path: Path) -> None:
    assert "with --id pk" in pipeline.feed(tmp_path, "shop.public.customers", "id,name", status=2)
    pipeline.feed(tmp_path, "shop.public.customers", "pk,id,name", "--id", "pk")
    pipeline.assert_state_equals(tmp_path, "select * from customers")


def test_a_key_that_is_a_placeholder_deletes_nobody(pipeline: Pipeline, tmp_path: Path) -> None:
    command = (tmp_path, "rekeyed.public.customers", "id,name")
    assert "REPLICA IDENTITY FULL" in pipeline.feed(*command, status=1)
    pipeline.feed(*command, "--accept-gaps")
    assert column(tmp_path / "out/records.csv", "id") == ["0", "17", "18", "19"]
    assert column(tmp_path / "out/rejects.csv", "line") == ["3", "4"]


def test_a_truncate_deletes_the_records_of_the_topic_alone(pipeline: Pipeline, tmp_path: Path) -> None:
    (tmp_path / "own.csv").write_text("900,From A File\n")
    pipeline.feed(tmp_path, "shop.public.drafts", "id,name", "own.csv", "--set", "batch_size=7")
    pipeline.assert_state_equals(tmp_path, "select * from drafts union select 900, 'From A File'")


@pytest.mark.parametrize("prefix, flags", [("shop", ()),
                                           ("flat", ("--set", "debezium_types=id=binary,scan=binary"))])
def test_large_values_stay_through_updates_and_a_change_of_key(pipeline: Pipeline, tmp_path: Path,
                                                               prefix: str, flags: tuple[str, ...]) -> None:
    pipeline.feed(tmp_path, f"{prefix}.public.files", FILES, *flags)
    assert "__debezium_unavailable_value" in str(pipeline.broker.consume(f"{prefix}.public.files")[-1].value)
    pipeline.assert_state_equals(tmp_path, f"select {FILES_AS_TEXT} from files")
