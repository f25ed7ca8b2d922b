"""The inputs, made once and kept, and the score of a clustering against their truth."""

import csv
import random
import re
import string
import subprocess
from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain
from pathlib import Path

from measure import Failure, Figures

HEAVY_CHANGES = ["--duplicates-per-record", "9", "--changes-per-field", "3", "--changes-per-record", "10"]
WORD = re.compile("[a-z0-9]+")
Q = 3


def rows(path: Path) -> Iterator[list[str]]:
    with path.open(newline="") as file:
        yield from csv.reader(file, skipinitialspace=True)


def body(path: Path) -> Iterator[list[str]]:
    table = rows(path)
    next(table)
    return table


def cell_words(cell: str) -> list[str]:
    return [] if cell == "null" else WORD.findall(cell)  # the one mark of a missing value that typos make


def cell_qgrams(cell: str) -> list[str]:
    words = cell_words(cell)
    text = "_".join(["", *words, ""]) if words else ""
    return [text[start:start + Q] for start in range(len(text) - Q + 1)]


TERMS: dict[str, Callable[[str], list[str]]] = {"words": cell_words, "qgrams": cell_qgrams}


def cached(path: Path, lines: Iterable[str]) -> Path:
    if not path.exists():
        partial = path.with_suffix(".partial")
        with partial.open("w") as file:
            file.writelines(f"{line}\n" for line in lines)
        partial.rename(path)
    return path


@dataclass(frozen=True)
class Data:
    doppel: Path
    folder: Path

    def people(self, records: int, heavy: bool = False) -> Path:
        """Febrl's format, a tenth of it duplicates."""
        path = self.folder / f"{'heavy' if heavy else 'light'}-{records}.csv"
        if not path.exists():
            self.folder.mkdir(parents=True, exist_ok=True)
            duplicates = records // 10
            subprocess.run([self.doppel, "generate", "--originals", str(records - duplicates), "--duplicates",
                            str(duplicates), *(HEAVY_CHANGES if heavy else []), "--out", path], check=True)
        return path

    def term_sets(self, records: int, terms: str) -> Path:
        """A line for each record: the distinct terms that doppel finds in it, the id left out."""
        split, people = TERMS[terms], self.people(records)
        return cached(people.with_suffix(f".{terms}"),
                      (" ".join(dict.fromkeys(term for cell in row[1:] for term in split(cell)))
                       for row in body(people)))

    def qgram_table(self, records: int) -> Path:
        """For `doppel join`, which knows only words: each q-gram is spelt as one, in hexadecimal."""
        path = self.term_sets(records, "qgrams")
        with path.open("rb") as term_sets:
            lines = (" ".join(term.hex() for term in line.split()) for line in term_sets)
            return cached(path.with_suffix(".qgrams.csv"), chain(["terms"], lines))

    def unlabelled(self, records: int) -> Path:
        """The heavy file without the two columns that give the truth away: the id and the blocking number."""
        people = self.people(records, heavy=True)
        return cached(people.with_suffix(".unlabelled.csv"),
                      (",".join([str(number or "id"), *row[1:-1]])
                       for number, row in enumerate(rows(people))))

    def cluster_f1(self, records: int, clusters: Path) -> float:
        """F1 over the pairs that share a cluster, from the rows "id,cluster" made of the unlabelled file."""
        people = [row[0].split("-")[1] for row in body(self.people(records, heavy=True))]
        return pair_scores(people, clusters_of(clusters, records))["f1"]

    def one_entity(self, entity_rows: int) -> Path:
        """Rows of one person, each with one typing error, shuffled among as many strangers."""
        path = self.folder / f"entity-{entity_rows}.csv"
        if path.exists():
            return path
        self.folder.mkdir(parents=True, exist_ok=True)
        generated = subprocess.check_output(
            [self.doppel, "generate", "--originals", str(entity_rows + 1), "--duplicates", "0"], text=True)
        header, *people = (row[1:-1] for row in csv.reader(generated.splitlines(), skipinitialspace=True))
        person, dice = max(people, key=lambda row: sum(map(bool, row))), random.Random(1)
        people.remove(person)
        people += (mistyped(person, dice) for _ in range(entity_rows))
        dice.shuffle(people)
        return cached(path, (",".join([str(number or "id"), *row])
                             for number, row in enumerate([header, *people])))


def mistyped(row: list[str], dice: random.Random) -> list[str]:
    """A copy in which one character is replaced."""
    column = dice.choice([column for column, cell in enumerate(row) if cell])
    cell, place = row[column], dice.randrange(len(row[column]))
    typed = dice.choice(string.digits if cell[place].isdigit() else string.ascii_lowercase)
    return [*row[:column], cell[:place] + typed + cell[place + 1:], *row[column + 1:]]


def clusters_of(path: Path, records: int) -> list[str]:
    """The cluster of each record, from rows that begin "id,cluster" and whose ids count from 1."""
    cluster_of = {int(row[0]): row[1] for row in body(path)}
    if len(cluster_of) != records:
        raise Failure(f"{path.name} has {len(cluster_of):,} of the {records:,} records; were rows rejected?")
    return [cluster_of[number] for number in range(1, records + 1)]


def pairs_within(groups: Iterable[Hashable]) -> int:
    return sum(size * (size - 1) // 2 for size in Counter(groups).values())


def pairs_across(groups: Sequence[Hashable], tables: Sequence[str] | None) -> int:
    """The pairs of records that share a group. With tables, only the pairs from one to the other."""
    return pairs_within(groups) - (pairs_within(zip(groups, tables)) if tables else 0)


def pair_scores(entities: Sequence[str], clusters: Sequence[str],
                tables: Sequence[str] | None = None) -> Figures:
    real, claimed = pairs_across(entities, tables), pairs_across(clusters, tables)
    right = pairs_across(list(zip(entities, clusters)), tables)
    return {"precision": right / max(claimed, 1), "recall": right / real, "f1": 2 * right / (real + claimed)}
