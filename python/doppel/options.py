"""Keyword arguments as the program's flags. doppel itself checks their names and values."""

import os
from collections.abc import Iterable, Iterator, Mapping
from typing import Any, TypeAlias, TypeGuard

from .errors import InputError
from .frames import is_table
from .results import Model

Scalar: TypeAlias = str | int | float | os.PathLike[str]
Option: TypeAlias = Scalar | Iterable[Scalar] | Mapping[str, "Option"] | Model | None

# How this package writes a table, as the program's options.
DIALECT = {"format": "csv", "encoding": "utf-8", "separator": ",", "quoting": "double", "header_line": "1"}
# With these the results would not be written where and how this package reads them.
UNAVAILABLE = ("state", "redis", "follow", "events", "out", "only_changed", "log_format", "help", "version")
# With these the ids or the rows of the results would not be the caller's.
ONLY_FOR_STATES = ("prefix_ids", "reference", "source", "full", "max_deletes", "stable_ids")
PATH_OPTIONS = ("model", "reference", "topology", "words")


def is_given(value: Option) -> bool:
    return value is not None and value is not False


def is_list(value: object) -> TypeGuard[Iterable[Any]]:
    """Any collection, but not a text, or a NumPy array that is one number."""
    is_one = isinstance(value, str | bytes) or getattr(value, "ndim", 1) == 0
    return isinstance(value, Iterable) and not is_one


def spell(value: Option) -> str:
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, Mapping):
        return ",".join(f"{spell_item(key, ',=')}={spell_item(item)}" for key, item in value.items())
    if isinstance(value, str | bytes | os.PathLike):
        return os.fsdecode(value)
    if is_list(value):
        return ",".join(map(spell_item, value))
    return str(value)


def spell_item(item: Option, ends: str = ",") -> str:
    """Double quotes keep the program from ending an item at one of `ends`."""
    text = spell(item)
    return '"' + text.replace('"', '""') + '"' if any(end in text for end in ends) else text


def names_in(value: Option) -> list[str]:
    """The items of a list, or of a text such as "id,name"."""
    return [spell(item) for item in value] if is_list(value) else spell(value).split(",")


def spell_flag(name: str, value: Option) -> str:
    if is_table(value) or (name == "model" and isinstance(value, Mapping)):
        raise InputError(f"{name}= takes no {type(value).__name__}; give a name, or the path of a file")
    if isinstance(value, Mapping) and any(map(is_list, value.values())):
        raise InputError(f"{name}= takes one value for each name, and not a list")
    return os.path.expanduser(spell(value)) if name in PATH_OPTIONS else spell(value)


def flags(options: Mapping[str, Option], has_state: bool = False) -> Iterator[str]:
    for name, value in options.items():
        flag = "--" + name.replace("_", "-")
        if not is_given(value):
            continue
        if name in UNAVAILABLE or (name in ONLY_FOR_STATES and not has_state):
            way_out = "the command" if has_state else "doppel.State, or the command"
            raise InputError(f"{flag} does not apply to this call; use {way_out}")
        if name == "set" and isinstance(value, Mapping):
            yield from (f"--set={key}={spell(item)}" for key, item in value.items())
        elif name == "set" and isinstance(value, list | tuple):
            yield from (f"--set={spell(item)}" for item in value)
        else:
            yield f"{flag}={spell_flag(name, value)}"
