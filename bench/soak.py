"""A long life in one process: the same people are updated, deleted and left to expire, round after round."""

import json
import random
import shutil
import subprocess
import time
from collections.abc import Iterator
from pathlib import Path

import measure
from data import Data, body, pairs_within, rows
from measure import Figures

ROUNDS_IN_A_THIRD = 10
DELETED, LEFT_OUT = 0.05, 0.05  # of the people in each round; those left out twice running expire
FIRST_SECOND = 1_600_000_000
IDLE_SHARE = 0.02  # of a core


def operations(people: list[list[str]], round_number: int) -> Iterator[str]:
    """Each operation takes a second by the column `seen`."""
    dice = random.Random(round_number)
    for place, row in enumerate(dice.sample(people, len(people))):
        if (fate := dice.random()) >= LEFT_OUT:
            seen = FIRST_SECOND + round_number * len(people) + place
            yield ",".join([*row, str(seen), "delete" if fate < LEFT_OUT + DELETED else ""]) + "\n"


def await_rows(doppel: Path, process: "subprocess.Popen[bytes]", folder: Path, rows_sent: int) -> None:
    """Until all are stored, and the work that follows them is done."""
    report: measure.Command = [doppel, "report", "--state", folder / "state", "--out", folder / "report"]
    before = -1.0
    while process.poll() is None:
        time.sleep(1)
        before, earlier = measure.family_cpu_seconds(process.pid), before
        if (before - earlier < IDLE_SHARE and (folder / "state").exists()
                and not subprocess.run(report, capture_output=True).returncode
                and json.loads((folder / "report/report.json").read_text())["rows"]["read"] >= rows_sent):
            return


def stored_figures(doppel: Path, folder: Path, persons: list[str]) -> Figures:
    """Of a copy of the state, so that the topology runs on."""
    copy = folder / "copy"
    shutil.copytree(folder / "state", copy, ignore=lambda parent, names: [
        name for name in names if (Path(parent) / name).is_socket()])
    disk = sum(path.stat().st_size for path in copy.rglob("*")) / 2**20
    restart = measure.run([doppel, "run", folder / "header.csv", "--state", copy, "--out", copy / "out"])
    found = [(persons[int(row[0]) - 1], row[1]) for row in body(copy / "out/clusters.csv")]
    shutil.rmtree(copy)
    true, claimed = pairs_within(pair[0] for pair in found), pairs_within(pair[1] for pair in found)
    return {"disk": disk, "restart": restart["wall"], "f1": 2 * pairs_within(found) / (true + claimed)}


def thirds(doppel: Path, data: Data, records: int, folder: Path) -> Iterator[tuple[str, Figures]]:
    header, *people = rows(data.unlabelled(records))
    persons = [row[0].split("-")[1] for row in body(data.people(records, heavy=True))]
    (folder / "header.csv").write_text(",".join([*header, "seen", "op"]) + "\n")
    command: measure.Command = [
        doppel, "run", "-", "--state", folder / "state", "--out", folder, "--ignore", "seen,op",
        "--set", "on_repeated_id=update", "--set", "delete_when=op=delete",
        "--expire", f"{2 * records}s", "--expire-column", "seen"]
    with measure.started(command, subprocess.DEVNULL) as process:
        assert process.stdin
        process.stdin.write((folder / "header.csv").read_bytes())
        sent = 0
        for third, name in enumerate(("first third", "second third", "last third")):
            peak = 0.0
            for round_number in range(third * ROUNDS_IN_A_THIRD, (third + 1) * ROUNDS_IN_A_THIRD):
                lines = list(operations(people, round_number))
                sent += len(lines)
                process.stdin.write("".join(lines).encode())
                process.stdin.flush()
                peak = max(peak, measure.family_megabytes(process.pid))
            await_rows(doppel, process, folder, sent)
            peak = max(peak, measure.family_megabytes(process.pid))
            yield name, {"memory": peak} | stored_figures(doppel, folder, persons)
        process.communicate()
