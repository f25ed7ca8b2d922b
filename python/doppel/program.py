"""Finding the doppel program, and running one of its commands."""

import importlib.util
import os
import shutil
import subprocess
import sys
import tempfile
import warnings
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import TypeAlias

from .errors import DoppelError, DoppelWarning, InputError, NotInstalledError

Scalar: TypeAlias = str | int | float | os.PathLike[str]
Option: TypeAlias = Scalar | Sequence[Scalar] | Mapping[str, "Option"] | None

STATUS_USAGE = 2
MESSAGE, WARNING = "doppel: ", "doppel: warning: "
# Flags that a caller may not pass. With them the results would cover other rows than the caller's, or would
# not be written where and how this package reads them.
UNAVAILABLE = (
    "state",
    "redis",
    "follow",
    "events",
    "out",
    "prefix_ids",
    "reference",
    "log_format",
    "help",
    "version",
)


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


def spell(value: Option) -> str:
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, Mapping):
        return ",".join(f"{key}={spell(item)}" for key, item in value.items())
    if isinstance(value, Sequence) and not isinstance(value, str):
        return ",".join(map(spell, value))
    return str(value)


def flags(options: Mapping[str, Option]) -> Iterator[str]:
    """Keyword arguments as flags. doppel itself checks their names and values."""
    for name, value in options.items():
        flag = "--" + name.replace("_", "-")
        if value is None or value is False:
            continue
        if name in UNAVAILABLE:
            raise InputError(
                f"{flag} does not apply to a call from Python; use the command, or doppel.Client"
            )
        if value is True:
            yield flag
        elif name == "set" and isinstance(value, Mapping):
            yield from (f"--set={key}={spell(item)}" for key, item in value.items())
        else:
            yield f"{flag}={spell(value)}"


@dataclass(frozen=True)
class Job:
    """One call's private folder, for the tables that go to the program and come back."""

    folder: Path
    progress: bool

    def run(self, *arguments: str | Path) -> str:
        """Returns the command's standard output."""
        program, environment = find_program()
        with tempfile.TemporaryFile("w+", encoding="utf-8", dir=self.folder) as output:
            with subprocess.Popen(
                [program, *arguments],
                env=environment,
                stdin=subprocess.DEVNULL,
                stdout=output,
                stderr=subprocess.PIPE,
                encoding="utf-8",
                errors="replace",
            ) as process:
                assert process.stderr
                try:
                    lines = [self.relay(line) for line in process.stderr]
                except BaseException:
                    process.terminate()
                    process.stderr.read()
                    raise
            if process.returncode:
                raise failure(process.returncode, lines)
            for line in lines:
                if line.startswith(WARNING):
                    warn(line.removeprefix(WARNING).strip())
            output.seek(0)
            return output.read()

    def relay(self, line: str) -> str:
        """Shows notes and progress as they come. It goes through sys.stderr, which a notebook displays."""
        line = line.replace(f"{self.folder}/", "")
        if self.progress and line.startswith(MESSAGE) and not line.startswith(WARNING):
            print(line, end="", file=sys.stderr, flush=True)
        return line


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
def new_job(progress: bool) -> Iterator[Job]:
    find_program()  # before a large table is written in vain
    with tempfile.TemporaryDirectory(prefix="doppel-") as folder:
        yield Job(Path(folder), progress)
