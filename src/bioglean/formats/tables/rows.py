"""The rows of CSV, TSV, workbooks and Parquet files."""

import csv
import io
from collections.abc import Iterator
from typing import Any, NamedTuple

from bioglean.formats.source import MAX_RECORD_SIZE, Source
from bioglean.formats.tables.columns import Row

SEPARATORS = ",\t;|"


class Sheet(NamedTuple):
    name: str
    place: str
    is_empty: bool
    rows: Iterator[Row]


def delimited_rows(source: Source, separator: str, *, is_padded: bool = True) -> Iterator[Row]:
    """Where `is_padded`, spaces after a separator are not part of the cell."""
    csv.field_size_limit(max(csv.field_size_limit(), MAX_RECORD_SIZE))
    taken: list[tuple[int, str]] = []

    def lines() -> Iterator[str]:
        for numbered in source.lines(newline=""):
            taken.append(numbered)
            yield numbered[1]

    reader = csv.reader(
        lines(), delimiter=separator, strict=True, skipinitialspace=is_padded and separator != "\t"
    )
    while True:
        taken.clear()
        try:
            cells = next(reader, None)
            if cells is None:
                return
            yield source.place(taken[0][0]), cells
        except csv.Error as error:
            if separator == "\t":
                # Most TSV has no quoting, and a quotation mark that opens a cell is only text.
                yield from ((source.place(n), line.rstrip("\r\n").split("\t")) for n, line in taken)
            elif "end of data" in str(error):
                problem = "a quoted cell is never closed; the file may be cut off."
                raise source.bad_file(taken[0][0], problem) from None
            else:
                yield source.bad_record(taken[0][0], "a quoted cell has a stray quotation mark.")
                # The lines that it ran on into are rows of their own.
                for number, line in taken[1:]:
                    yield source.place(number), next(csv.reader([line], delimiter=separator))


def sheets(source: Source, *, with_errors: bool = False) -> Iterator[Sheet]:
    """Yield each sheet, or the one that is named. A cell such as `#N/A` is empty by default."""
    from python_calamine import CalamineError, CalamineWorkbook

    try:
        workbook = CalamineWorkbook.from_filelike(io.BytesIO(source.content()))
        for name in _chosen_sheets(workbook.sheet_names, source):
            place = f"{source.name}, sheet {name}"
            cells = workbook.get_sheet_by_name(name, load_merged_cells=False)
            yield Sheet(name, place, not cells.height, _sheet_rows(cells, place, with_errors))
    except CalamineError as error:
        raise source.bad_file(None, f"is not a workbook, or is damaged: {error}.") from None


def parquet_rows(source: Source) -> Iterator[Row]:
    """Yield the names of the columns, and then the rows."""
    import pyarrow
    import pyarrow.parquet

    is_on_disk = source.path and source.path.is_file() and not source.is_compressed
    try:
        file = pyarrow.parquet.ParquetFile(
            source.path if is_on_disk else io.BytesIO(source.content())
        )
        yield source.name, file.schema_arrow.names
        for batch in file.iter_batches(1000, use_threads=False):
            columns = [column.to_pylist() for column in batch.columns]
            yield from ((source.name, row) for row in zip(*columns, strict=True))
    except (pyarrow.ArrowException, OSError) as error:
        raise source.bad_file(None, f"this Parquet file is damaged or cut off: {error}") from None


def _chosen_sheets(names: list[str], source: Source) -> list[str]:
    wanted = source.options.sheet
    chosen = [name for name in names if wanted is None or name.casefold() == wanted.casefold()]
    if not chosen:
        raise source.bad_file(None, f"has no sheet {wanted!r}. Its sheets are {', '.join(names)}.")
    return chosen


def _sheet_rows(sheet: Any, place: str, with_errors: bool) -> Iterator[Row]:
    if not sheet.height:
        return
    # Empty columns at the left are not returned, but they count when a user numbers a column.
    margin = [""] * sheet.start[1]
    for number, cells in enumerate(sheet.iter_rows(preserve_errors=with_errors), 1):
        yield f"{place}, row {number}", margin + [getattr(cell, "value", cell) for cell in cells]
