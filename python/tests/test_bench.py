"""The benchmark's part for this package, at a tiny size. It judges no time."""

import subprocess
import sys

from conftest import DOPPEL, ROOT


def test_the_frame_part_fills_its_table() -> None:
    printed = subprocess.run(
        [
            sys.executable,
            "-B",
            ROOT / "bench/run.py",
            "--doppel",
            DOPPEL,
            "--data",
            "data",
            "--results",
            "results",
            "--runs",
            "1",
            "--sizes",
            "2k",
            "--parts",
            "frame",
            "--frame-python",
            sys.executable,
        ],
        stdout=subprocess.PIPE,
        text=True,
        check=True,
    ).stdout
    assert "| Command, s | Data frame, s | Frame over command |" in printed
    assert "| dedup | 2,000 | 1 |" in printed
