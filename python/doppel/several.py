"""Deduplicating several tables in one run, as the named sources of a topology."""

import os
import re
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc
import yaml

from .errors import InputError
from .frames import empty_frame
from .inputs import (
    READING_OPTIONS,
    Input,
    TypedTable,
    for_each,
    is_sheet,
    is_text_file,
    open_input,
    spell_id,
    with_reading,
)
from .options import Option, is_given, names_in, spell
from .outputs import CLUSTER_COLUMNS, all_results, result, run, with_clusters
from .program import Job
from .results import Json, Results
from .sheets import LAYOUT_OPTIONS
from .text import TEXT

SOURCE_NAME = r"[A-Za-z0-9_-]{1,64}"


def are_several(given: object) -> bool:
    """A list of dicts is the rows of one table."""
    if isinstance(given, list | tuple):
        return not all(isinstance(each, Mapping) for each in given)
    return isinstance(given, Mapping)


def by_name(tables: Any) -> dict[str, object]:
    """The tables of a list are named after their files, or else by their places."""
    if isinstance(tables, Mapping):
        if not tables:
            raise InputError("there are no tables; give at least one")
        for name in tables:
            if not (isinstance(name, str) and re.fullmatch(SOURCE_NAME, name)):
                raise InputError(f"{name!r} cannot name a table; use letters, digits, dashes and underscores")
        return dict(tables)
    names = [
        Path(table).stem if isinstance(table, str | os.PathLike) else f"table_{place}"
        for place, table in enumerate(tables, 1)
    ]
    if len(set(names)) < len(names) or not all(re.fullmatch(SOURCE_NAME, name) for name in names):
        names = [f"table_{place}" for place in range(1, len(tables) + 1)]
    return dict(zip(names, tables))


def id_texts(name: str, table: TypedTable) -> pa.Array:
    ids = table.frame.text(table.own_ids())
    if pc.count_distinct(ids).as_py() < len(ids):
        where = f'the column "{table.id_name}"' if table.id_name else "its index"
        raise InputError(f"{name}: ids are missing or repeated in {where}; name a unique column with id=")
    return ids


def reading_of(
    name: str, table: object, names: list[str], options: Mapping[str, Option]
) -> dict[str, Option]:
    """One table's reading options. Each is a dict by the tables' names, or holds wherever it can apply."""
    applies = LAYOUT_OPTIONS if is_sheet(table) else READING_OPTIONS if is_text_file(table) else ()
    reading: dict[str, Option] = {}
    for key in READING_OPTIONS:
        if isinstance(value := options.get(key), Mapping):
            reading[key] = for_each(names, key, value)[name]
        elif key in applies:
            reading[key] = value
    return reading


def describe_source(name: str, table: Input, id: object, reading: Mapping[str, Option]) -> Json:
    """Its entry in the topology. A table in memory is written here."""
    settings = {
        key: names_in(value) if key == "columns" else spell(value)
        for key, value in with_reading(reading, table).items()
        if is_given(value)
    }
    if isinstance(table, TypedTable):
        ids = id_texts(name, table)
        table.write(None if table.id_name else ids)
        return settings | {"inputs": [str(table.path)], "id_column": table.id_name or "id"}
    return settings | {"inputs": [str(table.path_as_given)], "id_column": spell_id(id)}


def write_topology(job: Job, shipped: Option, sources: Mapping[str, Json]) -> Path:
    """A shipped topology, with the sources in its spout."""
    names = [line.split()[0] for line in job.run("check", "--list").splitlines()]
    if shipped not in (None, *names):
        raise InputError(f"{shipped}: list the sources in that file, and run it with the command")
    # BaseLoader leaves every value as text, for the program to read.
    topology = yaml.load(job.run("check", "--yaml", spell(shipped or names[0])), yaml.BaseLoader)
    topology["spouts"][0]["sources"] = dict(sources)
    path = job.folder / "topology.yaml"
    path.write_text(yaml.safe_dump(topology, sort_keys=False), "utf-8")
    return path


def clustered(name: str, table: TypedTable, clusters: pa.Table) -> Any:
    ids = pc.binary_join_element_wise(pa.scalar(name, TEXT), id_texts(name, table), pa.scalar(":", TEXT))
    rows = clusters.take(pc.index_in(ids, clusters["id"].cast(TEXT)))
    return with_clusters(table.frame, rows["cluster_id"], rows["cluster_size"])


def dedupe_several(
    job: Job, given: object, id: object, sheet: object, options: Mapping[str, Option]
) -> Results[Any]:
    tables = by_name(given)
    names = list(tables)
    ids, sheets = for_each(names, "id", id), for_each(names, "sheet", sheet)
    shared = {key: value for key, value in options.items() if key not in READING_OPTIONS}
    opened, sources = {}, {}
    for name, table in tables.items():
        reading = reading_of(name, table, names, options)
        choice = sheets[name] if is_sheet(table) or isinstance(sheet, Mapping | list | tuple) else None
        opened[name] = open_input(job, name, table, shared | reading, ids[name], choice)
        sources[name] = describe_source(name, opened[name], ids[name], reading)

    report = run(
        job, *job.flags(shared | {"topology": write_topology(job, options.get("topology"), sources)})
    )
    typed = {name: table for name, table in opened.items() if isinstance(table, TypedTable)}
    frames = [table.frame for name, table in typed.items() if not isinstance(tables[name], str | os.PathLike)]
    clusters = result(job, "records", "id", *CLUSTER_COLUMNS)
    return replace(
        all_results(job, report, frames[0] if frames else empty_frame("arrow")),
        tables={name: clustered(name, table, clusters) for name, table in typed.items()},
    )
