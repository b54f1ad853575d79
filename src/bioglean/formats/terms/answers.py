"""The columns that `map` adds to a table."""

import re
from collections.abc import Iterable, Sequence
from itertools import chain, count

from bioglean.document import Link, MappedTerm
from bioglean.formats.tables.columns import heading_key
from bioglean.formats.tables.views import SEVERAL, Cell

COLUMNS: dict[str, type] = {
    "code": str,
    "name": str,
    "score": float,
    "method": str,
    "review": bool,
    "reason": str,
    "other_codes": str,
    "candidates": str,
}
ALTERNATIVES = "|"
"""Stands between the other codes of one answer."""

_RENAMED = re.compile(r"mapped(\D+)\d*")


def answer_cells(mapped: MappedTerm) -> list[Cell]:
    links = mapped.links
    return [
        _joined(link.id for link in links),
        _joined(link.name or "" for link in links),
        None if mapped.score is None else round(mapped.score, 4),
        _joined(link.method or "" for link in links),
        mapped.review,
        mapped.reason,
        _joined(ALTERNATIVES.join(link.other_ids) for link in links),
        _joined(map(described, mapped.candidates)),
    ]


def described(link: Link) -> str:
    score = None if link.score is None else f"({link.score:.2f})"
    return " ".join(filter(None, [link.id, link.name, score]))


def answer_headings(own: Sequence[str], *, with_candidates: bool) -> list[str]:
    """Name the added columns. Where the user has a `name`, ours is `mapped_name`."""
    taken = {*map(heading_key, own)}

    def free(name: str) -> str:
        names = chain([name, f"mapped_{name}"], (f"mapped_{name}_{n}" for n in count(2)))
        return next(each for each in names if heading_key(each) not in taken)

    return [free(name) for name in COLUMNS if with_candidates or name != "candidates"]


def answer_places(headings: Sequence[str]) -> dict[str, int]:
    """Find the columns that `map` last added to a table, if it did, whatever was moved since."""
    places = {}
    keys = {heading_key(name): name for name in COLUMNS}
    by_age = sorted(enumerate(map(heading_key, headings)), key=lambda each: len(each[1]))
    for place, key in by_age:
        renamed = _RENAMED.fullmatch(key)
        if name := keys.get(renamed[1] if renamed else key):
            places[name] = place
    return places if places.keys() >= {"code", "score", "review"} else {}


def _joined(values: Iterable[str]) -> str | None:
    values = list(values)
    return SEVERAL.join(values) if any(values) else None
