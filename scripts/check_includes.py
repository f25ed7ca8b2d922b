"""Fails if an #include breaks the folder rules, or if modules include each other in a cycle.

Usage: check_includes.py FILE...    with paths from the root of the source tree

A module is a .c file together with the header of the same name.
docs/internals/contributing.md explains the rules.
"""
import graphlib
import re
import sys
from pathlib import Path

# The other folders whose headers each folder may include.
ENGINE = {"common", "formats", "matching", "cpf", "redis", "kafka", "spout", "query", "bolts", "report",
          "runtime"}
MAY_USE: dict[str, set[str]] = {
    "common": set(),
    "formats": {"common"},
    "matching": {"common"},
    "cpf": {"common", "formats"},
    "redis": {"common"},
    "kafka": {"common"},
    "spout": {"common", "formats", "redis", "kafka"},
    "query": {"common", "matching", "redis"},
    "bolts": {"common", "matching", "cpf", "redis", "query"},
    "report": {"common", "formats", "matching", "redis", "query"},
    "runtime": ENGINE - {"bolts"},
    "server": ENGINE,
    "datasets": {"common", "cpf"},
    "cli": ENGINE | {"server", "datasets"},
}
CATALOGUE = "runtime/topology/catalogue.c"  # the runtime's one way to the bolts


def breach(path: Path, header: Path) -> str:
    """Why `path` may not include `header`; empty if it may."""
    folder, used = path.parts[0], header.parts[0]
    if used not in MAY_USE or ".." in header.parts:
        return "write the path of one of the program's headers, from the root of the source tree"
    if used == folder or used in MAY_USE.get(folder, ()) or (str(path), used) == (CATALOGUE, "bolts"):
        return ""
    return f"{folder}/ may use {', '.join(sorted(MAY_USE.get(folder, ()))) or 'no other folder'}"


def main(paths: list[Path]) -> int:
    problems = []
    uses: dict[str, set[str]] = {}
    for path in paths:
        module = str(path.with_suffix(""))
        for number, line in enumerate(path.read_text(encoding="utf-8").splitlines(), 1):
            found = re.match(r'\s*#\s*include\s*(["<])([^">]+)', line)
            if not found or (found[1] == "<" and not Path(found[2]).is_file()):
                continue
            header = Path(found[2])
            if reason := breach(path, header):
                problems.append(f"{path}:{number}: may not include {header}: {reason}")
            uses.setdefault(module, set()).update({str(header.with_suffix(""))} - {module})
    while True:
        try:
            graphlib.TopologicalSorter(uses).prepare()
            break
        except graphlib.CycleError as error:
            cycle = error.args[1][::-1]
            problems.append(f"include cycle: {' -> '.join(cycle)}; move what they share into a new module")
            uses[cycle[0]].remove(cycle[1])  # so that the next pass finds the next cycle
    sys.stderr.writelines(problem + "\n" for problem in problems)
    return 1 if problems else 0


if __name__ == "__main__":
    sys.exit(main([Path(argument) for argument in sys.argv[1:]]))
