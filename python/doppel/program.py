"""Finding the doppel program, and running one of its commands."""

import errno
import importlib.util
import os
import re
import shutil
import subprocess
import sys
import tempfile
import termios
import tty
import warnings
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import BinaryIO

from .errors import DoppelError, DoppelWarning, InputError, NotInstalledError
from .options import Option, flags
from .progress import Progress, new_progress
from .results import Model

STATUS_USAGE = 2
BYTES_IN_AN_ARGUMENT = 128 << 10  # Linux's limit, with the NUL at the end
MESSAGE, WARNING = "doppel: ", "doppel: warning: "
# Every table that a state gets is called table.csv, so the program takes a new one for the last, edited.
ANOTHER_TABLE = "doppel: table.csv has changed since the state read it"
# What the program writes to standard error: a progress line that is to be overwritten, or a whole line.
PIECE = re.compile(rb"\r(?P<status>[^\r\n]*?)\033\[K|(?P<line>[^\n]*\n)")


def find_program() -> tuple[str, Mapping[str, str]]:
    """The program's path, and the environment to run it in."""
    name = os.environ.get("DOPPEL")
    if not name and importlib.util.find_spec("doppel_program"):  # which only `make wheel` adds
        import doppel_program

        return doppel_program.PROGRAM, doppel_program.environment()
    if found := shutil.which(name or "doppel"):
        return found, os.environ
    raise NotInstalledError(
        f"there is no program {name or 'doppel'!r}. In a clone of doppel, run `make wheel` and install the "
        "wheel in build/dist, which includes it, or run `sudo make install`. If it is built but not on the "
        "PATH, set the environment variable DOPPEL to its path"
    )


def check_argument(argument: str) -> None:
    if "\0" in argument:
        raise InputError("an option, a value or an id holds a NUL character; remove it")
    try:
        size = len(os.fsencode(argument))
    except UnicodeEncodeError as cause:
        raise InputError(f"an option cannot be encoded ({cause}); remove that character") from cause
    if size >= BYTES_IN_AN_ARGUMENT:
        raise InputError(f'"{argument[:40]}..." is too long for an option, a value or an id; shorten it')


def open_channel(as_terminal: bool) -> tuple[BinaryIO, BinaryIO]:
    """The reading and the writing end. The program draws its progress line only on a terminal."""
    reading, writing = os.openpty() if as_terminal else os.pipe()
    if as_terminal:
        tty.setraw(writing)
        termios.tcsetwinsize(writing, (24, 200))  # or it would cut the line at 80 columns
    return open(reading, "rb", buffering=0), open(writing, "wb", buffering=0)


def chunks(channel: BinaryIO) -> Iterator[bytes]:
    try:
        yield from iter(lambda: channel.read(1 << 16), b"")
    except OSError as cause:
        if cause.errno != errno.EIO:  # which is how a terminal ends
            raise


@dataclass(frozen=True)
class Job:
    """One call's private folder, for the tables that go to the program and come back."""

    folder: Path
    progress: Progress
    has_state: bool

    def flags(self, options: Mapping[str, Option]) -> list[str]:
        if isinstance(model := options.get("model"), Model):
            model.save(self.folder / "model.json")
            options = {**options, "model": self.folder / "model.json"}
        return list(flags(options, self.has_state))

    def run(self, *arguments: str | Path, stdin: BinaryIO | None = None, warns: bool = True) -> str:
        """Returns the command's standard output. With `stdin`, the command runs in the job's folder."""
        for argument in arguments:
            check_argument(str(argument))
        program, environment = find_program()
        messages, their_end = open_channel(self.progress.has_bar)
        with messages, their_end, tempfile.TemporaryFile(dir=self.folder) as output:
            with subprocess.Popen(
                [os.path.abspath(program), *arguments],
                cwd=self.folder if stdin else None,
                env=environment,
                stdin=stdin or subprocess.DEVNULL,
                stdout=output,
                stderr=their_end,
            ) as process:
                their_end.close()
                try:
                    lines = list(self.relay(messages))
                except BaseException:
                    process.terminate()
                    list(chunks(messages))
                    raise
            self.progress.clear()
            warned = [line.removeprefix(WARNING).strip() for line in lines if line.startswith(WARNING)]
            if process.returncode:
                error = failure(process.returncode, lines)
                for message in warned:
                    error.add_note(message)
                raise error
            for message in warned if warns else ():
                warn(message)
            output.seek(0)
            return output.read().decode()

    def relay(self, messages: BinaryIO) -> Iterator[str]:
        """Gives the program's lines, and shows its notes and progress as they come."""
        rest = b""
        for chunk in chunks(messages):
            rest += chunk
            while piece := PIECE.match(rest):
                rest = rest[piece.end():]
                if piece["status"]:
                    self.progress.show(piece["status"].decode())
                elif piece["line"]:
                    line = piece["line"].decode(errors="replace").replace(f"{self.folder}/", "")
                    line = line.replace("kept in out/rejects.csv", "kept in the result's `rejects`")
                    if line.startswith(MESSAGE) and not line.startswith((WARNING, ANOTHER_TABLE)):
                        self.progress.note(line)
                    yield line


def warn(message: str) -> None:
    """Warns in the name of the first caller outside this package."""
    frame, level = sys._getframe(), 1
    while frame.f_back and frame.f_globals.get("__package__") == __package__:
        frame, level = frame.f_back, level + 1
    warnings.warn(message, DoppelWarning, stacklevel=level)


def failure(status: int, lines: list[str]) -> DoppelError:
    if status < 0:
        return DoppelError(f"doppel was ended by signal {-status}")
    last = max((place for place, line in enumerate(lines) if line.startswith(MESSAGE)), default=0)
    message = "".join(lines[last:]).removeprefix(MESSAGE).strip() or f"doppel ended with status {status}"
    return InputError(message) if status == STATUS_USAGE else DoppelError(message)


@contextmanager
def new_job(progress: bool, has_state: bool = False) -> Iterator[Job]:
    find_program()  # before a large table is written in vain
    with tempfile.TemporaryDirectory(prefix="doppel-") as folder:
        job = Job(Path(folder), new_progress(progress), has_state)
        try:
            yield job
        finally:
            job.progress.clear()
