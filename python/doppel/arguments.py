"""Ids and decisions, as a State and a Client both take them."""

from collections.abc import Iterable, Iterator, Mapping

import pyarrow as pa

from .errors import InputError
from .frames import is_table
from .options import is_list
from .text import cell_text

DECISION_COLUMNS = ("id_a", "id_b", "decision")


def id_text(id: object) -> str:
    if not (text := cell_text(id)):
        raise InputError("an id is empty; give each as the results show it")
    return text


def flat_ids(given: Iterable[object]) -> list[str]:
    """From ids, and lists or columns of them. Each comes once."""
    ids: list[object] = []
    for each in given:
        if is_table(each) or isinstance(each, Mapping):
            raise InputError(f"give ids, or a list or a column of them, not {type(each).__name__}")
        ids.extend(each if is_list(each) else [each])
    return list(dict.fromkeys(map(id_text, ids)))


def decision_row(decision: object) -> object:
    if not isinstance(decision, list | tuple):
        return decision
    if len(decision) != len(DECISION_COLUMNS):
        raise InputError(f"a decision has {len(decision)} parts; give (id_a, id_b, decision)")
    return dict(zip(DECISION_COLUMNS, decision))


def decision_table(decisions: object) -> object:
    """Triples become rows. A table stays as it is."""
    if not isinstance(decisions, list | tuple | set | Iterator):
        return decisions
    return list(map(decision_row, decisions)) or pa.table({name: [] for name in DECISION_COLUMNS})
