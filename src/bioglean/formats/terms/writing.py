"""Writing a user's table back, with an answer beside each term."""

import datetime
import math
import re
from collections.abc import Callable, Iterable, Iterator
from decimal import Decimal
from functools import partial
from itertools import chain
from pathlib import Path
from typing import Any, BinaryIO

import msgspec

from bioglean.document import MappedTerm
from bioglean.errors import OutputError
from bioglean.formats.tables.columns import Cells, as_text
from bioglean.formats.tables.writers import SHEET_ROWS, delimited_writer, new_workbook
from bioglean.formats.terms.answers import COLUMNS, answer_cells, answer_headings
from bioglean.formats.terms.table import TermTable
from bioglean.formats.writing import noting_partial, open_output
from bioglean.runtime.tally import Tally

# `-5`, `+++` and `-ve` are a user's values and run nothing, so they stay as they are.
_FORMULA = re.compile(r"\s*(?:[=@].|[+-].*(?:\w\(|[|!]))", re.DOTALL)
_NOT_IN_SHEET_NAMES = re.compile(r"[\[\]:*?/\\']")
_TIME_FORMATS = {
    datetime.datetime: "yyyy-mm-dd hh:mm:ss",
    datetime.date: "yyyy-mm-dd",
    datetime.time: "hh:mm:ss",
    datetime.timedelta: "[h]:mm:ss",
}


class _Coded:
    """A table with its added columns."""

    def __init__(self, table: TermTable, answers: Iterable[MappedTerm], top: int) -> None:
        own = table.headings()
        self.table, self.answers, self.width = table, answers, len(own)
        self.headings = [*own, *answer_headings([*map(as_text, own)], with_candidates=top > 0)]
        self.changes = Tally()

    def rows(self) -> Iterator[Cells]:
        for mapped, cells in zip(self.answers, self.table.rows, strict=True):
            is_blank = not any(map(as_text, cells))
            added = [None] * len(COLUMNS) if is_blank else answer_cells(mapped)
            yield [*cells, *[None] * (self.width - len(cells)), *added][: len(self.headings)]

    def all_rows(self) -> Iterator[Cells]:
        return chain(self.table.title, [self.headings], self.rows())


def write_mapped(
    table: TermTable, answers: Iterable[MappedTerm], path: Path | None, *, format: str, top: int
) -> None:
    """If `answers` raises, the rows before that stay in `PATH.partial`."""
    coded = _Coded(table, answers, top)
    if format == "xlsx" and len(table.title) + len(table.rows) >= SHEET_ROWS:
        raise OutputError(f"{path}: a sheet holds only {SHEET_ROWS:,} rows. Write CSV or Parquet.")
    with noting_partial(path), open_output(path) as file:
        WRITERS[format](coded, file)
    coded.changes.report(str(path or "standard output"))


def unguarded(text: str) -> str:
    """Take off the `'` that kept a cell of CSV from being run as a formula."""
    return text[1:] if text.startswith("'") and _FORMULA.match(text, 1) else text


def _write_lines(coded: _Coded, file: BinaryIO) -> None:
    encoder = msgspec.json.Encoder()
    for mapped in coded.answers:
        file.write(encoder.encode(mapped) + b"\n")


def _write_delimited(coded: _Coded, file: BinaryIO, *, separator: str) -> None:
    def spelled(cell: Any) -> str:
        text = cell if isinstance(cell, str) else as_text(cell)
        if _FORMULA.match(text):
            coded.changes.add("cells given a ' so that they are not run as formulas", text[:40])
            return f"'{text}"
        return text

    with delimited_writer(file, separator) as writer:
        writer.writerows(map(spelled, cells) for cells in coded.all_rows())


def _write_workbook(coded: _Coded, file: BinaryIO) -> None:
    with new_workbook(file) as workbook:
        sheet = workbook.add_worksheet(_NOT_IN_SHEET_NAMES.sub("", coded.table.sheet or "")[:31])
        times = {
            kind: workbook.add_format({"num_format": pattern})
            for kind, pattern in _TIME_FORMATS.items()
        }
        bold, header = workbook.add_format({"bold": True}), len(coded.table.title)
        sheet.set_column(0, len(coded.headings) - 1, 20)
        sheet.freeze_panes(header + 1, 0)
        sheet.autofilter(header, 0, header + len(coded.table.rows), len(coded.headings) - 1)
        for line, cells in enumerate(coded.all_rows()):
            for place, cell in enumerate(cells):
                style = bold if line == header else times.get(type(cell))
                if type(cell) in times or _is_sheet_number(cell):
                    sheet.write(line, place, cell, style)
                    continue
                # `write` would take a text that starts with `=` as a formula.
                text = cell if isinstance(cell, str) else as_text(cell)
                if text and sheet.write_string(line, place, text, style):
                    coded.changes.add("cells cut to what a sheet holds", f"row {line + 1}")


def _is_sheet_number(cell: Any) -> bool:
    """A sheet keeps 15 digits of a whole number, and has no NaN."""
    if isinstance(cell, int):
        return abs(cell) < 10**15
    return isinstance(cell, float | Decimal) and math.isfinite(cell)


def _write_parquet(coded: _Coded, file: BinaryIO) -> None:
    import pyarrow
    import pyarrow.parquet

    def column(cells: list[Any], kind: type | None) -> Any:
        types = {str: "string", float: "float64", bool: "bool"}
        if not all(isinstance(cell, str | None) for cell in cells):
            cells = [None if cell == "" else cell for cell in cells]
        try:
            return pyarrow.array(cells, types[kind] if kind else None)
        except (pyarrow.ArrowException, OverflowError):
            coded.changes.add("columns of mixed types, written as text", as_text(cells[0]))
            return pyarrow.array([None if cell is None else as_text(cell) for cell in cells])

    for cells in coded.table.title:
        if text := " ".join(map(as_text, cells)).strip():
            coded.changes.add("rows above the header, which Parquet cannot hold", text[:40])
    names: list[str] = []
    for place, name in enumerate(map(as_text, coded.headings), 1):
        names.append(name if name and name not in names else f"{name or 'column'} {place}")
    kinds = [*[None] * coded.width, *COLUMNS.values()]
    rows: list[Cells] = []
    try:
        rows.extend(coded.rows())
    finally:
        columns = [column([row[n] for row in rows], kinds[n]) for n in range(len(names))]
        pyarrow.parquet.write_table(pyarrow.table(columns, names), file)


WRITERS: dict[str, Callable[[_Coded, BinaryIO], None]] = {
    "jsonl": _write_lines,
    "csv": partial(_write_delimited, separator=","),
    "tsv": partial(_write_delimited, separator="\t"),
    "xlsx": _write_workbook,
    "parquet": _write_parquet,
}
