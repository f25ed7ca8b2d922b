"""The programs that the wheel bundles, and its `doppel` command.

It is apart from the package `doppel`, so that the command starts without importing Arrow.
"""

import os
import signal
import sys

PROGRAM = os.path.join(os.path.dirname(__file__), "doppel")
REDIS_SERVER = os.path.join(os.path.dirname(__file__), "redis-server")


def environment() -> dict[str, str]:
    return {"DOPPEL_REDIS_SERVER": REDIS_SERVER, **os.environ}


def main() -> None:
    for number in signal.SIGPIPE, signal.SIGXFSZ:  # Python ignores these, and the program would inherit that
        signal.signal(number, signal.SIG_DFL)
    os.execve(PROGRAM, [PROGRAM, *sys.argv[1:]], environment())
