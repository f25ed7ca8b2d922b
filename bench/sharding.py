"""What shards divide, and what they cost: one input with 1, 2 and 4 of them, and under Storm."""

import json
import subprocess
import sys
from collections import Counter
from pathlib import Path

import measure
from measure import Figures
from parts import Run, Setup, Sides, count_lines
from results import Case

SHARD_COUNTS = (1, 2, 4)
SHARDED = ("blocking", "pairs", "length", "prefix", "suffix", "score")
STAGES = {"length": "filters", "prefix": "filters", "suffix": "filters", "redis-server": "Redis",
          "doppel": "supervisor"}


def costs(by_role: dict[str, Figures]) -> Figures:
    """A shard is the processes that have its number, such as blocking/2 and score/2."""
    figures: Figures = {"unsharded": 0}
    memory: Counter[str] = Counter()
    for role, own in by_role.items():
        node, _, shard = role.partition("/")
        stage = f"cpu {STAGES.get(node, node)}"
        figures[stage] = max(figures.get(stage, 0), own["cpu"])
        if node in SHARDED:
            memory[shard] += round(own["memory"])
        else:
            figures["unsharded"] += own["memory"]
    return figures | {"shard": max(memory.values())}


def shards(setup: Setup, case: Case, _with_peer: bool) -> Run:
    people = setup.data.unlabelled(case.records)

    def run(folder: Path) -> Sides:
        for count in SHARD_COUNTS:
            by_role: dict[str, Figures] = {}
            command = [*setup.run_command(people, case.setting, folder), "--shards", str(count)]
            figures = measure.run(command, by_role) | costs(by_role)
            nodes = json.loads((folder / "report.json").read_text())["run"]["nodes"]
            figures["bytes"] = sum(node["bytes_out"] for node in nodes)
            if case.setting == "dedup":
                figures["f1"] = setup.data.cluster_f1(case.records, folder / "clusters.csv")
            else:
                figures["pairs"] = count_lines(folder / "pairs.csv") - 1
            yield str(count), figures
    return run


def cluster(setup: Setup, case: Case, _with_peer: bool) -> Run:
    """Two shards over ZeroMQ, and then on two of Storm's supervisors."""
    people, tools = setup.data.unlabelled(case.records), Path(__file__).parents[1] / "tests/cluster"

    def run(_folder: Path) -> Sides:
        yield from json.loads(subprocess.check_output([
            "env", f"DOPPEL={setup.doppel}", tools / "isolate", sys.executable, "-B", tools / "race.py",
            case.setting, "2", people])).items()
    return run
