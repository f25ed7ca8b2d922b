"""Column names, matched as the program matches them."""

from collections.abc import Sequence

USUAL_ID_NAMES = ("id", "rec_id", "record_id", "unique_id")


def tidy(label: object) -> str:
    return " ".join(str(label).encode(errors="replace").decode().split())


def bare(name: str) -> str:
    return "".join(filter(str.isalnum, name.lower()))


def find_name(names: list[str], wanted: Sequence[str]) -> str | None:
    """The column with the first of the wanted names that any has, whatever its case and punctuation."""
    return next(
        (
            name
            for usual in wanted
            for name in sorted(names, key=usual.__ne__)
            if bare(name) == bare(usual) != "" or name == usual
        ),
        None,
    )
