"""The rows of CSV, TSV, workbooks and Parquet files."""

import csv
import io
from collections.abc import Iterator, Sequence
from itertools import islice

from bioglean.formats.source import MAX_RECORD_SIZE, Records, Source
from bioglean.formats.tables.columns import HEADER_ROWS, Header, NoTextColumnError, Row, documents

_SEPARATORS = ",\t;|"


def looks_like_table(head: str, wanted: Sequence[str]) -> bool:
    """Say whether a text with no telling ending starts with a header of several columns."""
    _, header = _separator(head.partition("\n")[0], wanted, _SEPARATORS)
    return bool(header.texts) and (bool(wanted) or header.likelihood[1] > 1)


def read_delimited(source: Source) -> Records:
    separators = "\t" + _SEPARATORS if source.ending == ".tsv" else _SEPARATORS
    separator, _ = _separator(source.head, source.options.columns, separators)
    rows = _delimited_rows(source, separator)
    yield from documents(rows, name=source.name, stem=source.stem, options=source.options)


def read_workbook(source: Source) -> Records:
    """Read each sheet that has a column of text, or the one that is named."""
    from python_calamine import CalamineError, CalamineWorkbook

    failures = []
    try:
        workbook = CalamineWorkbook.from_filelike(io.BytesIO(source.content()))
        names = _chosen_sheets(workbook.sheet_names, source)
        for name in names:
            place = f"{source.name}, sheet {name}"
            stem = source.stem if len(names) == 1 else f"{source.stem}-{name}"
            cells = workbook.get_sheet_by_name(name, load_merged_cells=False)
            rows = enumerate(cells.iter_rows() if cells.height else (), 1)
            try:
                placed = ((f"{place}, row {number}", row) for number, row in rows)
                yield from documents(placed, name=place, stem=stem, options=source.options)
            except NoTextColumnError as error:
                failures.append(error)
                source.repairs.add(
                    "sheets with no column of text, left out", name, bool(cells.height)
                )
    except CalamineError as error:
        raise source.bad_file(None, f"is not a workbook, or is damaged: {error}.") from None
    if failures and len(failures) == len(names):
        raise failures[0]


def read_parquet(source: Source) -> Records:
    import pyarrow
    import pyarrow.parquet

    def rows() -> Iterator[Row]:
        is_on_disk = source.path and source.path.is_file() and not source.is_compressed
        file = pyarrow.parquet.ParquetFile(
            source.path if is_on_disk else io.BytesIO(source.content())
        )
        yield source.name, file.schema_arrow.names
        for batch in file.iter_batches(1000, use_threads=False):
            columns = [column.to_pylist() for column in batch.columns]
            yield from ((source.name, row) for row in zip(*columns, strict=True))

    try:
        yield from documents(rows(), name=source.name, stem=source.stem, options=source.options)
    except (pyarrow.ArrowException, OSError) as error:
        raise source.bad_file(None, f"this Parquet file is damaged or cut off: {error}") from None


def _chosen_sheets(names: list[str], source: Source) -> list[str]:
    wanted = source.options.sheet
    chosen = [name for name in names if wanted is None or name.casefold() == wanted.casefold()]
    if not chosen:
        raise source.bad_file(None, f"has no sheet {wanted!r}. Its sheets are {', '.join(names)}.")
    return chosen


def _separator(head: str, wanted: Sequence[str], separators: str) -> tuple[str, Header]:
    """Return the separator under which one of the first lines is most like a header."""
    lines = islice(filter(str.strip, head.splitlines()), HEADER_ROWS)
    options = [
        (separator, Header(next(csv.reader([line], delimiter=separator)), wanted))
        for line in lines
        for separator in separators
    ]
    with_text = [each for each in options if each[1].texts]
    if with_text:
        return max(with_text, key=lambda each: each[1].likelihood)
    first_line = options[: len(separators)] or [(separators[0], Header([], ()))]
    return max(first_line, key=lambda each: each[1].likelihood)


def _delimited_rows(source: Source, separator: str) -> Iterator[Row]:
    csv.field_size_limit(max(csv.field_size_limit(), MAX_RECORD_SIZE))
    taken: list[tuple[int, str]] = []

    def lines() -> Iterator[str]:
        for numbered in source.lines(newline=""):
            taken.append(numbered)
            yield numbered[1]

    reader = csv.reader(
        lines(), delimiter=separator, strict=True, skipinitialspace=separator != "\t"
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
                yield from ((source.place(n), line.split("\t")) for n, line in taken)
            elif "end of data" in str(error):
                problem = "a quoted cell is never closed; the file may be cut off."
                raise source.bad_file(taken[0][0], problem) from None
            else:
                yield source.bad_record(taken[0][0], "a quoted cell has a stray quotation mark.")
                # The lines that it ran on into are rows of their own.
                for number, line in taken[1:]:
                    yield source.place(number), next(csv.reader([line], delimiter=separator))
