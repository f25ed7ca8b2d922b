"""Several machines on one: a network namespace for each, joined by a bridge, and the daemons on them.

This works only under ./isolate, which keeps the bridge and the daemons away from the real machine.
"""

import contextlib
import os
import signal
import socket
import subprocess
import time
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import TypeVar

ROOT = Path(__file__).resolve().parents[2]
DOPPEL = Path(os.environ.get("DOPPEL", ROOT / "build/doppel")).resolve()
# Holds NAME/lib, the jars of each NAME.pom.xml in this folder.
FETCHED = Path(os.environ.get("DOPPEL_FETCHED", ROOT / "build/cluster")).resolve()
# A JVM that starts fast and stays small.
SMALL_JVM = ["-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC", "-XX:-UsePerfData", "-Xmx256m"]
SUBNET = "10.77.0"

Result = TypeVar("Result")
Command = Sequence[str | Path]


def wait_for(what: str, probe: Callable[[], Result | None], seconds: float = 180,
             pause: float = 0.1) -> Result:
    """Returns the probe's first result that is true."""
    deadline = time.monotonic() + seconds
    while not (result := probe()):
        if time.monotonic() > deadline:
            raise TimeoutError(f"waited {seconds} seconds for {what}")
        time.sleep(pause)
    return result


def ip(arguments: str) -> str:
    return subprocess.run(["ip", *arguments.split()], check=True, stdout=subprocess.PIPE, text=True).stdout


class Host:
    """A machine with an address and a folder of its own."""

    def __init__(self, name: str, address: str, folder: Path) -> None:
        self.name, self.address, self.folder = name, address, folder
        folder.mkdir()

    def command(self, command: Command) -> list[str]:
        """The command line that runs `command` on this machine."""
        return ["ip", "netns", "exec", self.name, *map(str, command)]

    def start(self, name: str, command: Command, environment: Mapping[str, str] | None = None) -> "Daemon":
        return Daemon(self, name, command, environment or {})

    def processes(self) -> dict[int, str]:
        """The command line of each process on this machine, by its id."""
        found = {}
        for pid in ip(f"netns pids {self.name}").split():
            with contextlib.suppress(FileNotFoundError, ProcessLookupError):
                found[int(pid)] = Path(f"/proc/{pid}/cmdline").read_text().replace("\0", " ").strip()
        return found

    def crash(self) -> None:
        """Kills every process on this machine."""
        while processes := self.processes():
            for pid in processes:
                with contextlib.suppress(ProcessLookupError):
                    os.kill(pid, signal.SIGKILL)


class Daemon:
    """A process on a host. Its output is added to `log`, which is NAME.log in the host's folder."""

    def __init__(self, host: Host, name: str, command: Command, environment: Mapping[str, str]) -> None:
        self.host, self.name, self.log = host, name, host.folder / f"{name}.log"
        self._command, self._environment = command, environment
        self.start()

    def start(self) -> None:
        """Also starts it again, after `kill`."""
        with self.log.open("ab") as log:
            self.process = subprocess.Popen(
                self.host.command(self._command), cwd=self.host.folder, stdin=subprocess.DEVNULL,
                stdout=log, stderr=log, start_new_session=True, env={**os.environ, **self._environment})

    def kill(self) -> None:
        self.process.kill()
        self.process.wait()

    def wait_for_port(self, port: int) -> None:
        def listens() -> bool:
            if self.process.poll() is not None:
                raise RuntimeError(f"{self.name} has ended:\n{self.log.read_text()[-4000:]}")
            with socket.socket() as probe:
                return probe.connect_ex((self.host.address, port)) == 0

        wait_for(f"{self.name} to listen on port {port}", listens)


class Network:
    """The bridge. The calling process is on it too, at `address`."""

    def __init__(self, folder: Path) -> None:
        if not os.environ.get("DOPPEL_ISOLATED"):
            raise RuntimeError("this makes network namespaces, so run it under tests/cluster/isolate")
        self.folder, self.address = folder, f"{SUBNET}.1"
        self.hosts: list[Host] = []
        # Java looks up the machine's name and its peers', and there is no name server to ask.
        self._names = folder / "hosts"
        self._names.write_text(f"127.0.0.1 localhost {socket.gethostname()}\n{self.address} client\n")
        subprocess.run(["mount", "--bind", self._names, "/etc/hosts"], check=True)
        for step in ("link set lo up", "link add switch type bridge",
                     f"address add {self.address}/24 dev switch", "link set switch up"):
            ip(step)

    def add_host(self, name: str) -> Host:
        number = len(self.hosts) + 2
        host = Host(name, f"{SUBNET}.{number}", self.folder / name)
        for step in (f"netns add {name}", f"link add port{number} type veth peer name eth0 netns {name}",
                     f"link set port{number} master switch up", f"-n {name} link set lo up",
                     f"-n {name} address add {host.address}/24 dev eth0", f"-n {name} link set eth0 up"):
            ip(step)
        with self._names.open("a") as names:
            names.write(f"{host.address} {name}\n")
        self.hosts.append(host)
        return host

    def close(self) -> None:
        for host in self.hosts:
            host.crash()


def java(jars: str, *arguments: str | Path) -> list[str | Path]:
    """The command line of a small JVM, with the jars of tests/cluster/JARS.pom.xml."""
    return ["java", *SMALL_JVM, "-cp", FETCHED / jars / "lib/*", *arguments]


def start_redis(host: Host) -> str:
    """Starts a Redis that every host can reach, and returns its URL."""
    host.start("redis", ["redis-server", "--bind", host.address, "--protected-mode", "no", "--save", "",
                         "--appendonly", "yes"]).wait_for_port(6379)
    return f"redis://{host.address}:6379"
