"""From paths to a stream of documents."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from os import PathLike
from pathlib import Path

from bioglean.document import Document
from bioglean.errors import InputError, RecordError, UsageError
from bioglean.formats import (
    brat,
    conll,
    jats,
    jsonl,
    medline,
    pdf,
    plain,
    pubmed,
    pubtator,
    semeval,
)
from bioglean.formats.bioc import as_json, as_xml
from bioglean.formats.checks import MAX_DOCUMENT_CHARACTERS
from bioglean.formats.detection import ENDINGS, detect
from bioglean.formats.source import (
    ReadOptions,
    Records,
    Source,
    ending_of,
    known_encoding,
    open_source,
)
from bioglean.formats.tables import readers as tables
from bioglean.runtime.progress import Advance, progress
from bioglean.runtime.tally import Tally

PathName = str | PathLike[str]
STANDARD_STREAM = "-"

READERS: dict[str, Callable[[Source], Records]] = {
    "bioc-json": as_json.read_bioc_json,
    "bioc-xml": as_xml.read_bioc_xml,
    "brat": brat.read_brat,
    "conll": conll.read_conll,
    "csv": tables.read_delimited,
    "jats": jats.read_jats,
    "json": jsonl.read_json,
    "jsonl": jsonl.read_jsonl,
    "lines": plain.read_lines,
    "medline": medline.read_medline,
    "parquet": tables.read_parquet,
    "pdf": pdf.read_pdf,
    "pubmed": pubmed.read_pubmed,
    "pubtator": pubtator.read_pubtator,
    "ris": medline.read_ris,
    "semeval": semeval.read_semeval,
    "text": plain.read_text,
    "tsv": tables.read_delimited,
    "xlsx": tables.read_workbook,
}


def read(
    paths: PathName | Iterable[PathName],
    *,
    format: str | None = None,
    encoding: str | None = None,
    column: str | Sequence[str] = (),
    sheet: str | None = None,
    term_lists: bool = False,
    on_bad_record: Callable[[RecordError], None] | None = None,
    show_progress: bool = False,
) -> Iterator[Document]:
    """Stream the documents of files, of folders, or of standard input as `-`.

    With `term_lists`, a table with no column of text, or a terminology, gives a document a row.
    A bad record raises `RecordError`, unless `on_bad_record` takes the error; it is then skipped.
    A file that cannot be read to its end raises `InputError`, but only after the other files.
    """
    format = format and format.lower()
    if format is not None and format not in READERS:
        raise UsageError(f"Cannot read {format!r}. The formats are {', '.join(READERS)}.")
    options = ReadOptions(
        known_encoding(encoding),
        (column,) if isinstance(column, str) else tuple(column),
        sheet,
        term_lists,
    )
    files = _one_of_each_pair([file for name in each_path(paths) for file in _files(name, format)])

    def documents() -> Iterator[Document]:
        broken: list[InputError] = []
        total = sum(file.stat().st_size for file in files if file) or None
        with progress("Reading", total, shown=show_progress) as advance:
            for file in files:
                for record in _records(file, format, options, advance, broken):
                    if isinstance(record, Document):
                        yield record
                    elif on_bad_record:
                        on_bad_record(record)
                    else:
                        raise record
        if broken:
            raise InputError("\n".join(map(str, broken)))

    return documents()


def each_path(paths: PathName | Iterable[PathName]) -> list[PathName]:
    return [paths] if isinstance(paths, str | PathLike) else list(paths)


def file_at(name: PathName) -> Path | None:
    """Return the path that a name stands for, or None for standard input or output."""
    return None if name == STANDARD_STREAM else Path(name)


@contextmanager
def open_reported(
    name: PathName, *, encoding: str | None, sheet: str | None = None
) -> Iterator[Source]:
    """Open a file that is read in one go, and report afterwards what was left out of it."""
    with open_source(file_at(name), ReadOptions(known_encoding(encoding), sheet=sheet)) as source:
        yield source
        source.repairs.report(source.name)


def _files(name: PathName, format: str | None) -> Sequence[Path | None]:
    """List what a name stands for, with None for standard input."""
    if name == STANDARD_STREAM:
        return [None]
    path = Path(name)
    if not path.exists():
        raise InputError(f"{path}: there is no such file or folder.")
    if not path.is_dir():
        return [path]
    files, others = [], Tally()
    for file in sorted(path.rglob("*")):
        parts = file.relative_to(path).parts
        is_hidden = any(part.startswith((".", "~$")) or part.endswith(".partial") for part in parts)
        if is_hidden or not file.is_file() or file.suffix == ".conf":
            continue
        if ending_of(file) in ENDINGS or format not in (None, "brat"):
            files.append(file)
        else:
            others.add("files with other endings, not read without --from", file.name)
    others.report(str(path))
    if not files:
        raise InputError(f"{path}: this folder holds no files of a format that bioglean reads.")
    return files


def _one_of_each_pair(files: list[Path | None]) -> list[Path | None]:
    """Either of brat's two files stands for both, so they must not both be read."""
    texts = {file for file in files if file and file.suffix == ".txt"}
    return [
        file
        for file in files
        if not (file and file.suffix == ".ann" and file.with_suffix(".txt") in texts)
    ]


def _records(
    path: Path | None,
    format: str | None,
    options: ReadOptions,
    advance: Advance,
    broken: list[InputError],
) -> Records:
    """Yield one file's records, and add to `broken` if it ends badly."""
    try:
        with open_source(path, options) as source:
            reported, is_empty = 0, True
            for record in READERS[format or detect(source)](source):
                if isinstance(record, Document) and len(record.text) > MAX_DOCUMENT_CHARACTERS:
                    record = source.checked(record, None)
                yield record
                is_empty = False
                if (position := source.position) > reported:
                    advance(position - reported)
                    reported = position
            if is_empty and format and source.head and detect(source) != format:
                raise source.bad_file(
                    1, f"holds no {format} records; it looks like {detect(source)}."
                )
            source.repairs.add("files that hold no documents", source.name, is_empty)
            source.repairs.report(source.name)
    except InputError as error:
        broken.append(error)
