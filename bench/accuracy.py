"""Precision, recall and F1 on a folder of labelled files, as docs/evidence/accuracy.md describes them."""

import csv
import io
import lzma
import random
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

import measure
from data import clusters_of, pair_scores, pairs_across
from measure import Failure
from parts import Run, Setup, Sides
from results import DOPPEL, Case

SUFFIXES = (".csv", ".csv.xz")
# Ids often follow the order of the entities, so they go with the labels.
HIDDEN_COLUMNS = ("id", "cluster", "table")
SHUFFLE_SEED = 1


@dataclass(frozen=True)
class Labelled:
    """A shuffled file. Each list has an item for each row."""

    columns: list[str]
    values: list[list[str]]
    entities: list[str]
    tables: list[str] | None


def files_in(folder: Path) -> dict[str, Path]:
    files: dict[str, Path] = {}
    for path in sorted(folder.iterdir()):
        for name in (path.name.removesuffix(suffix) for suffix in SUFFIXES if path.name.endswith(suffix)):
            if files.setdefault(name, path) != path:
                raise Failure(f"{path} and {files[name]} would have one name in the table; remove one")
    if not files:
        raise Failure(f"{folder} has no *.csv or *.csv.xz files; see docs/evidence/accuracy.md")
    return files


def read_rows(path: Path) -> Iterator[list[str]]:
    """The header, and then the rows."""
    stream = lzma.open(path) if path.suffix == ".xz" else path.open("rb")
    with io.TextIOWrapper(stream, encoding="utf-8-sig", newline="") as file:
        reader, width = csv.reader(file), 0
        try:
            for row in filter(None, reader):
                if len(row) != (width := width or len(row)):
                    raise Failure(f"{path}:{reader.line_num}: {len(row)} cells, but the header has {width}")
                yield row
        except (UnicodeError, csv.Error, lzma.LZMAError, EOFError) as cause:
            raise Failure(f"{path}: cannot read it as CSV in UTF-8: {cause}") from None


def read(path: Path) -> Labelled:
    header, *rows = list(read_rows(path)) or [[]]
    if "cluster" not in header:
        raise Failure(f'{path}: no column is named "cluster"; it must say which rows are one entity')
    random.Random(SHUFFLE_SEED).shuffle(rows)
    entities = [row[header.index("cluster")] for row in rows]
    tables = [row[header.index("table")] for row in rows] if "table" in header else None
    if "" in entities:
        raise Failure(f'{path}: a row has no "cluster"; give a row without duplicates a label of its own')
    if tables and len(set(tables)) != 2:
        raise Failure(f'{path}: "table" must have two different values, and has {len(set(tables))}')
    if not pairs_across(entities, tables):
        raise Failure(f"{path}: its labels make no pair, so there is no recall to measure")
    shown = [place for place, name in enumerate(header) if name not in HIDDEN_COLUMNS]
    return Labelled([header[place] for place in shown], [[row[place] for place in shown] for row in rows],
                    entities, tables)


def cases(folder: Path) -> list[Case]:
    """It reads every file, so that a bad one fails before any is run."""
    return [Case("accuracy", name, len(read(path).entities)) for name, path in files_in(folder).items()]


def write_input(path: Path, labelled: Labelled, places: Iterable[int]) -> Path:
    with path.open("w", encoding="utf-8", newline="") as file:
        writer = csv.writer(file)
        writer.writerow(["id", *labelled.columns])
        writer.writerows([place + 1, *labelled.values[place]] for place in places)
    return path


def write_inputs(folder: Path, labelled: Labelled) -> list[Path | str]:
    """The arguments that give `doppel run` the rows without their labels."""
    if not labelled.tables:
        return [write_input(folder / "input.csv", labelled, range(len(labelled.values)))]
    files = [write_input(folder / f"table-{number}.csv", labelled,
                         (place for place, own in enumerate(labelled.tables) if own == table))
             for number, table in enumerate(sorted(set(labelled.tables)), 1)]
    return [*files, "--link", "--one-to-one"]


def accuracy(setup: Setup, case: Case, _with_peer: bool) -> Run:
    assert setup.labelled
    labelled = read(files_in(setup.labelled)[case.setting])

    def run(folder: Path) -> Sides:
        measure.run([setup.doppel, "run", *write_inputs(folder, labelled), "--out", folder])
        found = clusters_of(folder / "clusters.csv", case.records)
        scores = pair_scores(labelled.entities, found, labelled.tables)
        yield DOPPEL, scores | {"tables": 2 if labelled.tables else 1}
    return run
