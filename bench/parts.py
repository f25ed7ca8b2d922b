"""The parts of the benchmark. Each yields the figures of one run of a case, side by side.

Before its first run a part makes its inputs, which are never timed.
"""

import json
import select
import subprocess
import time
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from fractions import Fraction
from functools import partial
from pathlib import Path

import measure
import soak
from data import Data, clusters_of
from measure import Command, Failure, Figures
from results import DOPPEL, Case

Sides = Iterator[tuple[str, Figures]]
# Takes an empty folder.
Run = Callable[[Path], Sides]

# set_sim_join rounds in doubles, and would lose some pairs that are exactly at the threshold.
THRESHOLD_SLACK = Fraction(1, 10**9)
VARIANT_FLAGS: dict[str, list[str]] = {"ppjoin": ["--mpjoin", "--pljoin"], "adaptjoin": []}
USUAL_VARIANT = {"words": "ppjoin", "qgrams": "adaptjoin"}
TINY_ENTITY = 5


@dataclass(frozen=True)
class Setup:
    doppel: Path
    data: Data
    set_sim_join: str | None
    variant: str | None
    splink_python: str | None
    frame_python: str | None
    watch_seconds: float
    labelled: Path | None

    def run_command(self, source: Path | str, topology: str, folder: Path) -> Command:
        return [self.doppel, "run", source, "--topology", topology, "--out", folder]


def count_lines(path: Path) -> int:
    with path.open("rb") as file:
        return sum(1 for _ in file)


def run_for_pairs(command: Command, folder: Path) -> Figures:
    return measure.run(command) | {"pairs": count_lines(folder / "pairs.csv") - 1}


def join_peer(setup: Setup, case: Case, terms: str) -> Run:
    def set_sim_join(program: str, term_sets: Path, folder: Path) -> Sides:
        variant = setup.variant or USUAL_VARIANT[terms]
        threshold, pairs = float(Fraction(case.setting) - THRESHOLD_SLACK), folder / "peer.txt"
        figures = measure.run([program, "--algorithm", variant, *VARIANT_FLAGS[variant], "--whitespace",
                               "--threshold", str(threshold), "--input", term_sets, "--result", pairs])
        yield f"set_sim_join {variant}", figures | {"pairs": count_lines(pairs)}

    def baseline(table: Path, folder: Path) -> Sides:
        yield "doppel join", run_for_pairs([setup.doppel, "join", table, "--algorithm", "ppjoin",
                                            "--threshold", case.setting, "--out", folder], folder)

    if setup.set_sim_join:
        return partial(set_sim_join, setup.set_sim_join, setup.data.term_sets(case.records, terms))
    table = setup.data.people(case.records) if terms == "words" else setup.data.qgram_table(case.records)
    return partial(baseline, table)


def join(setup: Setup, case: Case, with_peer: bool) -> Run:
    terms = "qgrams" if case.part == "qgrams" else "words"
    people, peer = setup.data.people(case.records), join_peer(setup, case, terms) if with_peer else None

    def run(folder: Path) -> Sides:
        yield DOPPEL, run_for_pairs([*setup.run_command(people, "jaccard", folder), "--threshold",
                                     case.setting, "--set", f"terms={terms}"], folder)
        if peer:
            yield from peer(folder)
    return run


def dedup(setup: Setup, case: Case, with_peer: bool) -> Run:
    people = setup.data.unlabelled(case.records)

    def scored(command: Command, clusters: Path) -> Figures:
        return measure.run(command) | {"f1": setup.data.cluster_f1(case.records, clusters)}

    def run(folder: Path) -> Sides:
        yield DOPPEL, scored(setup.run_command(people, case.setting, folder), folder / "clusters.csv")
        if with_peer and setup.splink_python:
            script, clusters = Path(__file__).with_name("splink_peer.py"), folder / "peer.csv"
            yield "Splink 5", scored([setup.splink_python, "-I", script, people, clusters], clusters)
    return run


def entity(setup: Setup, case: Case, _with_peer: bool) -> Run:
    """One entity of the case's size, one of a tenth of it, and a tiny one that shows the cost of starting."""
    sizes = {"tiny": TINY_ENTITY, "small": case.records // 10, "large": case.records}
    files = {side: setup.data.one_entity(rows) for side, rows in sizes.items()}

    def run(folder: Path) -> Sides:
        for side, rows in sizes.items():
            figures = measure.run(setup.run_command(files[side], case.setting, folder))
            largest = max(Counter(clusters_of(folder / "clusters.csv", 2 * rows)).values())
            yield side, figures | {"rows": rows, "largest": largest}
    return run


def master(setup: Setup, case: Case, _with_peer: bool) -> Run:
    people = setup.data.unlabelled(case.records)

    def run(folder: Path) -> Sides:
        command = setup.run_command(people, case.setting, folder)
        yield "plain", measure.run(command)
        figures = measure.run([*command, "--stable-ids", "--related"])
        yield "master", figures | {"relations": count_lines(folder / "related.csv") - 1}
    return run


def frame(setup: Setup, case: Case, _with_peer: bool) -> Run:
    people, script = setup.data.unlabelled(case.records), Path(__file__).parents[1] / "python/bench.py"

    def run(folder: Path) -> Sides:
        if not setup.frame_python:
            return
        yield "command", measure.run(setup.run_command(people, case.setting, folder))
        seconds, clusters = subprocess.check_output(
            ["env", f"DOPPEL={setup.doppel}", setup.frame_python, "-B", script, people]).split()
        if int(clusters) != (expected := count_lines(folder / "deduplicated.csv") - 1):
            raise Failure(f"{case}: {int(clusters):,} clusters from the frame, {expected:,} from the command")
        yield "data frame", {"wall": float(seconds)}
    return run


def resume(setup: Setup, case: Case, _with_peer: bool) -> Run:
    people = setup.data.people(case.records)

    def stored(source: Path, folder: Path) -> tuple[Figures, int]:
        figures = measure.run([*setup.run_command(source, case.setting, folder), "--state", folder / "state"])
        return figures, json.loads((folder / "report.json").read_text())["pairs"]["count"]

    def run(folder: Path) -> Sides:
        figures, pairs_before = stored(people, folder)
        yield "first run", figures
        with people.open() as file:
            header, first_row = file.readline(), file.readline()
        newcomer = folder / "newcomer.csv"
        newcomer.write_text(header + f"rec-{case.records}-org" + first_row[first_row.index(","):])
        figures, pairs_after = stored(newcomer, folder)
        if pairs_after <= pairs_before:
            raise Failure(f"{case}: the resumed run did not match a copy of a stored record")
        yield "resumed", figures
    return run


def long_life(setup: Setup, case: Case, _with_peer: bool) -> Run:
    setup.data.unlabelled(soak.people_for(case.records))
    return partial(soak.thirds, setup.doppel, setup.data, case.records)


def await_events(process: "subprocess.Popen[bytes]") -> None:
    select.select([process.stdout], [], [])


def stall(setup: Setup, case: Case, _with_peer: bool) -> Run:
    people = setup.data.people(case.records)

    def run(folder: Path) -> Sides:
        figures = {}
        with measure.started([*setup.run_command(people, case.setting, folder), "--events"]) as process:
            await_events(process)
            for moment in ("halfway", "end"):
                time.sleep(setup.watch_seconds / 2)
                figures[moment] = measure.family_megabytes(process.pid)
            ended_early = process.poll() is not None
            events = process.communicate()[0].count(b'"event":"pair"')
        if ended_early:
            raise Failure(f"{case}: too few events to fill a pipe; use more records")
        if events != (pairs := count_lines(folder / "pairs.csv") - 1):
            raise Failure(f"{case}: {events:,} events for {pairs:,} pairs")
        yield "stalled", figures | {"seconds": setup.watch_seconds, "events": events}
        yield "not stalled", measure.run([*setup.run_command(people, case.setting, folder), "--events"])
    return run


def small(setup: Setup, case: Case, _with_peer: bool) -> Run:
    people = setup.data.people(case.records)

    def run(folder: Path) -> Sides:
        yield DOPPEL, measure.run(setup.run_command(people, case.setting, folder))
        with measure.started([*setup.run_command("-", case.setting, folder), "--events"]) as process:
            assert process.stdin
            process.stdin.write(people.read_bytes())
            process.stdin.flush()
            await_events(process)
            time.sleep(setup.watch_seconds / 2)  # for the last batch, and the writes put off until idle
            cpu_before, began = measure.family_cpu_seconds(process.pid), time.monotonic()
            time.sleep(setup.watch_seconds)
            share = (measure.family_cpu_seconds(process.pid) - cpu_before) / (time.monotonic() - began)
            process.communicate()
        yield "idle", {"percent": 100 * share}
    return run
