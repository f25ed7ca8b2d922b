"""Topologies on a real Storm cluster. The commands run here, which is none of its machines."""

import json
import os
import re
import signal
import subprocess
import urllib.request
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import pytest

from broker import Broker
from cluster import MACHINES, Cluster, doppel, status, succeed
from kafka_runs import clusters, compacted, events, sample, table
from network import DOPPEL, ROOT, Host, Network, wait_for

SAMPLE = ROOT / "datasets/sample.csv"
METRICS_PORT = 9100
LIVE = ("--shards", "2", "--set", "batch_size=50")
# With so short a warm-up, the first rows end it, and no result depends on when the source falls quiet.
WARM_UP = ("--set", "warm_up=300")


@pytest.fixture(scope="module")
def cluster(network: Network) -> Iterator[Cluster]:
    made = Cluster(network)
    yield made
    made.stop()


def await_status(redis_url: str, name: str, **wanted: object) -> dict[str, Any]:
    def look() -> dict[str, Any]:
        found = status(redis_url, name)
        return found if all(found.get(member) == value for member, value in wanted.items()) else {}

    return wait_for(f"{name} to have {wanted}", look)


def stored_records(redis_url: str, name: str) -> int:
    return int(subprocess.check_output(["redis-cli", "-u", redis_url, "LLEN", f"{name}:records"]))


def report(redis_url: str, name: str, folder: Path) -> Path:
    succeed(doppel("report", "--redis", redis_url, "--name", name, "--csv", "--out", folder / name / "out"))
    return folder / name


def run_here(source: Path, folder: Path, *flags: str) -> Path:
    succeed(doppel("run", source, *flags, "--out", folder / "out"))
    return folder


def find_process(cluster: Cluster, title: str) -> tuple[Host, int]:
    [found] = [(host, pid) for host in cluster.machines.values()
               for pid, command in host.processes().items() if command == f"doppel: {title}"]
    return found


def kill_worker_of(cluster: Cluster, title: str) -> None:
    """Kills the JVM that is the parent of a bolt's process."""
    _, pid = find_process(cluster, title)
    os.kill(int(Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[1]), signal.SIGKILL)


def end(cluster: Cluster, redis_url: str, name: str) -> None:
    """Once drained, a topology must take itself off the cluster."""
    succeed(doppel("kill", name, "--redis", redis_url))
    wait_for("the workers to go", cluster.is_idle)


def write_rows(folder: Path) -> tuple[Path, list[str], tuple[str, str]]:
    """The sample as a file of JSON Lines, its lines, and the flag that names their keys."""
    rows = sample(2000)
    lines = [json.dumps(row) for row in rows]
    (folder / "rows.jsonl").write_text("".join(f"{line}\n" for line in lines))
    return folder / "rows.jsonl", lines, ("--columns", ",".join(rows[0]))


class TestASubmittedSample:
    @pytest.fixture(scope="class", autouse=True)
    @staticmethod
    def submitted(cluster: Cluster, redis_url: str) -> Iterator[None]:
        succeed(cluster.submit(ROOT / "topology.yaml", SAMPLE, "--redis", redis_url, "--name", "people",
                               "--shards", "2", "--set", f"metrics=0.0.0.0:{METRICS_PORT}"))
        await_status(redis_url, "people", settled=True)
        yield
        end(cluster, redis_url, "people")

    def test_report_has_the_results_of_one_machine(self, redis_url: str, tmp_path: Path) -> None:
        hosts = {process.get("host") for process in status(redis_url, "people")["processes"]}
        assert hosts >= set(MACHINES)
        assert not status(None, "people")  # so the commands cannot be using its control socket
        expected, found = run_here(SAMPLE, tmp_path, "--shards", "2"), report(redis_url, "people", tmp_path)
        for name in ("pairs.csv", "clusters.csv", "cpf.csv"):
            assert table(found / "out" / name) == table(expected / "out" / name)

    def test_counts_reach_both_kinds_of_metrics(self, cluster: Cluster) -> None:
        def storms_count(component: str, name: str) -> float:
            rows = [row for path in (cluster.home / "metrics").glob(f"*-{component}.*-doppel_{name}.csv")
                    for row in table(path)]
            return float(rows[-1]["value"]) if rows else 0

        wait_for("Storm's metrics", lambda: storms_count("blocking-2", "tuples_in") == 2000
                 and storms_count("cluster", "merges") == 400 and storms_count("head", "records") == 2000)
        head, _ = find_process(cluster, "gateway [people]")
        direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
        page = direct.open(f"http://{head.address}:{METRICS_PORT}/metrics").read().decode()
        assert 'doppel_tuples_in_total{topology="people",process="blocking/2"} 2000\n' in page

    def test_a_second_submit_is_refused(self, cluster: Cluster, redis_url: str) -> None:
        refused = cluster.submit("dedup", SAMPLE, "--redis", redis_url, "--name", "people")
        assert refused.returncode == 2 and "is running on that Redis already" in refused.stderr

    def test_match_decide_and_forget_reach_it(self, redis_url: str, tmp_path: Path) -> None:
        state = ("--redis", redis_url, "--name", "people")

        def matches() -> dict[str, str]:
            lines = succeed(doppel("match", *state, "given_name=Loren", "surname=Crirbon",
                                   "date_of_birth=10/09/1903")).splitlines()
            return {found["id"]: found["cluster_id"] for found in map(json.loads, lines)}

        assert "rec-206-org" in matches()
        answers = "id_a,id_b,decision\nrec-206-org,rec-206-dup-0,different\n"
        succeed(doppel("decide", "-", *state, text=answers))
        after = clusters(report(redis_url, "people", tmp_path))
        assert after["rec-206-org"] != after["rec-206-dup-0"]
        succeed(doppel("forget", "rec-206-org", *state))
        assert "rec-206-org" not in matches()
        assert "rec-206-org" not in clusters(report(redis_url, "people", tmp_path))
        assert 'no record has the id "nobody"' in doppel("forget", "nobody", *state).stderr
        assert "people is inactive" in doppel("deactivate", *state).stderr
        assert "people is active" in doppel("activate", *state).stderr
        assert status(redis_url, "people")["restarts"] == 0


def stream_through_faults(cluster: Cluster, broker: Broker, redis_url: str, name: str, lines: list[str],
                          *flags: str) -> None:
    """Sends the lines through the topic `name`, and kills a worker and then the broker on the way."""
    def feed(start: int, stop: int) -> None:
        """Returns as the first of those rows are committed, with more under way."""
        broker.produce(name, lines[start:stop])
        wait_for(f"row {start}", lambda: stored_records(redis_url, name) > start, pause=0.005)

    broker.produce(name, lines[:500])
    succeed(cluster.submit(*flags, *LIVE, "--redis", redis_url, "--name", name, "--kafka", broker.address,
                           "--topic", name))
    feed(500, 1100)
    kill_worker_of(cluster, f"pairs/2 [{name}]")
    feed(1100, 1700)
    broker.kill()
    broker.restart()
    feed(1700, 2000)
    wait_for("the last row", lambda: stored_records(redis_url, name) == 2000)
    end(cluster, redis_url, name)


def test_from_kafka_to_kafka_each_exact_pair_comes_once(cluster: Cluster, broker: Broker, redis_url: str,
                                                        tmp_path: Path) -> None:
    source, lines, columns = write_rows(tmp_path)
    broker.make_topic("exact", partitions=3)
    stream_through_faults(cluster, broker, redis_url, "exact", lines, "jaccard", *columns,
                          "--events-topic", "exact-out")
    succeed(doppel("join", source, "--threshold", "0.5", "--out", tmp_path))
    exact = sorted(sorted([row["id_a"], row["id_b"]]) for row in table(tmp_path / "pairs.csv"))
    found = sorted(sorted([event["id_a"], event["id_b"]]) for event in events(broker, "exact-out"))
    assert found == exact and len(exact) > 400


def test_from_kafka_to_kafka_the_clusters_are_an_undisturbed_runs(cluster: Cluster, broker: Broker,
                                                                  redis_url: str, tmp_path: Path) -> None:
    source, lines, columns = write_rows(tmp_path)
    broker.make_topic("fuzzy")  # its results depend on the order of the rows, which only one partition keeps
    stream_through_faults(cluster, broker, redis_url, "fuzzy", lines, "dedup", *columns, *WARM_UP,
                          "--clusters-topic", "fuzzy-out")
    assert compacted(broker, "fuzzy-out") == clusters(run_here(source, tmp_path, *LIVE, *WARM_UP))


def test_a_worker_of_another_version_is_refused(cluster: Cluster, redis_url: str, tmp_path: Path) -> None:
    version = succeed(doppel("--version")).split()[1]
    other = "9" * len(version)
    altered = DOPPEL.read_bytes().replace(f"{version}+".encode(), f"{other}+".encode())
    (tmp_path / "other").write_bytes(altered)
    (tmp_path / "mixed").write_text(
        f'#!/bin/sh\ncase "$*" in *--head) exec doppel "$@" ;; *) exec {tmp_path}/other "$@" ;; esac\n')
    for program in ("other", "mixed"):
        (tmp_path / program).chmod(0o755)
    refused = cluster.submit("jaccard", SAMPLE, "--redis", redis_url, "--name", "mixed",
                             "--program", tmp_path / "mixed", workers=1)
    assert refused.returncode == 1
    assert re.search(rf"task on \w+ is doppel {other}\+\d+, but the head is {version}\+\d+", refused.stderr)
    assert stored_records(redis_url, "mixed") == 0
    wait_for("the workers to go", cluster.is_idle)


def test_the_deaths_of_a_bolt_and_of_the_heads_machine_change_no_result(cluster: Cluster, redis_url: str,
                                                                        tmp_path: Path) -> None:
    """It comes last, since it leaves the cluster with one machine."""
    source, lines, _ = write_rows(tmp_path)
    growing = tmp_path / "growing.jsonl"

    def feed(start: int, stop: int) -> None:
        with growing.open("a") as file:
            file.write("".join(f"{line}\n" for line in lines[start:stop]))

    def await_row(row: int) -> None:
        wait_for(f"row {row}", lambda: stored_records(redis_url, "frail") >= row, pause=0.005)

    feed(0, 500)
    succeed(cluster.submit("dedup", growing, *LIVE, *WARM_UP, "--set", "follow=true", "--redis", redis_url,
                           "--name", "frail"))
    feed(500, 1200)
    await_row(501)
    os.kill(find_process(cluster, "score/1 [frail]")[1], signal.SIGKILL)
    found = await_status(redis_url, "frail", restarts=1, status="active")
    assert [process["name"] for process in found["processes"] if process["restarts"]] == ["score/1"]

    head, _ = find_process(cluster, "gateway [frail]")
    feed(1200, 2000)
    await_row(1201)
    head.crash()
    await_row(2000)
    found = await_status(redis_url, "frail", status="active")
    hosts = {process.get("host") for process in found["processes"]}
    assert hosts - {None} == set(MACHINES) - {head.name}
    end(cluster, redis_url, "frail")
    expected, result = run_here(source, tmp_path, *LIVE, *WARM_UP), report(redis_url, "frail", tmp_path)
    for name in ("pairs.csv", "clusters.csv"):
        assert table(result / "out" / name) == table(expected / "out" / name)
