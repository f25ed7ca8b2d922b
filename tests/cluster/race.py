"""For `make bench`: one file through the same shards, over ZeroMQ and then under Storm.

Usage: race.py TOPOLOGY SHARDS INPUT. It prints each side's figures as JSON.
"""

import json
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

from cluster import MACHINES, Cluster, doppel, status, succeed
from network import DOPPEL, Command, Network, start_redis, wait_for

LONGEST_RUN_SECONDS = 24 * 3600
STORMS_OWN_JVM = ["-Xmx768m"]


def cpu_seconds() -> float:
    """Of all the processes there are, which under ./isolate are only ours."""
    ticks = 0
    for path in Path("/proc").glob("[0-9]*/stat"):
        try:
            ticks += sum(map(int, path.read_text().rpartition(")")[2].split()[11:13]))
        except OSError:  # it has just ended
            continue
    return ticks / os.sysconf("SC_CLK_TCK")


def time_run(command: Command, redis: str, look: Callable[[], dict[str, Any]]) -> dict[str, float]:
    """From the moment when all the bolts have started to the one when the last row is committed."""
    def reach(member: str, value: object) -> dict[str, Any]:
        if process.poll():
            sys.exit(f"{command} ended with status {process.returncode}")
        found = look()
        return found if found.get(member) == value else {}

    with subprocess.Popen([DOPPEL, *command, "--redis", redis, "--name", "race"]) as process:
        wait_for("the start", lambda: reach("status", "active"))
        began, cpu_before = time.monotonic(), cpu_seconds()
        end = wait_for("the end of the input", lambda: reach("settled", True), LONGEST_RUN_SECONDS)
        figures = {"wall": time.monotonic() - began, "cpu": cpu_seconds() - cpu_before, "pairs": end["pairs"]}
        if end["restarts"]:
            sys.exit(f"{command} restarted, so its time means nothing")
        succeed(doppel("kill", "--redis", redis))
    return figures


def main(topology: str, shards: str, source: str) -> None:
    with tempfile.TemporaryDirectory() as folder:
        network = Network(Path(folder))
        os.environ["XDG_RUNTIME_DIR"] = folder
        host = network.add_host("redis")
        redis = start_redis(host)
        zeromq = time_run(["serve", source, "--topology", topology, "--shards", shards, "--out", folder,
                           "--set", "log_level=error"], redis, lambda: status(None, "race"))
        host.crash()
        redis = start_redis(network.add_host("redis2"))
        cluster = Cluster(network, STORMS_OWN_JVM)
        storm = time_run(["submit", topology, source, "--shards", shards, "--storm", cluster.home,
                          "--workers", str(len(MACHINES))], redis, lambda: status(redis, "race"))
        network.close()
    print(json.dumps({"ZeroMQ": zeromq, "Storm": storm}))


if __name__ == "__main__":
    main(*sys.argv[1:])
