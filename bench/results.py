"""The file of results: JSON Lines, a line for each run of a program, only ever appended to."""

import json
import statistics
from collections import defaultdict
from dataclasses import asdict, dataclass
from pathlib import Path

from measure import Failure, Figures

FORMAT = 1
DOPPEL = "doppel"


@dataclass(frozen=True, order=True)
class Case:
    part: str
    setting: str  # a threshold, a topology, or the name of a labelled file
    records: int

    def __str__(self) -> str:
        return f"{self.part} ({self.setting}, {self.records:,} records)"


@dataclass(frozen=True)
class Result:
    case: Case
    side: str  # doppel, a peer, or a stage of the case
    figures: Figures
    began: str  # when the harness was started
    machine: str
    commit: str


@dataclass(frozen=True)
class Medians:
    figures: Figures
    runs: int


Summary = dict[Case, dict[str, Medians]]


def append(path: Path, result: Result) -> None:
    with path.open("a") as file:
        print(json.dumps({"format": FORMAT, **asdict(result)}), file=file)


def read(path: Path) -> list[Result]:
    results = []
    for number, line in enumerate(path.read_text().splitlines(), 1):
        try:
            fields = json.loads(line)
            if fields.pop("format") != FORMAT:
                raise ValueError
            results.append(Result(case=Case(**fields.pop("case")), **fields))
        except (ValueError, KeyError, TypeError, AttributeError):
            raise Failure(f"{path}:{number}: not a result of format {FORMAT}; remove the line") from None
    return results


def current(results: list[Result]) -> list[Result]:
    """Measuring a side of a case again replaces its earlier runs, and leaves the other sides'."""
    latest = {(result.case, result.side): result.began for result in results}
    return [result for result in results if result.began == latest[result.case, result.side]]


def check_pairs(results: list[Result]) -> None:
    """A race between exact joins counts only if they agree."""
    first: dict[Case, Result] = {}
    for result in (result for result in results if "pairs" in result.figures):
        other = first.setdefault(result.case, result)
        if other.figures["pairs"] != result.figures["pairs"]:
            raise Failure(f"{result.case}: {other.side} found {other.figures['pairs']:,} pairs, "
                          f"but {result.side} found {result.figures['pairs']:,}")


def summarise(results: list[Result]) -> Summary:
    runs: dict[tuple[Case, str], list[Figures]] = defaultdict(list)
    for result in results:
        runs[result.case, result.side].append(result.figures)
    summary: Summary = defaultdict(dict)
    for (case, side), figures in sorted(runs.items()):
        medians = {name: statistics.median(run[name] for run in figures) for name in figures[0]}
        summary[case][side] = Medians(medians, len(figures))
    return dict(summary)
