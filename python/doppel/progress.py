"""Shows the program's notes, and its progress as a bar in a terminal or a notebook."""

import html
import re
import shutil
import sys
from typing import Any

WIPE = "\r\033[K"


class Progress:
    """Shows nothing. It stands for `progress=False`."""

    has_bar = False

    def note(self, line: str) -> None:
        pass

    def show(self, status: str) -> None:
        """`status` is the program's progress line, which may start with a bar such as "[###   ] 50% "."""

    def clear(self) -> None:
        pass


class LogProgress(Progress):
    """With nowhere to draw, the program tells of its progress in a note every ten seconds."""

    def note(self, line: str) -> None:
        print(line, end="", file=sys.stderr, flush=True)


class TerminalProgress(LogProgress):
    has_bar = True
    is_showing = False

    def note(self, line: str) -> None:
        self.clear()
        super().note(line)

    def show(self, status: str) -> None:
        print(WIPE + status[: shutil.get_terminal_size().columns - 1], end="", file=sys.stderr, flush=True)
        self.is_showing = True

    def clear(self) -> None:
        if self.is_showing:
            print(WIPE, end="", file=sys.stderr, flush=True)
        self.is_showing = False


class NotebookProgress(LogProgress):
    """HTML's own bar, in an output that is updated in place. It needs no widgets."""

    has_bar = True
    output: Any = None

    def show(self, status: str) -> None:
        bar = re.match(r"\[[# ]*\] (?=(\d+)%)", status)
        value, text = (f' value="{bar[1]}"', status[bar.end():]) if bar else ("", status)
        shown = {
            "text/plain": status,
            "text/html": f'<progress max="100"{value}></progress> {html.escape(text)}',
        }
        if self.output:
            self.output.update(shown, raw=True)
        else:
            self.output = sys.modules["IPython.display"].display(shown, raw=True, display_id=True)

    def clear(self) -> None:
        if self.output:
            self.output.update({"text/plain": "", "text/html": ""}, raw=True)


def new_progress(is_wanted: bool) -> Progress:
    if not is_wanted or not sys.stderr:
        return Progress()
    if "IPython.display" in sys.modules and hasattr(sys.modules["IPython"].get_ipython(), "kernel"):
        return NotebookProgress()
    return TerminalProgress() if sys.stderr.isatty() else LogProgress()
