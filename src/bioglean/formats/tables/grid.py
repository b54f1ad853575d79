"""A table of terms as people keep one: in any format, perhaps with a title, perhaps no header."""

import csv
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import chain, islice
from statistics import median_high

from bioglean.errors import InputError, RecordError
from bioglean.formats.detection import binary_format
from bioglean.formats.source import Source
from bioglean.formats.tables.columns import Cells, Row, as_text, too_wide
from bioglean.formats.tables.headings import Headings, looks_like_code
from bioglean.formats.tables.rows import SEPARATORS, delimited_rows, parquet_rows, sheets
from bioglean.runtime.tally import Tally

_SAMPLE_ROWS = 100
_HEADER_ROWS = 50
_NO_SEPARATOR = "\x1f"

Placed = tuple[str, Cells]


class Grid:
    """The rows of one table, which can be gone through once, and what its first rows show.

    `header` says whether it has one. By default it has if it names columns that `headings` knows.
    """

    def __init__(
        self, place: str, rows: Iterable[Row], headings: Headings, header: bool | None
    ) -> None:
        self.place = place
        self.headings = headings
        self.sheet: str | None = None
        self._rest = map(_unless_bad, rows)
        self._top: list[Placed] = []
        self._filled: dict[int, int] = {}
        for row in self._rest:
            if count := sum(bool(as_text(cell)) for cell in row[1]):
                self._filled[len(self._top)] = count
            self._top.append(row)
            if len(self._filled) == _SAMPLE_ROWS:
                break
        self._usual = median_high(self._filled.values() or [0])
        self.has_header = False
        self._start = 0
        known = None if header is False else self._known_header()
        if known is not None:
            self._head_at(known)
        elif header:
            self.assume_header()

    @property
    def title(self) -> list[Placed]:
        """The rows above the table."""
        return self._top[: self._start - self.has_header]

    @property
    def header(self) -> Cells:
        return self._top[self._start - 1][1] if self.has_header else []

    @property
    def names(self) -> list[str]:
        return [*map(as_text, self.header)]

    @property
    def is_empty(self) -> bool:
        return not self._filled

    def sample(self) -> dict[int, list[str]]:
        """Return the first filled cells of each column that has any, below the header."""
        columns: dict[int, list[str]] = {}
        for _, cells in self._top[self._start :]:
            for place, text in enumerate(map(as_text, cells)):
                if text:
                    columns.setdefault(place, []).append(text)
        return dict(sorted(columns.items()))

    def places(self) -> dict[str, list[int]]:
        """Return the columns of each role, and insist on those that the user chose."""
        places = self.headings.places(self.header)
        for role, name in self.headings.named.items():
            if role not in places:
                raise self.problem(f"has no column named {name!r}.")
        width = max((len(cells) for _, cells in self._top), default=0)
        for role, number in self.headings.numbered.items():
            if number > width:
                raise self.problem(f"has no column {number}; its last is {width}.")
            places[role] = [number - 1]
        return places

    def label(self, place: int) -> str:
        name = text_in(self.header, place)
        return f"column {name!r}" if name else f"column {place + 1}"

    def problem(self, problem: str, remedy: str = "") -> InputError:
        """Return an error that shows what the columns are."""
        cells = self.header or (self._top[self._first_full()][1] if self._filled else [])
        found = ", ".join(repr(text[:30]) for text in map(as_text, cells) if text) or "none"
        return InputError(f"{self.place}: {problem} Its headings are {found}. {remedy}".strip())

    def first_row(self) -> list[str]:
        """Return the first row that is too wide for a title."""
        return [*map(as_text, self._top[self._first_full()][1])] if self._filled else []

    def assume_header(self) -> None:
        """Take the first row that is too wide for a title as the header, whatever it says."""
        if self._filled:
            self._head_at(self._first_full())

    def skip_title(self) -> None:
        """In a table with no header, pass over lone cells that stand above wider rows."""
        if not self.has_header:
            least = min(2, self._usual)
            self._start = next((row for row, count in self._filled.items() if count >= least), 0)

    def rows(self) -> Iterator[Placed]:
        """Yield every row below the header, as it is."""
        return chain(self._top[self._start :], self._rest)

    def records(self, dropped: Tally) -> Iterator[Placed]:
        """Yield the rows that hold data, and count those above them."""
        for _, cells in self.title:
            if (text := " ".join(map(as_text, cells)).strip()) and not text.startswith("#"):
                dropped.add("rows above the table, left out", repr(text[:40]))
        header, width = self.header, len(self.header)
        for place, cells in self.rows():
            if header and any(map(as_text, cells[width:])):
                raise too_wide(place, cells, width)
            # Tables that were pasted together repeat their header.
            if cells != header and any(map(as_text, cells)):
                yield place, cells

    def _head_at(self, row: int) -> None:
        self.has_header, self._start = True, row + 1

    def _first_full(self) -> int:
        least = max(min(2, self._usual), self._usual // 2 + 1)
        return next(row for row, count in self._filled.items() if count >= least)

    def _known_header(self) -> int | None:
        likelihoods = {
            row: (*self.headings.likelihood(self._top[row][1]), count >= min(2, self._usual))
            for row, count in islice(self._filled.items(), _HEADER_ROWS)
        }
        best = max(likelihoods, key=likelihoods.__getitem__, default=None)
        if best is None:
            return None
        chosen, roles, is_wide = likelihoods[best]
        if chosen or roles > 1:
            return best
        # One known word may be a term, so it must also stand where a header would.
        cells = self._top[best][1]
        is_first = best <= self._first_full() or (best < 5 and best - 1 not in self._filled)
        has_code = any(
            looks_like_code(as_text(cell)) and not self.headings.places([cell]) for cell in cells
        )
        return best if roles and is_wide and is_first and not has_code else None


def open_grid(source: Source, headings: Headings, *, header: bool | None = None) -> Grid:
    """Open a table or a plain list. Of several sheets, open the one that fits `headings` best."""
    format = binary_format(source)
    if format == "xlsx":
        return _best_sheet(source, headings, header)
    if format == "pdf":
        raise source.bad_file(None, "is a PDF file. Save its table as CSV or as a workbook first.")
    if source.options.sheet is not None:
        source.repairs.add("files with no sheets, read in spite of --sheet", source.name)
    if format == "parquet":
        return Grid(source.name, parquet_rows(source), headings, header=True)
    rows: Iterator[Row]
    if separator := _separator(source, headings):
        rows = delimited_rows(source, separator, is_padded=f'{separator} "' in source.head)
    else:
        rows = ((source.place(number), [line.rstrip("\n")]) for number, line in source.lines())
    return Grid(source.name, rows, headings, header)


def text_in(cells: Cells, place: int | None) -> str:
    """Return the text of a cell that a short row, or the whole table, may lack."""
    return as_text(cells[place]) if place is not None and place < len(cells) else ""


def _best_sheet(source: Source, headings: Headings, header: bool | None) -> Grid:
    grids = []
    for sheet in sheets(source, with_errors=True):
        grids.append(Grid(sheet.place, sheet.rows, headings, header))
        grids[-1].sheet = sheet.name
    best = max(grids, key=lambda g: (*headings.likelihood(g.header), min(len(g.sample()), 2)))
    for grid in grids:
        if grid is not best and not grid.is_empty:
            source.repairs.add("other sheets, not read without --sheet", str(grid.sheet))
    return best


def _separator(source: Source, headings: Headings) -> str | None:
    """Return the separator that shows a header or else splits most lines, if the file has one."""
    lines = list(islice(filter(str.strip, source.head.split("\n")), _SAMPLE_ROWS))
    is_list = "term" in headings.places(lines[:1])
    is_table = source.ending in (".csv", ".tsv") and not is_list
    # A list's terms hold commas and semicolons too, so without a header these need some sign.
    may_split = is_table or max(headings.numbered.values(), default=1) > 1

    def evidence(separator: str) -> tuple[tuple[int, int], bool, int, int]:
        rows = (next(csv.reader([line], delimiter=separator)) for line in lines)
        split = [cells for cells in rows if len(cells) > 1]
        likelihood = max(map(headings.likelihood, split[:_HEADER_ROWS]), default=(0, 0))
        is_common = 2 * len(split) > len(lines)
        is_tabbed = separator == "\t" and (is_common or source.ending != ".csv")
        if likelihood > (0, 1):
            return likelihood, is_tabbed, len(split), 0
        if not (split and (is_tabbed or (is_common and may_split))):
            return (0, 0), False, 0, 0
        return (0, 0), is_tabbed, len(split), max(Counter(map(len, split)).values())

    found = {separator: evidence(separator) for separator in SEPARATORS}
    best = max(found, key=found.__getitem__)
    return best if found[best][2] else _NO_SEPARATOR if source.ending == ".csv" else None


def _unless_bad(row: Row) -> Placed:
    if isinstance(row, RecordError):
        raise row
    return row
