"""What the functions return. Each table is of the kind that was passed in, or Arrow's for a path."""

import html
import json
import os
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Generic

from .errors import InputError
from .frames import Table

Json = dict[str, Any]


def path_of(given: object, what: str) -> Path:
    """No shell stands between the caller and the program, so "~" is expanded here, as pandas does."""
    if not isinstance(given, str | os.PathLike):
        raise InputError(f"{what} is given by its path, not by {type(given).__name__}")
    return Path(os.path.expanduser(given))


@dataclass(frozen=True)
class Report:
    """report.json and report.html. A notebook displays the page."""

    json: Json = field(repr=False)
    html: str = field(repr=False)

    def _repr_html_(self) -> str:
        # In a frame, so that the page's style and the notebook's leave each other alone.
        return (
            f'<iframe sandbox title="doppel report" style="width:100%;height:48em;border:0" '
            f'srcdoc="{html.escape(self.html)}"></iframe>'
        )


@dataclass(frozen=True)
class Model:
    """Match weights, for the option `model`. They hold no record's values."""

    text: str = field(repr=False)
    """What `doppel train` writes."""

    @property
    def json(self) -> Json:
        return dict(json.loads(self.text))

    def save(self, path: str | os.PathLike[str]) -> None:
        """The option `model` takes that path too, and so does the command's --model."""
        path_of(path, "a model's file").write_text(self.text, encoding="utf-8")


@dataclass(frozen=True, eq=False)
class Run(Generic[Table]):
    rejects: Table = field(repr=False)
    report: Report = field(repr=False)

    def _repr_html_(self) -> str:
        return self.report._repr_html_()


@dataclass(frozen=True, eq=False)
class Deduplication(Run[Table]):
    records: Table
    """Every row, with `cluster_id` and `cluster_size`."""
    merged: Table = field(repr=False)
    """A merged record for each cluster."""
    pairs: Table = field(repr=False)
    """`id_a`, `id_b` and `score`."""
    related: Table | None = field(repr=False, default=None)
    """With the option `related`: `cluster_a`, `cluster_b`, `relation` and `score`."""


@dataclass(frozen=True, eq=False)
class Results(Deduplication[Table]):
    """The result files of a state, or of several tables. The records' cells are text."""

    changes: Table | None = field(repr=False, default=None)
    """After a change to a state: `cluster_id`, `change` and `into`."""
    matches: Table | None = field(repr=False, default=None)
    """With a reference list: `id`, `reference_id` and `score`."""
    near_misses: Table | None = field(repr=False, default=None)
    """With the option `near_misses`: `id`, `reference_id`, `score` and `reason`."""
    tables: dict[str, Any] = field(repr=False, default_factory=dict)
    """Those of several tables that were not CSV or JSON Lines, each as it came, with its clusters."""


@dataclass(frozen=True, eq=False)
class Linkage(Run[Table]):
    matches: Table
    """`id`, `reference_id` and `score` for each row; the last two are missing where it has no match."""
    near_misses: Table | None = field(repr=False, default=None)
    """With the option `near_misses`: `id`, `reference_id`, `score` and `reason`."""


@dataclass(frozen=True, eq=False)
class Profile(Generic[Table]):
    entity: str
    columns: Table
    """Each column's `name`, `role`, and `filled`, `filler_share` and `distinct` values."""
    json: Json = field(repr=False)


@dataclass(frozen=True, eq=False)
class Explanation(Generic[Table]):
    probability: float
    same_cluster: bool
    facts: Table
    """For each fact its `name`, `value_a`, `value_b`, `agreement`, `bits` and `rival_bits`."""
    json: Json = field(repr=False)


@dataclass(frozen=True)
class Quality:
    """A share with nothing to divide by is None."""

    precision: float | None
    recall: float | None
    f1: float | None
    claimed_pairs: int
    correct_pairs: int
    true_pairs: int
