"""Runs a file through a small Storm cluster, which lasts as long as this does: demo.py INPUT OUT"""

import subprocess
import sys
import tempfile
from pathlib import Path

from cluster import MACHINES, Cluster, status
from network import DOPPEL, Network, start_redis, wait_for


def show(*arguments: str | Path) -> None:
    print("\n$ doppel", *arguments, flush=True)
    subprocess.run([DOPPEL, *arguments], check=True)


def main(sample: str, out: str) -> None:
    with tempfile.TemporaryDirectory() as folder:
        network = Network(Path(folder))
        try:
            print("Starting Redis, ZooKeeper, Nimbus, and supervisors on", " and ".join(MACHINES), flush=True)
            redis = start_redis(network.add_host("redis"))
            cluster = Cluster(network)
            show("submit", "topology.yaml", sample, "--redis", redis, "--storm", cluster.home,
                 "--shards", "2")
            wait_for("the end of the input", lambda: status(redis, "dedup").get("settled"))
            show("monitor", "--redis", redis, "--count", "1")
            show("report", "--redis", redis, "--csv", "--out", out)
            show("kill", "--redis", redis)
        finally:
            network.close()


if __name__ == "__main__":
    main(*sys.argv[1:])
