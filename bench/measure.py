"""What a program costs, with every process that it starts. Linux only: the figures come from /proc."""

import os
import select
import shlex
import subprocess
import tempfile
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

Command = Sequence[str | Path]
Figures = dict[str, float]

LONGEST_SAMPLE_GAP = 0.05
LONGEST_GAP_BY_ROLE = 0.25  # those samples are dearer, and would take a core from the program


class Failure(Exception):
    """Ends the benchmark with a message."""


def read_proc(path: Path) -> str:
    try:
        return path.read_text()
    except OSError:  # the process has just ended
        return ""


def read_threads(pid: int, name: str) -> list[list[str]]:
    """The words of one /proc file for each thread of a process."""
    try:
        threads = list(Path(f"/proc/{pid}/task").iterdir())
    except OSError:
        return []
    return [read_proc(thread / name).split() for thread in threads]


def family(pid: int) -> Iterator[int]:
    yield pid
    for children in read_threads(pid, "children"):
        for child in children:
            yield from family(int(child))


def megabytes(pid: int, field: str) -> float:
    _, found, rest = read_proc(Path(f"/proc/{pid}/status")).partition(f"\n{field}:")
    return int(rest.split()[0]) / 1024 if found else 0


def family_megabytes(pid: int) -> float:
    """The resident memory now."""
    return sum(megabytes(member, "VmRSS") for member in family(pid))


def cpu_seconds(pid: int) -> float:
    """The CPU time so far. Clock ticks would be too coarse for an idle process; this counts nanoseconds."""
    return sum(int(words[0]) for words in read_threads(pid, "schedstat") if words) / 1e9


def family_cpu_seconds(pid: int) -> float:
    return sum(cpu_seconds(member) for member in family(pid))


@contextmanager
def started(command: Command, output: int = subprocess.PIPE) -> Iterator["subprocess.Popen[bytes]"]:
    """A running program, which the block must wait for, and which must succeed."""
    smallest_pipe = os.sysconf("SC_PAGESIZE")  # so that a reader who stops is felt at once
    with tempfile.TemporaryFile() as messages:
        with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=output, stderr=messages,
                              pipesize=smallest_pipe) as process:
            try:
                yield process
            finally:
                process.kill()
        if process.returncode:
            messages.seek(0)
            raise Failure(f"{shlex.join(map(str, command))} ended with status {process.returncode}:\n"
                          + messages.read().decode(errors="replace")[-2000:])


def role_of(pid: int) -> str:
    """Such as "score/2" for "doppel: score/2 [dedup]", or else the program's name."""
    words = read_proc(Path(f"/proc/{pid}/cmdline")).replace("\0", " ").split() or [""]
    return words[1] if words[0] == "doppel:" and len(words) > 1 else Path(words[0]).name


def run(command: Command, by_role: dict[str, Figures] | None = None) -> Figures:
    """Wall time, CPU time, and the sum of each process's peak memory.

    `by_role` gets each process's own CPU time and peak memory, as they were last seen."""
    peaks: dict[int, float] = {}
    seen: dict[int, tuple[str, float]] = {}
    began = time.monotonic()
    with started(command, subprocess.DEVNULL) as process:
        with open(os.pidfd_open(process.pid), "rb") as end:
            gap = 0.001
            while not select.select([end], [], [], gap)[0]:
                # Not wait4's own peak: that is of the largest process alone, or even of this one.
                for pid in family(process.pid):
                    peaks[pid] = max(peaks.get(pid, 0), megabytes(pid, "VmHWM"))
                    if by_role is not None and (role := role_of(pid)) and (cpu := cpu_seconds(pid)):
                        seen[pid] = role, cpu
                gap = min(gap * 1.5, LONGEST_SAMPLE_GAP if by_role is None else LONGEST_GAP_BY_ROLE)
        wall = time.monotonic() - began
        _, status, usage = os.wait4(process.pid, 0)
        process.returncode = os.waitstatus_to_exitcode(status)
    for pid, (role, cpu) in seen.items():
        assert by_role is not None
        figures = by_role.setdefault(role, {"cpu": 0, "memory": 0})
        figures.update(cpu=figures["cpu"] + cpu, memory=figures["memory"] + peaks[pid])
    return {"wall": wall, "cpu": usage.ru_utime + usage.ru_stime, "memory": sum(peaks.values())}
