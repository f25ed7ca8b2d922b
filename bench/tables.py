"""Results as Markdown tables."""

import statistics
from collections.abc import Iterator

from results import DOPPEL, Case, Medians, Result, Summary, summarise

Rows = Iterator[dict[str, str]]

COSTS = {"wall": "Wall, s", "cpu": "CPU, s", "memory": "Memory, MB"}
SCALING_FROM = 1_000_000


def number(value: float) -> str:
    """Three digits, or the whole number."""
    return f"{value:,.0f}" if value >= 99.95 else f"{value:.1f}" if value >= 9.995 else f"{value:.2f}"


def cases_of(summary: Summary, part: str) -> Summary:
    return {case: sides for case, sides in summary.items() if case.part == part}


def cost_against(name: str, ours: Medians, peer: Medians | None) -> str:
    if not peer:
        return number(ours.figures[name])
    our_cost, peer_cost = ours.figures[name], peer.figures[name]
    text = f"{number(our_cost)} / {number(peer_cost)} ({number(peer_cost / our_cost)}×)"
    return f"**{text}**" if peer_cost < our_cost else text


def findings(case: Case, ours: Medians, peer: Medians | None) -> dict[str, str]:
    if "pairs" in ours.figures:
        return {"Threshold": case.setting, "Pairs": f"{ours.figures['pairs']:,.0f}"}
    text = " / ".join(f"{side.figures['f1']:.5f}" for side in (ours, peer) if side)
    return {"Cluster F1": f"**{text}**" if peer and peer.figures["f1"] > ours.figures["f1"] else text}


def races(summary: Summary) -> Rows:
    for case, sides in summary.items():
        ours = sides[DOPPEL]
        for peer_name in [side for side in sides if side != DOPPEL] or ["not run"]:
            peer = sides.get(peer_name)
            yield {"Records": f"{case.records:,}", **findings(case, ours, peer), "Peer": peer_name,
                   **{title: cost_against(name, ours, peer) for name, title in COSTS.items()},
                   "Runs": " / ".join(str(side.runs) for side in (ours, peer) if side)}


def scaling(summary: Summary) -> Rows:
    """Each side's growth from a million records to the most that it was given."""
    largest = {(case.part, case.setting, side): case for case, sides in summary.items() for side in sides
               if case.records > SCALING_FROM}
    for (part, setting, side), case in largest.items():
        if base := summary.get(Case(part, setting, SCALING_FROM), {}).get(side):
            grown = summary[case][side]
            yield {"Case": part if part == setting else f"{part} at {setting}", "Program": side,
                   "Records": f"{case.records / SCALING_FROM:g}×",
                   **{title.partition(",")[0]: f"{grown.figures[name] / base.figures[name]:.1f}×"
                      for name, title in COSTS.items()}}


def with_sides(summary: Summary, *names: str) -> Iterator[tuple[dict[str, str], list[Medians]]]:
    """The cases that have all these sides, each with the cells that name it."""
    for case, sides in summary.items():
        if all(name in sides for name in names):
            found = [sides[name] for name in names]
            label = {"Topology": case.setting, "Records": f"{case.records:,}", "Runs": str(found[-1].runs)}
            yield label, found


def resumes(summary: Summary) -> Rows:
    for label, (first, resumed) in with_sides(summary, "first run", "resumed"):
        yield label | {"First run, s": number(first.figures["wall"]),
                       "Resumed, s": number(resumed.figures["wall"]),
                       "Resumed over first": number(resumed.figures["wall"] / first.figures["wall"])}


def entities(summary: Summary) -> Rows:
    titles = {"rows": "Rows of the entity", "largest": "Largest cluster"} | COSTS
    for _, (tiny, small, large) in with_sides(summary, "tiny", "small", "large"):
        for name, title in titles.items():
            base, less, more = (side.figures[name] for side in (tiny, small, large))
            show = number if name in COSTS else lambda count: f"{count:,.0f}"
            growth = f"{(more - base) / (less - base):.1f}×" if less > base else ""
            yield {"Figure": title, "Tiny": show(base), "Small": show(less), "Large": show(more),
                   "Large over small": f"{more / less:.1f}×", "The same, less the tiny": growth}


def accuracies(summary: Summary) -> Rows:
    files = {case: sides[DOPPEL].figures for case, sides in summary.items()}
    titles = {"precision": "Precision", "recall": "Recall", "f1": "F1"}
    for case, figures in files.items():
        yield {"File": f"`{case.setting}`", "Tables": f"{figures['tables']:g}",
               "Records": f"{case.records:,}",
               **{title: f"{figures[name]:.3f}" for name, title in titles.items()}}
    if files:
        yield {"File": "Mean", "Tables": "", "Records": "",
               **{title: f"{statistics.mean(figures[name] for figures in files.values()):.3f}"
                  for name, title in titles.items()}}


def frames(summary: Summary) -> Rows:
    for label, (command, frame) in with_sides(summary, "command", "data frame"):
        yield label | {"Command, s": number(command.figures["wall"]),
                       "Data frame, s": number(frame.figures["wall"]),
                       "Frame over command": number(frame.figures["wall"] / command.figures["wall"])}


def soaks(summary: Summary) -> Rows:
    titles = {"live": "Live records", "memory": "Mean memory, MB", "peak memory": "Peak memory, MB",
              "disk": "Mean disk, MB", "peak disk": "Peak disk, MB", "restart": "Restart, s",
              "restart cpu": "Restart, CPU s"}
    for _, thirds in with_sides(summary, "first third", "second third", "last third"):
        columns = list(zip(("First third", "Second third", "Last third"), (each.figures for each in thirds)))
        first, last = thirds[0].figures, thirds[-1].figures
        yield {"Figure": "Operations", **{third: number(figures["operations"]) for third, figures in columns},
               "Last against first": ""}
        yield {"Figure": "Cluster F1", **{third: f"{figures['f1']:.4f}" for third, figures in columns},
               "Last against first": f"{last['f1'] - first['f1']:+.4f}"}
        for name, title in titles.items():
            yield {"Figure": title, **{third: number(figures[name]) for third, figures in columns},
                   "Last against first": f"{last[name] / first[name] - 1:+.0%}"}


def stalls(summary: Summary) -> Rows:
    for label, (stalled, free) in with_sides(summary, "stalled", "not stalled"):
        yield label | {"Stall, s": f"{stalled.figures['seconds']:g}",
                       "Halfway through it, MB": number(stalled.figures["halfway"]),
                       "At its end, MB": number(stalled.figures["end"]),
                       "Peak of a whole run, MB": number(free.figures["memory"])}


def masters(summary: Summary) -> Rows:
    for label, (plain, master) in with_sides(summary, "plain", "master"):
        costs = {title: f"{number(master.figures[name])} / {number(plain.figures[name])} "
                        f"({master.figures[name] / plain.figures[name] - 1:+.0%})"
                 for name, title in COSTS.items()}
        yield label | {"Relations": f"{master.figures['relations']:,.0f}", **costs}


def small_files(summary: Summary) -> Rows:
    for label, (whole, idle) in with_sides(summary, DOPPEL, "idle"):
        yield label | {**{title: number(whole.figures[name]) for name, title in COSTS.items()},
                       "Idle, % of a core": number(idle.figures["percent"])}


def servings(summary: Summary) -> Rows:
    titles = {"bare": "Bare request, ms", "match": "Match, ms", "first question": "First question, ms",
              "next question": "Next question, ms"}
    for label, (served,) in with_sides(summary, "served"):
        yield label | {**{title: number(served.figures[name]) for name, title in titles.items()},
                       "Match over bare": number(served.figures["match"] / served.figures["bare"])}


def look_ups(summary: Summary) -> Rows:
    titles = {"name": "Top 10 for a name, ms", "batch": "Matches of 1,000 records, ms",
              "batch of names": "Top 10 for 1,000 names, ms", "learning": "Slowest match while learning, ms"}
    for label, (side,) in with_sides(summary, "look-ups"):
        yield {"Records": label["Records"],
               **{title: number(side.figures[name]) for name, title in titles.items()}}


def shard_costs(summary: Summary) -> Rows:
    for case, sides in summary.items():
        alone = next(iter(sides.values())).figures
        for shards, side in sides.items():
            figures = side.figures
            quality = f"F1 {figures['f1']:.5f}" if "f1" in figures else f"{figures['pairs']:,.0f} pairs"
            largest = f"{number(figures['shard'])} ({figures['shard'] / alone['shard']:.2f})"
            yield {"Topology": case.setting, "Records": f"{case.records:,}", "Shards": shards,
                   "Result": quality, "Largest shard, MB": largest,
                   "Unsharded, MB": number(figures["unsharded"]),
                   "CPU for each record, µs": number(1e6 * figures["cpu"] / case.records),
                   "Bytes shipped for each": number(figures["bytes"] / case.records), "Runs": str(side.runs)}


def shard_stages(summary: Summary) -> Rows:
    """A stage's CPU time is its busiest process's. With a core for each process, the largest is the run's."""
    stages = dict.fromkeys(name for sides in summary.values() for side in sides.values()
                           for name in side.figures if name.startswith("cpu "))
    for case, sides in summary.items():
        for shards, side in sides.items():
            times = {name.removeprefix("cpu "): side.figures.get(name, 0) for name in stages}
            yield {"Topology": case.setting, "Shards": shards,
                   **{stage: number(seconds) if seconds else "" for stage, seconds in times.items()},
                   "Most records a second": f"{round(case.records / max(times.values()), -3):,.0f}"}


def crowds(summary: Summary) -> Rows:
    titles = {"offered": "Records offered a second", "stored": "Stored a second",
              "matches": "Matches a second", "median": "Median, ms", "p99": "p99, ms",
              "slowest": "Slowest, ms"}
    for label, loads in with_sides(summary, "steady", "flood"):
        for load in loads:
            yield {"Records": label["Records"],
                   **{title: number(load.figures[name]) for name, title in titles.items()}}


def cluster_races(summary: Summary) -> Rows:
    for label, (zeromq, storm) in with_sides(summary, "ZeroMQ", "Storm"):
        yield label | {"ZeroMQ, s": number(zeromq.figures["wall"]), "Storm, s": number(storm.figures["wall"]),
                       "ZeroMQ, CPU s": number(zeromq.figures["cpu"]),
                       "Storm, CPU s": number(storm.figures["cpu"]),
                       "Storm's throughput over ZeroMQ's":
                           number(zeromq.figures["wall"] / storm.figures["wall"])}


def circumstances(results: list[Result]) -> Rows:
    for machine in dict.fromkeys(result.machine for result in results):
        commits = dict.fromkeys(result.commit for result in results if result.machine == machine)
        yield {"Machine": machine, "Commit": ", ".join(commits)}


def markdown(rows: list[dict[str, str]]) -> str:
    lines = [list(rows[0]), ["--:"] * len(rows[0]), *(list(row.values()) for row in rows)]
    return "\n".join(f"| {' | '.join(cells)} |" for cells in lines)


def render(results: list[Result]) -> dict[str, str]:
    """The tables that have rows, by name."""
    summary = summarise(results)
    layouts = {"join": races, "qgrams": races, "dedup": races, "resume": resumes, "stall": stalls,
               "small": small_files, "soak": soaks, "frame": frames, "shards": shard_costs, "serve": servings,
               "cluster": cluster_races, "entity": entities, "master": masters, "accuracy": accuracies}
    timed = [result for result in results if result.case.part != "accuracy"]
    tables = {"machine": list(circumstances(timed)),
              **{part: list(layout(cases_of(summary, part))) for part, layout in layouts.items()},
              "stages": list(shard_stages(cases_of(summary, "shards"))),
              "look_ups": list(look_ups(cases_of(summary, "serve"))),
              "crowd": list(crowds(cases_of(summary, "serve"))),
              "join_scaling": list(scaling(cases_of(summary, "join") | cases_of(summary, "qgrams"))),
              "dedup_scaling": list(scaling(cases_of(summary, "dedup")))}
    return {name: markdown(rows) for name, rows in tables.items() if rows}
