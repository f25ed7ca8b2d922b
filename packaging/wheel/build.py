"""Builds the wheel: build.py DOPPEL REDIS_SERVER OUT_FOLDER

It adds the two programs to the pure Python package. auditwheel then copies in the libraries that they need,
and tags the wheel with the oldest glibc that all of it runs on. The notices come last, so that they list what
auditwheel has really taken.
"""

import re
import shutil
import subprocess
import sys
import sysconfig
import tempfile
import tomllib
from dataclasses import dataclass
from pathlib import Path

HERE = Path(__file__).resolve().parent
LAST_BSD_REDIS = (7, 2)
NOTICE = """\
This wheel bundles the files below, which come from Debian's packages. Only their names, and the
names and paths by which they find each other, have been changed.

Each package's copyright notices and licence terms are in the file of its name in this folder. Where those
refer to /usr/share/common-licenses, see common-licenses/ here. They also cover parts that are not bundled.
To get a package's source: apt-get source PACKAGE=VERSION, or https://snapshot.debian.org/package/PACKAGE/

The libraries are linked dynamically. You may put a build of your own in the place of any, under its name.

This product includes software developed by Computing Services at Carnegie Mellon University
(http://www.cmu.edu/computing/). This product includes software written and developed by Code 5520, and by
Brian Adamson and Joe Macker, of the Naval Research Laboratory (NRL).

The file e2fsprogs here leaves out libcom_err's terms, which are in the source's lib/et/. That library is
copyright of the Student Information Processing Board of the Massachusetts Institute of Technology. It may be
used, copied, modified and distributed for any purpose, without warranty, provided that the names of the two
are not used to advertise it.

File | Package | Version | Licence
"""


def output_of(*command: str | Path) -> str:
    done = subprocess.run(command, capture_output=True, text=True)
    if done.returncode:
        sys.exit(f"make wheel: {' '.join(map(str, command))} failed:\n{done.stdout}{done.stderr}")
    return done.stdout


def run_module(*arguments: str | Path) -> None:
    output_of(sys.executable, "-m", *arguments)


def only(folder: Path, pattern: str) -> Path:
    (found,) = folder.glob(pattern)
    return found


def unpack(folder: Path) -> Path:
    """Replaces the wheel in the folder with its tree."""
    wheel = only(folder, "*.whl")
    run_module("wheel", "unpack", "--dest", folder, wheel)
    wheel.unlink()
    return only(folder, "*")


@dataclass(frozen=True)
class Package:
    binary: str
    source: str
    version: str


def package_of(file: Path) -> Package:
    # dpkg knows some of /usr/lib's files by their path under /lib.
    pattern = "*" + str(file.resolve()).removeprefix("/usr")
    binary = output_of("dpkg-query", "--search", pattern).partition(": ")[0]
    fields = output_of("dpkg-query", "--show", "-f", "${Package} ${source:Package} ${source:Version}", binary)
    return Package(*fields.split())


def check_redis_licence(server: Path) -> None:
    package = package_of(server)
    version = tuple(map(int, re.findall(r"\d+", package.version.rpartition(":")[2])[:2]))
    if package.source == "redis" and version > LAST_BSD_REDIS:
        sys.exit(
            f"make wheel: {server} is Redis {package.version}, which is not under the BSD licence; "
            "install valkey-server, and add REDIS_SERVER=/usr/bin/valkey-server"
        )


def drop_unused_libraries(program: Path) -> None:
    """Debian's Redis names libatomic and calls none of it. A small system lacks that library."""
    listing = subprocess.run(["ldd", "--unused", program], stdout=subprocess.PIPE, text=True).stdout
    for library in re.findall(r"^\t(\S+)$", listing, re.MULTILINE):
        output_of("patchelf", "--remove-needed", Path(library).name, program)


def add_programs(tree: Path, doppel: Path, server: Path) -> None:
    folder, metadata = tree / "doppel_program", only(tree, "*.dist-info")
    folder.mkdir()
    shutil.copy(HERE / "doppel_program.py", folder / "__init__.py")
    output_of("strip", "-o", folder / "doppel", doppel)
    shutil.copy(server, folder / "redis-server")
    drop_unused_libraries(folder / "redis-server")
    (metadata / "entry_points.txt").write_text("[console_scripts]\ndoppel = doppel_program:main\n")
    (metadata / "WHEEL").write_text(
        "Wheel-Version: 1.0\nGenerator: make wheel\nRoot-Is-Purelib: false\n"
        f"Tag: py3-none-{sysconfig.get_platform().replace('-', '_')}\n"
    )


def origins(tree: Path, doppel: Path, server: Path) -> dict[Path, Path]:
    """Where each bundled file of others came from. auditwheel puts a checksum into a library's name."""
    linked = [Path(path).resolve() for path in re.findall(r"=> (\S+)", output_of("ldd", doppel, server))]
    by_name = {path.name: path for path in linked}
    return {tree / "doppel_program/redis-server": server} | {
        copy: by_name[re.sub(r"-[0-9a-f]{8}(?=\.)", "", copy.name)]
        for copy in sorted((tree / "doppel.libs").iterdir())
    }


def add_notices(tree: Path, bundled: dict[Path, Path]) -> None:
    licences = tomllib.loads((HERE / "licences.toml").read_text())
    folder, notice = only(tree, "*.dist-info") / "licenses", NOTICE
    shutil.copytree("/usr/share/common-licenses", folder / "common-licenses")
    for copy, origin in bundled.items():
        package = package_of(origin)
        if package.source not in licences:
            sys.exit(
                f"make wheel: {origin} is of the package {package.source}, whose licence has not been "
                f"checked; read it, and see {HERE / 'licences.toml'}"
            )
        shutil.copy(f"/usr/share/doc/{package.binary}/copyright", folder / package.source)
        row = str(copy.relative_to(tree)), package.source, package.version, licences[package.source]
        notice += " | ".join(row) + "\n"
    (folder / "NOTICE").write_text(notice)


def build(doppel: Path, server: Path, out: Path, scratch: Path) -> None:
    check_redis_licence(server)
    pure, repaired = scratch / "pure", scratch / "repaired"
    run_module("flit_core.wheel", "--outdir", pure, HERE.parents[1] / "python")
    tree = unpack(pure)
    add_programs(tree, doppel, server)
    run_module("wheel", "pack", "--dest-dir", scratch, tree)

    run_module("auditwheel", "repair", "--zip-compression-level=0", "-w", repaired, only(scratch, "*.whl"))
    tree = unpack(repaired)
    add_notices(tree, origins(tree, doppel, server))

    out.mkdir(parents=True, exist_ok=True)
    for earlier in out.glob("doppel-*.whl"):
        earlier.unlink()
    run_module("wheel", "pack", "--dest-dir", out, tree)
    print(only(out, "doppel-*.whl"))


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch_folder:
        build(Path(sys.argv[1]), Path(sys.argv[2]), Path(sys.argv[3]), Path(scratch_folder))
