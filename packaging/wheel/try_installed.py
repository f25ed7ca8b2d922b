"""What try-wheel runs on the bare system: try_installed.py WHEEL"""

import json
import os
import platform
import re
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

FROM_PYTHON = """
import importlib.metadata, importlib.resources
import doppel, pyarrow.csv

assert importlib.resources.files(doppel).joinpath("py.typed").is_file()
print(importlib.metadata.version("doppel"))
print(len(doppel.dedupe(pyarrow.csv.read_csv("sample.csv"), progress=False).merged))
"""


def output_of(*command: str) -> str:
    return subprocess.run(command, stdout=subprocess.PIPE, text=True, check=True).stdout


def check_that_the_system_is_bare() -> None:
    assert os.getuid() != 0
    assert not shutil.which("redis-server")
    assert not [path for name in ("zmq", "icu", "yaml") for path in Path("/usr/lib").rglob(f"lib{name}*")]


def check_notices(wheel: zipfile.ZipFile) -> None:
    (notice,) = (name for name in wheel.namelist() if name.endswith("/licenses/NOTICE"))
    rows = [line.split(" | ") for line in wheel.read(notice).decode().splitlines() if " | " in line][1:]
    binaries = {name for name in wheel.namelist() if wheel.open(name).read(4) == b"\x7fELF"}
    assert binaries == {"doppel_program/doppel", *(row[0] for row in rows)}
    for _, package, _, licence in rows:
        assert not re.search(r"\bA?GPL|SSPL|RSAL", licence), package
        assert b"copyright" in wheel.read(notice.replace("NOTICE", package)).lower(), package


def check_the_command_and_the_package() -> None:
    output_of("venv/bin/doppel", "run", "sample.csv", "--state", "registry")
    assert len(Path("out/deduplicated.csv").read_text().splitlines()) == 1 + 1600
    ids = "rec-206-org", "rec-206-dup-0"
    explained = output_of("venv/bin/doppel", "explain", *ids, "--json", "--state", "registry")
    assert json.loads(explained)["same_cluster"]

    version, people = output_of("venv/bin/python", "-c", FROM_PYTHON).split()
    assert version in output_of("venv/bin/doppel", "--version").split(), "the two versions differ"
    assert people == "1600"


def main(wheel: str) -> None:
    check_that_the_system_is_bare()
    if platform.libc_ver()[1] == "2.36":
        assert "manylinux_2_35" in wheel, "a wheel from Debian 12 must run on Ubuntu 22.04"
    check_notices(zipfile.ZipFile(wheel))
    output_of(sys.executable, "-m", "venv", "venv")
    output_of("venv/bin/pip", "install", "--no-compile", "--no-index", "--find-links", "wheels", wheel)
    check_the_command_and_the_package()
    print(f"try-wheel: {Path(wheel).name} installs and runs on a bare system, as user {os.getuid()}")


if __name__ == "__main__":
    main(sys.argv[1])
