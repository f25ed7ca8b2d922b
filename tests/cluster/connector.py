"""A real PostgreSQL, and a Kafka Connect worker that runs Debezium's connector on it."""

import csv
import re
import subprocess
from collections.abc import Mapping
from pathlib import Path

from broker import Broker
from network import ROOT, Host, java, wait_for

PORT = 5432
# PostgreSQL refuses to run as root, and under ./isolate everyone is.
AS_ANOTHER_USER = ["unshare", "--user", "--map-user=1"]

WORKER = """
bootstrap.servers={brokers}
key.converter=org.apache.kafka.connect.storage.StringConverter
value.converter=org.apache.kafka.connect.storage.StringConverter
offset.storage.file.filename=offsets
plugin.discovery=service_load
"""


def documented_settings() -> dict[str, str]:
    """The connector's settings, as docs/operations/kafka.md gives them."""
    page = (ROOT / "docs/operations/kafka.md").read_text()
    block, = re.findall(r"```properties\n(.*?)```", page, re.DOTALL)
    return dict(line.split("=", 1) for line in block.splitlines() if line and not line.startswith("#"))


class Postgres:
    """It runs once it has been made, with the user and the database that the documented settings name."""

    def __init__(self, host: Host) -> None:
        settings = documented_settings()
        programs = max(Path("/usr/lib/postgresql").glob("*/bin"))
        self._client = [str(programs / "psql"), "--quiet", "--no-psqlrc", "--csv", "--set=ON_ERROR_STOP=1",
                        f"--host={host.address}", f"--username={settings['database.user']}"]
        self._database = "postgres"
        subprocess.run([*AS_ANOTHER_USER, programs / "initdb", "--no-sync", "--encoding=UTF8", "--locale=C",
                        "--auth=trust", f"--username={settings['database.user']}", host.folder / "data"],
                       check=True, stdout=subprocess.DEVNULL)
        (host.folder / "data/pg_hba.conf").write_text("host all all all trust\n")
        daemon = host.start("postgres", [*AS_ANOTHER_USER, programs / "postgres", "-D", "data", "-F", "-k",
                                         "", "-h", host.address, "-c", "wal_level=logical"])
        daemon.wait_for_port(PORT)
        wait_for("PostgreSQL", lambda: "ready to accept connections" in daemon.log.read_text())
        self.run(f"create database {settings['database.dbname']}")
        self._database = settings["database.dbname"]

    def run(self, script: str) -> list[dict[str, str]]:
        """Returns the rows that the script selects."""
        done = subprocess.run([*self._client, self._database], input=script, text=True, check=True,
                              stdout=subprocess.PIPE)
        return list(csv.DictReader(done.stdout.splitlines()))


class Connect:
    """A worker with a connector for each topic prefix, which has the documented settings but for those given.
    It has been made once they have all taken their snapshots."""

    def __init__(self, host: Host, broker: Broker, database: Postgres,
                 connectors: Mapping[str, Mapping[str, str]]) -> None:
        (host.folder / "worker").write_text(WORKER.format(brokers=broker.address))
        for prefix, changes in connectors.items():
            settings = {**documented_settings(), "name": prefix, "topic.prefix": prefix, "slot.name": prefix,
                        "publication.name": prefix, **changes}
            (host.folder / prefix).write_text("".join(f"{key}={value}\n" for key, value in settings.items()))
        self._daemon = host.start("connect", java("connect", "org.apache.kafka.connect.cli.ConnectStandalone",
                                                  "worker", *connectors))

        def are_streaming() -> bool:
            self.check_health()
            return len(database.run("select 1 from pg_stat_replication where state = 'streaming'")) == len(
                connectors)

        wait_for("the connectors' snapshots", are_streaming, pause=0.5)

    def check_health(self) -> None:
        log = self._daemon.log.read_text()
        assert self._daemon.process.poll() is None and "unrecoverable exception" not in log, log[-6000:]
