"""Running a command that writes result files, and reading those as tables."""

import json
from pathlib import Path
from typing import Any, BinaryIO

import pyarrow as pa
import pyarrow.compute as pc

from .errors import DoppelError, InputError
from .frames import Column, Frame
from .program import Job, warn
from .results import Report, Results
from .text import read_result

CLUSTER_COLUMNS = ("cluster_id", "cluster_size")
# The columns of each result file that are not text.
NUMBERS = {
    "records": {"cluster_size": pa.int64()},
    "pairs": {"score": pa.float64(), "run": pa.int64()},
    "matches": {"score": pa.float64()},
    "near_misses": {"score": pa.float64()},
    "related": {"score": pa.float64()},
    "rejects": {"line": pa.int64()},
}


def run(job: Job, *arguments: str | Path, command: str = "run", stdin: BinaryIO | None = None) -> Report:
    is_new = command != "report"  # a report's interruption and warnings are an earlier call's
    job.run(
        command,
        "--raw-csv" if command != "rebuild" else "--set=raw_csv=true",
        f"--out={job.folder / 'out'}",
        *arguments,
        stdin=stdin,
        warns=is_new,
    )
    report = Report(
        json.loads((job.folder / "out/report.json").read_bytes()),
        (job.folder / "out/report.html").read_text(encoding="utf-8"),
    )
    if not report.json.get("clusters"):
        raise InputError("the topology makes no clusters; choose one with a cluster bolt")
    if not is_new:
        return report
    if report.json["run"]["interrupted"]:
        raise DoppelError("doppel was told to stop before it had read every row")
    for warning in report.json.get("warnings") or []:
        warn(f"{warning['cause']} {warning['way_out']}")
    return report


def result(job: Job, name: str, *columns: str) -> pa.Table:
    with (job.folder / "out" / f"{name}.csv").open("rb") as file:
        table = read_result(file, columns, NUMBERS.get(name, {}))
    if name == "rejects":
        files = pc.replace_substring(table["file"], f"{job.folder}/", "")
        return table.set_column(table.column_names.index("file"), "file", files)
    return table


def optional_result(job: Job, name: str) -> pa.Table | None:
    return result(job, name) if (job.folder / "out" / f"{name}.csv").exists() else None


def columns_of(table: pa.Table) -> dict[str, Column]:
    return dict(zip(table.column_names, table.columns))


def with_clusters(frame: Frame[Any], ids: pa.Array, sizes: pa.Array) -> Any:
    """The caller's table, with a cluster for each row."""
    own = {
        f"input_{label}" if label in CLUSTER_COLUMNS else label: frame.column(label) for label in frame.labels
    }
    return frame.build(own | {"cluster_id": ids, "cluster_size": sizes}, frame.positions())


def all_results(job: Job, report: Report, like: Frame[Any]) -> Results[Any]:
    def table(name: str) -> Any:
        rows = optional_result(job, name)
        return None if rows is None else like.build(columns_of(rows))

    return Results(
        rejects=table("rejects"),
        report=report,
        records=table("records"),
        merged=table("deduplicated"),
        pairs=table("pairs"),
        related=table("related"),
        changes=table("changes"),
        matches=table("matches"),
        near_misses=table("near_misses"),
    )
