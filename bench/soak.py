"""A long life in one process: the same people are updated, deleted and left to expire, round after round."""

import json
import random
import shutil
import statistics
import subprocess
import threading
import time
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from itertools import count, islice
from pathlib import Path

import measure
from data import Data, body, pairs_within, rows
from measure import Figures

ROUNDS_IN_A_THIRD, ROUNDS_BETWEEN_STOPS = 10, 2
DELETED, LEFT_OUT = 0.05, 0.05  # of the people in each round; those left out twice running expire
FIRST_SECOND = 1_600_000_000
IDLE_SHARE = 0.05  # of a core
SAMPLE_SECONDS = 0.25

Samples = dict[str, list[float]]


def people_for(live_records: int) -> int:
    """How many people it takes to keep a little over `live_records` alive, despite deletions and expiry."""
    return live_records * 108 // 100


def operations(people: list[list[str]], round_number: int) -> Iterator[str]:
    """One round's rows. The column `seen` is the clock for expiry, and each operation adds a second to it."""
    dice = random.Random(round_number)
    for place, row in enumerate(dice.sample(people, len(people))):
        if (fate := dice.random()) >= LEFT_OUT:
            seen = FIRST_SECOND + round_number * len(people) + place
            yield ",".join([*row, str(seen), "delete" if fate < LEFT_OUT + DELETED else ""]) + "\n"


def disk_megabytes(folder: Path) -> float:
    total = 0
    for path in folder.rglob("*"):
        with suppress(FileNotFoundError):  # a rewrite has just replaced it
            total += path.stat().st_size
    return total / 2**20


@contextmanager
def sampling(pid: int, state: Path, samples: Samples) -> Iterator[None]:
    """Memory and disk rise and fall with each compaction and rewrite, so no one moment stands for them."""
    done = threading.Event()

    def sample() -> None:
        while True:
            samples["memory"].append(measure.family_megabytes(pid))
            samples["disk"].append(disk_megabytes(state))
            if done.wait(SAMPLE_SECONDS):
                return

    thread = threading.Thread(target=sample)
    thread.start()
    try:
        yield
    finally:
        done.set()
        thread.join()


def await_results(doppel: Path, process: "subprocess.Popen[bytes]", folder: Path, rows_sent: int) -> None:
    """Until all rows are stored, the work that follows them is done, and their results are written."""
    report: measure.Command = [doppel, "report", "--csv", "--state", folder / "state",
                               "--out", folder / "now"]
    while process.poll() is None:
        before = measure.family_cpu_seconds(process.pid)
        time.sleep(SAMPLE_SECONDS)
        if (abs(measure.family_cpu_seconds(process.pid) - before) < IDLE_SHARE * SAMPLE_SECONDS
                and not subprocess.run(report, capture_output=True).returncode
                and json.loads((folder / "now/report.json").read_text())["rows"]["read"] >= rows_sent):
            return
    raise measure.Failure(f"the soak's topology ended with status {process.returncode}")


def quality(clusters: Path, persons: list[str]) -> Figures:
    found = [(persons[int(row[0]) - 1], row[1]) for row in body(clusters)]
    true, claimed = pairs_within(pair[0] for pair in found), pairs_within(pair[1] for pair in found)
    return {"live": len(found), "f1": 2 * pairs_within(found) / (true + claimed)}


def restart(doppel: Path, folder: Path) -> Figures:
    """Of a copy of the state, so that the topology runs on: from the start to the first answer."""
    copy = folder / "copy"
    shutil.copytree(folder / "state", copy, ignore=lambda parent, names: [
        name for name in names if (Path(parent) / name).is_socket()])
    figures = measure.run([doppel, "match", "surname=smith", "--state", copy])
    shutil.rmtree(copy)
    return {"restart": figures["wall"], "restart cpu": figures["cpu"]}


def thirds(doppel: Path, data: Data, records: int, folder: Path) -> Iterator[tuple[str, Figures]]:
    header, *people = rows(data.unlabelled(people_for(records)))
    persons = [row[0].split("-")[1] for row in body(data.people(len(people), heavy=True))]
    command: measure.Command = [
        doppel, "run", "-", "--state", folder / "state", "--out", folder, "--ignore", "seen,op",
        "--set", "on_repeated_id=update", "--set", "delete_when=op=delete",
        "--expire", f"{2 * len(people)}s", "--expire-column", "seen"]
    rounds = (list(operations(people, number)) for number in count())
    with measure.started(command, subprocess.DEVNULL) as process:
        def send(lines: list[str]) -> int:
            assert process.stdin
            process.stdin.write("".join(lines).encode())
            process.stdin.flush()
            return len(lines)

        send([",".join([*header, "seen", "op"]) + "\n"])
        sent = send(next(rounds))  # it only fills the state, and belongs to no third
        for name in ("first third", "second third", "last third"):
            samples: Samples = defaultdict(list)
            sent_before = sent
            for _ in range(ROUNDS_IN_A_THIRD // ROUNDS_BETWEEN_STOPS):
                with sampling(process.pid, folder / "state", samples):
                    sent += sum(map(send, islice(rounds, ROUNDS_BETWEEN_STOPS)))
                await_results(doppel, process, folder, sent)
                for figure, value in (quality(folder / "now/clusters.csv", persons)
                                      | restart(doppel, folder)).items():
                    samples[figure].append(value)
            yield name, {"operations": sent - sent_before,
                         **{figure: statistics.mean(values) for figure, values in samples.items()},
                         **{f"peak {figure}": max(samples[figure]) for figure in ("memory", "disk")}}
        process.communicate()
