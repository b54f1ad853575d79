"""Code lists in CSV, TSV, workbooks and Parquet, and plain lists of names."""

import logging
import re
from itertools import chain

from bioglean.concepts.terminologies.entries import Entries, Obsolete
from bioglean.concepts.terminology import Concept
from bioglean.formats.source import Source
from bioglean.formats.tables.columns import Cells, as_text
from bioglean.formats.tables.grid import Grid, open_grid, text_in
from bioglean.formats.tables.headings import CODE_HEADINGS, Headings, looks_like_code

log = logging.getLogger("bioglean")

_HEADINGS = Headings(
    {
        "parents": "parents? parent(?:id|code)s? isa (?:父|上)[级类]?(?:编码|代码|id)?",
        "alternative ids": "alt.*(?:id|code)s? (?:旧|原|曾用)(?:编码|代码)",
        "replaced by": "replacedby 替代(?:编码|代码)",
        "obsolete": "(?:is)?(?:obsolete|deprecated|retired) (?:是否)?(?:废止|停用|作废)",
        "synonyms": r"(?:exact)?synonyms?\d* alias(?:es|s)?\d* (?:alt|alternative|other)names? "
        r"abbreviations? (?:同义词|别名|别称|俗称|简称|缩写|原始词)\d*",
        "type": "(?:entity|concept)?type 类型",
        "code": f"{CODE_HEADINGS} identifier "
        "(?:concept|term|class|disease|chemical|drug|gene)?id 编号",
        "name": "(?:preferred|standard|canonical)(?:name|term|label)? 标准(?:词|名|名称|术语) "
        "names? 名称 (?:concept|term|disease|diagnosis|procedure|drug)name label terms? 术语 "
        "(?:疾病|诊断|手术|操作|手术操作|药品|中文)名称? display title "
        "(?:long|short)?desc(?:ription)? (?!parent).*name (?![父上]).*名称",
    }
)
_SINGLE = ("code", "name", "type", "obsolete")
_TRUE = frozenset(["true", "yes", "y", "1", "x", "是"])
_SEPARATOR = re.compile(r"\||##|\n")
_SEMICOLON = re.compile(r"[;；](?![^(]*\))")  # but not that of t(9;22)
_MOST = 2 / 3

Places = dict[str, list[int]]


def read_table(source: Source) -> Entries:
    grid = open_grid(source, _HEADINGS)
    if grid.is_empty:
        return
    places, dropped = _layout(grid), source.repairs
    code_at, name_at, type_at, obsolete_at = (places.get(role, [None])[0] for role in _SINGLE)

    def listed(cells: Cells, role: str) -> list[str]:
        filled = (cells[place] for place in places.get(role, ()) if text_in(cells, place))
        return [each for cell in filled for each in _values(cell)]

    # With no header, a row may have more synonyms than any of the first rows has.
    beyond = None if grid.has_header else max(grid.sample()) + 1
    for place, cells in grid.records(dropped):
        name, synonyms = text_in(cells, name_at), listed(cells, "synonyms")
        if beyond and len(cells) > beyond:
            synonyms += (text_in(cells, each) for each in range(beyond, len(cells)))
        name = name or next(iter(synonyms), "")
        code = name if code_at is None else text_in(cells, code_at)
        if code and text_in(cells, obsolete_at).lower() in _TRUE:
            dropped.add("obsolete terms, left out", code)
            yield Obsolete(code, listed(cells, "replaced by"))
        elif not (code and name):
            dropped.add("rows with no code or no name, left out", place)
        else:
            if code_at is not None and isinstance(cells[code_at], float) and "." in code:
                dropped.add("codes stored as numbers, which may have lost zeros", place)
            parents, alternatives = listed(cells, "parents"), listed(cells, "alternative ids")
            yield Concept(code, name, text_in(cells, type_at), synonyms, parents, alternatives)


def _values(cell: object) -> list[str]:
    """A name may hold a semicolon, so it parts values only where nothing else does."""
    if isinstance(cell, list):
        return [*map(as_text, cell)]
    parts = _SEPARATOR.split(text := as_text(cell))
    return [part.strip() for part in (parts if len(parts) > 1 else _SEMICOLON.split(text))]


def _layout(grid: Grid) -> Places:
    """Give the columns their roles, by their headings and then by their cells, and say which."""
    grid.skip_title()
    if not grid.has_header and (codes := _code_columns(grid)):
        first = text_in(grid.first_row(), codes[0])
        if first and not looks_like_code(first) and len(grid.sample()) > 1:
            grid.assume_header()
    places = {role: own[:1] if role in _SINGLE else own for role, own in grid.places().items()}
    sample = grid.sample()
    free = [place for place in sample if place not in chain(*places.values())]
    codes = [place for place in _code_columns(grid) if place in free]
    if "code" not in places and codes and len(free) + ("name" in places) > 1:
        code = next((each for each in codes if not _counts_rows(sample[each])), codes[0])
        if code == min(sample) or not all(map(str.isdecimal, sample[code])):
            places["code"] = [code]
            free.remove(code)
        elif not grid.has_header:
            raise grid.problem(
                f"the numbers in {grid.label(code)} may be codes or counts.",
                "Give the columns headings: `name`, and `code` if there are codes.",
            )
    if "name" not in places and (texts := [each for each in free if each not in codes] or free):
        places["name"] = texts[:1]
    if not places.keys() & {"name", "synonyms"}:
        raise grid.problem("has no column of names.", "Put `name` over that column.")
    if not grid.has_header:
        places["synonyms"] = [each for each in free if each > places["name"][0]]
    _describe(grid, places)
    return places


def _code_columns(grid: Grid) -> list[int]:
    """The first cell is passed over where there are others, since it may be a heading."""
    below = {place: texts[1:] or texts for place, texts in grid.sample().items()}
    return [
        place
        for place, texts in below.items()
        if sum(map(looks_like_code, texts)) >= _MOST * len(texts)
    ]


def _counts_rows(texts: list[str]) -> bool:
    return any(texts == [*map(str, range(first, first + len(texts)))] for first in (0, 1))


def _describe(grid: Grid, places: Places) -> None:
    roles = {place: role for role, own in places.items() for place in own}
    parts = (f"{grid.label(place)}: {roles.get(place, 'not read')}" for place in grid.sample())
    log.info("%s: %s", grid.place, "; ".join(parts))
