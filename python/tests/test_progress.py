"""The rows come through a named pipe, so a run lasts until the test has seen its progress."""

import html
import os
import subprocess
import sys
from typing import Any

import nbclient
import nbformat
import pytest
from conftest import ROOT
from traitlets.config import Config

ROWS = b"id,name,email\n1,Nora Pickering,nora@example.org\n2,Nora Pickering,nora@example.org\n"
CALL = (
    f"import sys; sys.path.insert(0, {str(ROOT / 'python')!r}); import doppel; result = doppel.dedupe('rows')"
)


@pytest.fixture
def rows() -> int:
    os.mkfifo("rows")
    pipe = os.open("rows", os.O_RDWR)
    os.write(pipe, ROWS)
    return pipe


def test_a_terminal_gets_a_line_that_is_wiped_at_the_end(rows: int) -> None:
    terminal, screen = os.openpty()
    with subprocess.Popen([sys.executable, "-c", CALL], stderr=screen) as process:
        os.close(screen)
        shown = b""
        try:
            while b"\r\033[K2 records, " not in shown:
                shown += os.read(terminal, 1024)
        finally:
            os.close(rows)
        with pytest.raises(OSError):  # the terminal's end
            while True:
                shown += os.read(terminal, 1024)
    assert process.returncode == 0
    assert shown.endswith(b"\r\033[K")


def new_notebook(*sources: str) -> Any:
    untyped: Any = nbformat.v4
    return untyped.new_notebook(cells=list(map(untyped.new_code_cell, sources)))


def test_a_kernel_shows_a_bar_and_then_the_report(rows: int, monkeypatch: pytest.MonkeyPatch) -> None:
    class Watcher(nbclient.NotebookClient):
        """Ends the input once a bar is on display."""

        pipe: int | None = rows

        def process_message(self, msg: dict[str, Any], *rest: Any) -> Any:
            page = msg["content"].get("data", {}).get("text/html", "")
            if self.pipe and page.startswith('<progress max="100"></progress> 2 records, '):
                os.close(self.pipe)
                self.pipe = None
            return super().process_message(msg, *rest)

    half = "doppel.progress.new_progress(True).show('[#####     ] 50% 9 records')"
    notebook = new_notebook(CALL, "result", "print(result.report.html)", half)
    monkeypatch.setenv("IPYTHONDIR", os.getcwd())
    on_unix_sockets = Config(KernelManager={"transport": "ipc"})  # a free TCP port may be taken meanwhile
    Watcher(notebook, config=on_unix_sockets, timeout=300, startup_timeout=300, iopub_timeout=300).execute()

    (bar,), (display,), printed, (half_full,) = (cell.outputs for cell in notebook.cells)
    assert bar.data["text/html"] == ""
    page = html.unescape(display.data["text/html"].partition('srcdoc="')[2].partition('"')[0])
    assert page.lower().startswith("<!doctype html>")
    assert page + "\n" == "".join(each.text for each in printed)
    assert half_full.data["text/html"] == '<progress max="100" value="50"></progress> 50% 9 records'
