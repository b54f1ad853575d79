"""Telling what a column holds, by its heading or by its cells."""

import re
from collections import defaultdict
from collections.abc import Mapping

from bioglean.errors import UsageError
from bioglean.formats.tables.columns import Cells, as_text, heading_key

Column = str | int
"""A column as a user names it: by its heading, or by its number, from 1."""

CODE_HEADINGS = (
    r"codes? 编码 代码 (?:rx)?cui curie sctid icd\d*(?:cm|pcs)? .*codes? .*(?:编码|代码)"
)

_NUMBER = re.compile(r"-?\d{1,3}")
_DATE = re.compile(r"\d{4}-\d\d-\d\d|\d\d?/\d\d?/\d{4}")
_CODE = re.compile(r"[A-Za-z][\w.]*:[!-~]+|(?=.*\d)(?!.*[a-z]{4})[!-~†]+|[A-Za-z]+_\d+", re.ASCII)


class Headings:
    """The headings of one kind of table: for each role, patterns that are parted by spaces.

    Patterns match without case, spaces or punctuation. Earlier roles claim a column first, and
    earlier patterns are preferred. A column that the user has `chosen` replaces its role's.
    """

    def __init__(
        self, roles: Mapping[str, str], chosen: Mapping[str, Column | None] | None = None
    ) -> None:
        given = {role: str(each) for role, each in (chosen or {}).items() if each is not None}
        self.numbered = {role: int(each) for role, each in given.items() if _NUMBER.fullmatch(each)}
        self.named = {role: each for role, each in given.items() if role not in self.numbered}
        if any(number < 1 for number in self.numbered.values()):
            raise UsageError("Columns are numbered from 1.")
        patterns = [(role, re.escape(heading_key(name))) for role, name in self.named.items()]
        patterns += [
            ("other" if role in self.named else role, pattern)
            for role, listed in roles.items()
            for pattern in listed.split()
        ]
        self._roles = [role for role, _ in patterns]
        self._pattern = re.compile("|".join(f"({pattern})" for _, pattern in patterns))

    def places(self, cells: Cells) -> dict[str, list[int]]:
        """Return the columns of each role that a row names, best first."""
        matches = (self._pattern.fullmatch(heading_key(as_text(cell))) for cell in cells)
        ranked = sorted((m.lastindex or 0, place) for place, m in enumerate(matches) if m)
        places = defaultdict(list)
        for rank, place in ranked:
            places[self._roles[rank - 1]].append(place)
        return dict(places)

    def likelihood(self, cells: Cells) -> tuple[int, int]:
        """Count the user's headings in a row, and the roles that it names."""
        places = self.places(cells)
        return len(places.keys() & self.named), len(places)


def looks_like_code(text: str) -> bool:
    return bool(_CODE.fullmatch(text)) and not _DATE.match(text)
