"""Finding a table's header, and making a document of each row below it."""

import datetime
import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice
from typing import Any

from bioglean.document import Document
from bioglean.errors import InputError, RecordError
from bioglean.formats.citation import citation_meta
from bioglean.formats.layout import Part, join_parts
from bioglean.formats.source import ReadOptions, Records

Cells = Sequence[Any]
Row = tuple[str, Cells] | RecordError
"""A row's place, for messages, and its cells."""

HEADER_ROWS = 30

# Headings are compared without case, spaces or punctuation; earlier ones are preferred.
_HEADINGS = {
    "id": "pmid pubmedid id documentid docid articleid recordid noteid uid identifier 编号",
    "title": "title articletitle documenttitle primarytitle ti 标题 题名",
    "abstract": "abstract abstracttext abstractnote abstracts ab 摘要",
    "text": "text fulltext body content sentence 正文 文本",
    "date": "year publicationyear pubyear py 年份",
    "journal": "journal journalbook sourcetitle journaltitle publicationtitle 期刊",
    "doi": "doi",
    "pmcid": "pmcid",
}
_TEXT_ROLES = ("title", "abstract", "text")


class NoTextColumnError(InputError):
    """A table has no column that holds text."""


class Header:
    """The columns that a row names, if it is taken as the header."""

    def __init__(self, cells: Cells, wanted: Sequence[str]) -> None:
        self.names = [as_text(cell) for cell in cells]
        keys = [*map(heading_key, self.names)]
        self.roles = {
            role: [keys.index(heading) for heading in headings.split() if heading in keys]
            for role, headings in _HEADINGS.items()
        }
        self.texts = [(role, place) for role in _TEXT_ROLES for place in self.roles[role][:1]]
        if wanted:
            kinds = {place: role for role, place in self.texts}
            places = [keys.index(key) for key in map(heading_key, wanted) if key in keys]
            is_whole = len(places) == len(wanted)
            self.texts = [(kinds.get(place, "text"), place) for place in places if is_whole]

    @property
    def likelihood(self) -> tuple[bool, int, int]:
        return bool(self.texts), sum(map(bool, self.roles.values())), sum(map(bool, self.names))

    def document(self, cells: Cells, *, default_id: str) -> Document:
        used = {place for _, place in self.texts}

        def take(role: str) -> str:
            for place in self.roles[role]:
                if text := as_text(cells[place]):
                    used.add(place)
                    return text
            return ""

        parts = (Part(kind, as_text(cells[place])) for kind, place in self.texts)
        document = join_parts(take("id") or default_id, parts)
        citation = ("title", "date", "journal", "doi", "pmcid")
        title, date, journal, doi, pmcid = map(take, citation)
        document.meta = citation_meta(title=title, date=date, journal=journal, doi=doi, pmcid=pmcid)
        for place, cell in enumerate(cells):
            if place not in used and (text := as_text(cell)):
                name = self.names[place] or f"column {place + 1}"
                document.meta[name if name not in document.meta else f"{name} {place + 1}"] = text
        return document


def documents(rows: Iterable[Row], *, name: str, stem: str, options: ReadOptions) -> Records:
    """Yield a document for each row that is not empty. What stands above the header is skipped."""
    filled = (row for row in rows if isinstance(row, RecordError) or any(map(as_text, row[1])))
    header, below = _find_header(filled, name, options)
    width = len(header.names)
    for number, row in enumerate(below, 1):
        if isinstance(row, RecordError):
            yield row
        elif not header.texts:
            yield Document(id=f"{stem}-{number}", text="\t".join(map(as_text, row[1])))
        elif any(map(as_text, row[1][width:])):
            yield too_wide(*row, width)
        else:
            cells = [*row[1][:width], *[None] * (width - len(row[1]))]
            yield header.document(cells, default_id=f"{stem}-{number}")


def too_wide(place: str, cells: Cells, width: int) -> RecordError:
    return RecordError(
        f"{place}: has {len(cells)} cells under {width} headings. "
        "A cell that holds the separator needs quotes."
    )


def as_text(cell: Any) -> str:
    """Spell a cell as its sheet shows it: a spreadsheet keeps the id 123 as 123.0."""
    if isinstance(cell, str):
        return cell.strip().replace("\r\n", "\n")
    if isinstance(cell, float) and cell.is_integer():
        return str(int(cell))
    if isinstance(cell, datetime.date):
        return cell.isoformat()
    if isinstance(cell, list):
        return " ".join(map(as_text, cell))
    return "" if cell is None or cell != cell else str(cell)


def _find_header(
    rows: Iterator[Row], name: str, options: ReadOptions
) -> tuple[Header, Iterator[Row]]:
    wanted = options.columns
    top = list(islice(rows, HEADER_ROWS))
    headers = [Header([] if isinstance(row, RecordError) else row[1], wanted) for row in top]
    best = max(range(len(top)), key=lambda row: headers[row].likelihood[:2], default=None)
    if best is None or not headers[best].texts:
        if options.term_lists and not wanted:
            return Header([], ()), chain(top, rows)
        widest = max(headers, key=lambda each: each.likelihood[2], default=Header([], ()))
        found = ", ".join(repr(each[:30]) for each in widest.names if each) or "none"
        missing = " and ".join(map(repr, wanted)) or "title, abstract or text"
        raise NoTextColumnError(
            f"{name}: has no column named {missing}. Its headings are {found}. "
            "Name the column to read with --column."
        )
    return headers[best], chain(top[best + 1 :], rows)


def heading_key(heading: str) -> str:
    return re.sub(r"[\W_]", "", heading.casefold()) or heading
