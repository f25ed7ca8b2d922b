"""Fails if a link in the Markdown, or a page of docs/ that any other file names, leads nowhere.

Run it from the root of the source tree. It also fails on a page that the manual's index leaves out.
"""
import functools
import re
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path

INDEX = Path("docs/README.md")
CODE_BLOCK = re.compile(r"^```.*?^```", re.DOTALL | re.MULTILINE)
LINK = re.compile(r"\]\(([^)\s]+)\)")
MENTION = re.compile(r"\bdocs/[\w/-]+\.md(?:#[\w-]+)?")


def prose_of(page: Path) -> str:
    """Code blocks become blank lines, so that the line numbers hold."""
    return CODE_BLOCK.sub(lambda block: "\n" * block[0].count("\n"), page.read_text(encoding="utf-8"))


@functools.cache
def anchors_of(page: Path) -> set[str]:
    """As GitHub makes them: in lower case, without punctuation, and with dashes for spaces."""
    headings = re.findall(r"^#+ (.*)", prose_of(page), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def references_in(path: Path) -> Iterator[tuple[int, Path, str]]:
    """The line, the file and the anchor of each."""
    is_page = path.suffix == ".md"
    text = prose_of(path) if is_page else path.read_text(encoding="utf-8", errors="replace")
    for number, line in enumerate(text.split("\n"), 1):
        for target in (LINK if is_page else MENTION).findall(line):
            name, _, anchor = target.partition("#")
            if "://" not in name:
                yield number, (path.parent / (name or path.name)) if is_page else Path(name), anchor


def main() -> int:
    listed = subprocess.run(["git", "ls-files", "-z", "--cached", "--others", "--exclude-standard"],
                            stdout=subprocess.PIPE, text=True, check=True).stdout
    paths = [path for path in map(Path, listed.split("\0")) if path.is_file()]
    problems = []
    for path in paths:
        for number, target, anchor in references_in(path):
            if not target.exists():
                problems.append(f"{path}:{number}: there is no {target}")
            elif anchor and anchor not in anchors_of(target):
                problems.append(f"{path}:{number}: {target} has no heading for #{anchor}")
    indexed = {INDEX, *(target for _, target, _ in references_in(INDEX))}
    problems += [f"{path}: give it a row in {INDEX}" for path in paths
                 if path.parts[0] == "docs" and path.suffix == ".md" and path not in indexed]
    sys.stderr.writelines(problem + "\n" for problem in problems)
    return 1 if problems else 0


if __name__ == "__main__":
    sys.exit(main())
