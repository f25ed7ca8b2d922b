"""Writes the file of results into a page's marked places, and its plots beside it: make bench-docs."""

import argparse
import re
import subprocess
import sys
from pathlib import Path

import results
import tables
from measure import Failure
from results import Summary

MARKED = re.compile(r"(<!-- bench (\w+) -->\n)(.*?)(<!-- end -->)", re.DOTALL)
UNFILLED = "Not measured."
PANEL_WIDTH, PANEL_HEIGHT, PANELS_ACROSS = 520, 320, 2


def short_count(records: int) -> str:
    return f"{records / 1e6:g}M" if records >= 1e6 else f"{records / 1e3:g}k"


def draw_panel(plotter: Path, title: str, cases: Summary) -> str:
    names = dict.fromkeys([results.DOPPEL, *(side for sides in cases.values() for side in sides)])
    series = [",".join([name, *(str(sides[name].figures["wall"]) if name in sides else "nan"
                                for sides in cases.values())]) for name in names]
    labels = ",".join(short_count(case.records) for case in cases)
    return subprocess.run([plotter, title, labels, *series], stdout=subprocess.PIPE, text=True,
                          check=True).stdout


def draw_scaling(plotter: Path, summary: Summary) -> str | None:
    """A panel for each threshold of the join, or one for the deduplicator."""
    panels: dict[str, Summary] = {}
    for case, sides in summary.items():
        title = f"Exact join at {case.setting}" if case.part == "join" else "Deduplicator"
        panels.setdefault(title, {})[case] = sides
    if not panels:
        return None
    width = PANEL_WIDTH * min(len(panels), PANELS_ACROSS)
    height = PANEL_HEIGHT * -(-len(panels) // PANELS_ACROSS)
    svg = f"<svg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 {width} {height}' width='{width}'>\n"
    for place, (title, cases) in enumerate(panels.items()):
        row, column = divmod(place, PANELS_ACROSS)
        svg += (f"<svg x='{column * PANEL_WIDTH}' y='{row * PANEL_HEIGHT}' width='{PANEL_WIDTH}' "
                f"height='{PANEL_HEIGHT}'>\n{draw_panel(plotter, title, cases)}</svg>\n")
    return svg + "</svg>\n"


def publish(source: Path, page: Path, plotter: Path) -> None:
    """A table of which the file has no results stays, and then so do the machines that the page names."""
    measured = results.current(results.read(source))
    results.check_pairs(measured)
    fillings = tables.render(measured)
    text = page.read_text()
    standing = {mark[2]: mark[3].strip() for mark in MARKED.finditer(text)}
    for part in ("join", "dedup"):
        cases = tables.cases_of(results.summarise(measured), part)
        if f"{part}_plot" in standing and (plot := draw_scaling(plotter, cases)):
            page.with_name(f"scaling-{part}.svg").write_text(plot)
            fillings[f"{part}_plot"] = f"![Wall time by the number of records](scaling-{part}.svg)"
    if "machine" in fillings and any(name not in fillings and table != UNFILLED
                                     for name, table in standing.items()):
        rows = [*standing.get("machine", "").splitlines(), *fillings["machine"].splitlines()]
        fillings["machine"] = "\n".join(dict.fromkeys(row for row in rows if row != UNFILLED))
    fillings = standing | fillings
    page.write_text(MARKED.sub(lambda mark: f"{mark[1]}\n{fillings[mark[2]] or UNFILLED}\n\n{mark[4]}", text))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    for name in ("results", "page", "plotter"):
        parser.add_argument(name, type=Path)
    arguments = parser.parse_args()
    try:
        publish(arguments.results, arguments.page, arguments.plotter)
    except (Failure, OSError, subprocess.CalledProcessError) as failure:
        sys.exit(f"bench: {failure}")


if __name__ == "__main__":
    main()
