"""Running doppel against the broker, and reading what it leaves."""

import csv
import json
import os
import signal
import subprocess
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from broker import SECONDS, Broker
from network import DOPPEL, ROOT, wait_for

Words = tuple[str | Path, ...]


def sample(count: int) -> list[dict[str, str]]:
    """The first rows of the shipped sample, whose id column is rec_id."""
    with (ROOT / "datasets/sample.csv").open(newline="") as file:
        return list(csv.DictReader(file, skipinitialspace=True))[:count]


def table(path: Path) -> list[dict[str, str]]:
    with path.open(newline="") as file:
        return list(csv.DictReader(file))


def column(path: Path, name: str) -> list[str]:
    return sorted(row[name] for row in table(path))


def doppel(folder: Path, *words: str | Path, status: int = 0, **environment: str) -> str:
    """Runs a command to its end, and returns all that it printed."""
    done = subprocess.run([DOPPEL, *words], cwd=folder, env={**os.environ, **environment}, text=True,
                          stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, stderr=subprocess.STDOUT,
                          timeout=SECONDS)
    assert done.returncode == status, done.stdout
    return done.stdout


class Live:
    """A command that goes on running, in a process group of its own."""

    def __init__(self, folder: Path, words: Words) -> None:
        self._log = folder / "log"
        with self._log.open("w") as log:
            self.process = subprocess.Popen([DOPPEL, *words], cwd=folder, stdin=subprocess.DEVNULL,
                                            stdout=log, stderr=log, start_new_session=True)

    def printed(self) -> str:
        return self._log.read_text()

    def await_text(self, text: str, times: int = 1) -> None:
        def has_it() -> bool:
            has_ended = self.process.poll() is not None
            found = self.printed().count(text) >= times
            assert found or not has_ended, self.printed()[-4000:]
            return found

        wait_for(f"doppel to print {text}", has_it)

    def worker(self, title: str) -> int:
        return int(subprocess.check_output(["pgrep", "--parent", str(self.process.pid), "--full", title]))

    def finish(self, status: int = 0) -> None:
        assert self.process.wait(SECONDS) == status, self.printed()[-4000:]

    def stop(self) -> None:
        self.process.terminate()
        self.finish()

    def kill(self) -> None:
        """kill -9 of all its processes at once."""
        with suppress(ProcessLookupError):
            os.killpg(self.process.pid, signal.SIGKILL)
        self.process.wait()


@contextmanager
def live(folder: Path, *words: str | Path) -> Iterator[Live]:
    run = Live(folder, words)
    try:
        yield run
    finally:
        run.kill()


def events(broker: Broker, topic: str) -> list[dict[str, Any]]:
    return [json.loads(message.value or "") for message in broker.consume(topic)]


def compacted(broker: Broker, topic: str) -> dict[str, str]:
    """Each id's cluster, as compaction would leave the topic."""
    latest = {str(message.key): message.value for message in broker.consume(topic)}
    return {key: json.loads(value)["cluster_id"] for key, value in latest.items() if value is not None}


def clusters(folder: Path) -> dict[str, str]:
    return {row["id"]: row["cluster_id"] for row in table(folder / "out/clusters.csv")}
