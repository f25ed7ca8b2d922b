"""Times doppel beside its peers. `make bench` runs this; docs/evidence/benchmarks.md gives the method."""

import argparse
import os
import shutil
import signal
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from datetime import datetime, timezone
from pathlib import Path

import accuracy
import parts
import results
import serving
import sharding
import tables
from data import Data
from measure import Failure
from results import Case, Result

K, M = 1_000, 1_000_000
THRESHOLDS = ("0.3", "0.5", "0.8")
TOPOLOGIES = ("jaccard", "dedup")


@dataclass(frozen=True)
class Plan:
    prepare: Callable[[parts.Setup, Case, bool], parts.Run]
    settings: tuple[str, ...]
    sizes: tuple[int, ...]
    # By setting, the most records that the peer is given: with more, one run takes many minutes.
    peer_limits: dict[str, int] = field(default_factory=dict)
    # The same for doppel, unless sizes are asked for.
    own_limits: dict[str, int] = field(default_factory=dict)
    runs: int = 3  # one is enough of a part that takes many samples itself


PLANS = {
    "join": Plan(parts.join, THRESHOLDS, (100 * K, 300 * K, M, 3 * M, 10 * M),
                 {"0.3": M, "0.5": 3 * M, "0.8": 10 * M}),
    "qgrams": Plan(parts.join, THRESHOLDS, (10 * K, 30 * K, 100 * K, 300 * K),
                   {"0.3": 30 * K, "0.5": 100 * K, "0.8": 300 * K}, own_limits={"0.3": 30 * K}),
    "dedup": Plan(parts.dedup, ("dedup",), (100 * K, 300 * K, M, 3 * M, 10 * M), {"dedup": M}),
    "master": Plan(parts.master, ("dedup",), (M,)),
    "entity": Plan(parts.entity, ("dedup",), (20 * K,)),
    "accuracy": Plan(accuracy.accuracy, (), (), runs=1),  # a case for each labelled file
    "resume": Plan(parts.resume, TOPOLOGIES, (M,)),
    "stall": Plan(parts.stall, ("jaccard",), (300 * K, M)),
    "small": Plan(parts.small, TOPOLOGIES, (K,)),
    "serve": Plan(serving.serve, ("dedup",), (M,), runs=1),
    "soak": Plan(parts.long_life, ("dedup",), (100 * K,), runs=1),
    "shards": Plan(sharding.shards, TOPOLOGIES, (M,), runs=1),
    "cluster": Plan(sharding.cluster, TOPOLOGIES, (M,)),
    "frame": Plan(parts.frame, ("dedup",), (M,)),
}


def size(text: str) -> int:
    unit = {"k": K, "m": M}.get(text[-1:].lower())
    records = int(text[:-1]) * unit if unit else int(text)
    if records < 100:
        raise argparse.ArgumentTypeError("the least size is 100")
    return records


def threshold(text: str) -> str:
    if not 0 < float(text) <= 1:
        raise ValueError
    return f"{float(text):g}"


def program(text: str) -> str:
    if not shutil.which(text):
        raise argparse.ArgumentTypeError(f"{text} is not a program")
    return text


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--doppel", type=program, required=True)
    parser.add_argument("--data", type=Path, required=True, help="the folder that keeps the inputs")
    parser.add_argument("--results", type=Path, required=True, help="the file to append to")
    parser.add_argument("--parts", nargs="+", choices=PLANS)
    parser.add_argument("--labelled", type=Path, help="a folder of labelled files, for the accuracy part")
    parser.add_argument("--sizes", nargs="+", type=size, help="such as 100k or 3M")
    parser.add_argument("--thresholds", nargs="+", type=threshold)
    parser.add_argument("--runs", type=int, help="0 only makes the inputs")
    parser.add_argument("--peers", choices=("planned", "all", "none"), default="planned")
    parser.add_argument("--watch-seconds", type=float, default=6, help="how long a stall or a rest lasts")
    parser.add_argument("--set-sim-join", type=program)
    parser.add_argument("--variant", choices=parts.VARIANT_FLAGS, help="set_sim_join's algorithm")
    parser.add_argument("--splink-python", type=program)
    parser.add_argument("--frame-python", type=program, help="a Python with pandas, for the frame part")
    arguments = parser.parse_args()
    arguments.parts = arguments.parts or [part for part in PLANS if part != "accuracy" or arguments.labelled]
    if "accuracy" in arguments.parts and not arguments.labelled:
        raise Failure("the accuracy part needs labelled files; name their folder with LABELLED or --labelled")
    return arguments


def cases(arguments: argparse.Namespace) -> Iterator[tuple[Case, bool]]:
    """Each case, and whether the peer runs in it."""
    for part in arguments.parts:
        if part == "accuracy":
            yield from ((case, False) for case in accuracy.cases(arguments.labelled))
        plan = PLANS[part]
        settings = plan.settings == THRESHOLDS and arguments.thresholds or plan.settings
        for records in arguments.sizes or plan.sizes:
            for setting in settings:
                if not arguments.sizes and records > plan.own_limits.get(setting, records):
                    continue
                limit = plan.peer_limits.get(setting, min(plan.peer_limits.values(), default=0))
                with_peer = arguments.peers == "all" or arguments.peers == "planned" and records <= limit
                yield Case(part, setting, records), with_peer


def describe_machine() -> str:
    models = [line.partition(":")[2].strip() for line in Path("/proc/cpuinfo").read_text().splitlines()
              if line.startswith("model name")]
    gigabytes = os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGESIZE") / 2**30
    return (f"{models[0] if models else os.uname().machine}, {len(os.sched_getaffinity(0))} cores, "
            f"{gigabytes:.0f} GB of memory, Linux {os.uname().release.partition('-')[0]}")


def describe_commit() -> str:
    command = ["git", "-C", str(Path(__file__).parent), "describe", "--always", "--dirty"]
    found = shutil.which("git") and subprocess.run(command, capture_output=True, text=True).stdout.strip()
    return found or "unknown"


def benchmark(arguments: argparse.Namespace) -> list[Result]:
    setup = parts.Setup(arguments.doppel, Data(arguments.doppel, arguments.data), arguments.set_sim_join,
                        arguments.variant, arguments.splink_python, arguments.frame_python,
                        arguments.watch_seconds, arguments.labelled)
    circumstances = datetime.now(timezone.utc).isoformat(), describe_machine(), describe_commit()
    measured = []
    for case, with_peer in list(cases(arguments)):
        run = PLANS[case.part].prepare(setup, case, with_peer)
        for _ in range(PLANS[case.part].runs if arguments.runs is None else arguments.runs):
            with tempfile.TemporaryDirectory(prefix="doppel-bench-") as folder:
                for side, figures in run(Path(folder)):
                    measured.append(Result(case, side, figures, *circumstances))
                    results.append(arguments.results, measured[-1])
                    shown = ", ".join(f"{name} {round(value, 5)}" for name, value in figures.items())
                    print(f"{case}: {side}: {shown}", file=sys.stderr)
            results.check_pairs(measured)
    return measured


def main() -> None:
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # so that no program or folder is left behind
    try:
        measured = benchmark(parse_arguments())
    except (Failure, OSError, subprocess.CalledProcessError) as failure:
        sys.exit(f"bench: {failure}")
    except KeyboardInterrupt:
        sys.exit("bench: interrupted; the finished runs are in the file of results")
    for name, table in tables.render(measured).items():
        print(f"\n## {name}\n\n{table}")


if __name__ == "__main__":
    main()
