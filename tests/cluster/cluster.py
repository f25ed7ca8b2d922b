"""A real Storm cluster: ZooKeeper and Nimbus on one host, and a supervisor on each of two more."""

import json
import os
import subprocess
from pathlib import Path
from typing import Any

from network import DOPPEL, FETCHED, SMALL_JVM, Daemon, Host, Network, java

ZOOKEEPER_PORT, NIMBUS_PORT, SUPERVISOR_PORT = 2181, 6627, 6628
MACHINES = ("alpha", "beta")

# Storm's own defaults take a minute to notice that a machine has gone.
QUICK = {
    "nimbus.monitor.freq.secs": 1,
    "nimbus.task.timeout.secs": 20,
    "nimbus.task.launch.secs": 60,  # a new task counts as alive so long; a busy machine needs over 40
    "nimbus.supervisor.timeout.secs": 10,
    "storm.nimbus.retry.interval.millis": 500,
    "supervisor.monitor.frequency.secs": 1,
    "supervisor.heartbeat.frequency.secs": 1,
    "supervisor.worker.shutdown.sleep.secs": 1,
    "task.heartbeat.frequency.secs": 1,
    "task.refresh.poll.secs": 1,
    "executor.metrics.frequency.secs": 5,
    "blacklist.scheduler.tolerance.count": 100,
}
# A worker's lines pass through its supervisor, so each machine has one log.
LOGGING = """<Configuration>
  <Appenders><Console name="out"><PatternLayout pattern="%d{ABSOLUTE} %p %c{1} %m%n"/></Console></Appenders>
  <Loggers>
    <Logger name="org.apache.storm.shade" level="warn"/>
    <Root level="info"><AppenderRef ref="out"/></Root>
  </Loggers>
</Configuration>
"""


class Cluster:
    """`home` is laid out as Storm's own folder is. `worker_jvm` has the options of the workers' JVMs."""

    def __init__(self, network: Network, worker_jvm: list[str] = SMALL_JVM) -> None:
        self.home = network.folder / "storm"
        self._master = master = network.add_host("master")
        self.machines = {name: network.add_host(name) for name in MACHINES}
        self._lay_out_home({
            **QUICK,
            "storm.zookeeper.servers": [master.name],
            "nimbus.seeds": [master.name],
            "supervisor.slots.ports": [6700, 6701],
            "worker.childopts": " ".join(worker_jvm),
            "topology.worker.logwriter.childopts": " ".join(SMALL_JVM),
            "topology.metrics.reporters": [{
                "class": "org.apache.storm.metrics2.reporters.CsvStormReporter",
                "csv.log.dir": str(self.home / "metrics"), "report.period": 2,
                "report.period.units": "SECONDS",
                "filter": {"class": "org.apache.storm.metrics2.filters.RegexFilter",
                           "expression": ".*doppel_.*"}}],
        })
        (master.folder / "zoo.cfg").write_text(
            f"clientPort={ZOOKEEPER_PORT}\ndataDir=zookeeper\ntickTime=1000\nadmin.enableServer=false\n")
        master.start("zookeeper", java(
            "storm", "org.apache.storm.shade.org.apache.zookeeper.server.ZooKeeperServerMain", "zoo.cfg"
        )).wait_for_port(ZOOKEEPER_PORT)
        nimbus = self._start(master, "nimbus.Nimbus")
        supervisors = [self._start(host, "supervisor.Supervisor") for host in self.machines.values()]
        nimbus.wait_for_port(NIMBUS_PORT)
        for supervisor in supervisors:
            supervisor.wait_for_port(SUPERVISOR_PORT)

    def _lay_out_home(self, settings: dict[str, object]) -> None:
        for folder in ("conf", "log4j2", "metrics"):
            (self.home / folder).mkdir(parents=True)
        for folder in ("lib", "lib-worker"):
            (self.home / folder).symlink_to(FETCHED / "storm/lib")
        (self.home / "conf/storm.yaml").write_text(json.dumps(settings, indent=1))
        (self.home / "log4j2/worker.xml").write_text(LOGGING)

    def _start(self, host: Host, daemon: str) -> Daemon:
        """The machine gets its own name, its own temporary folder, and doppel in its own bin/."""
        (host.folder / "bin").mkdir()
        (host.folder / "bin/doppel").symlink_to(DOPPEL)
        return host.start(daemon.split(".")[0], [
            "unshare", "--uts", "sh", "-c", 'hostname "$0" && exec "$@"', host.name,
            "java", *SMALL_JVM, "-cp", f"{self.home}/lib/*:{self.home}/conf", f"-Dstorm.home={self.home}",
            f"-Dstorm.options=storm.local.dir={host.folder}/local", f"-Dstorm.log.dir={host.folder}/logs",
            f"-Dlog4j.configurationFile={self.home}/log4j2/worker.xml", f"org.apache.storm.daemon.{daemon}",
        ], {"PATH": f"{host.folder}/bin:{os.environ['PATH']}", "XDG_RUNTIME_DIR": str(host.folder)})

    def submit(self, *arguments: str | Path,
               workers: int = len(MACHINES)) -> subprocess.CompletedProcess[str]:
        """Idle tasks wake less often than usual, since many of them share a few cores."""
        return doppel("submit", "--storm", self.home, "--workers", str(workers),
                      "--storm-set", "topology.bolt.wait.park.microsec=20000", *arguments)

    def is_idle(self) -> bool:
        return not any("daemon.worker.Worker" in command or command.startswith("doppel")
                       for host in self.machines.values() for command in host.processes().values())

    def stop(self) -> None:
        for host in (self._master, *self.machines.values()):
            host.crash()


def doppel(*arguments: str | Path, text: str = "") -> subprocess.CompletedProcess[str]:
    """Runs a command here, which is none of the cluster's machines. `text` is its input."""
    return subprocess.run([DOPPEL, *arguments], input=text, capture_output=True, text=True)


def succeed(done: subprocess.CompletedProcess[str]) -> str:
    if done.returncode:
        raise RuntimeError(f"{done.args} ended with status {done.returncode}:\n{done.stderr}")
    return done.stdout


def status(redis_url: str | None, name: str) -> dict[str, Any]:
    """From `doppel list`; empty while the topology does not answer. None is for this machine."""
    lines = succeed(doppel("list", "--json", *(["--redis", redis_url] if redis_url else []))).splitlines()
    return next((found for found in map(json.loads, lines) if found["name"] == name), {})
