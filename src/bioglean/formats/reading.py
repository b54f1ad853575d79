"""From paths to a stream of documents."""

import codecs
from collections.abc import Callable, Iterable, Iterator
from os import PathLike
from pathlib import Path

from bioglean.document import Document
from bioglean.errors import InputError, RecordError, UsageError
from bioglean.formats import jsonl, plain, pubmed, pubtator, xml
from bioglean.formats.source import Records, Source, open_source
from bioglean.runtime.progress import Advance, progress

PathName = str | PathLike[str]
STANDARD_STREAM = "-"

READERS: dict[str, Callable[[Source], Records]] = {
    "jsonl": jsonl.read_jsonl,
    "lines": plain.read_lines,
    "pubmed": pubmed.read_pubmed,
    "pubtator": pubtator.read_pubtator,
    "text": plain.read_text,
}


def read(
    paths: PathName | Iterable[PathName],
    *,
    format: str | None = None,
    encoding: str | None = None,
    on_bad_record: Callable[[RecordError], None] | None = None,
    show_progress: bool = False,
) -> Iterator[Document]:
    """Stream the documents of files, of folders, or of standard input as `-`.

    A bad record raises `RecordError`, unless `on_bad_record` takes the error; it is then skipped.
    A file that cannot be read to its end raises `InputError`, but only after the other files.
    """
    if format is not None and format not in READERS:
        raise UsageError(f"Cannot read {format!r}. The formats are {', '.join(READERS)}.")
    try:
        encoding = encoding and codecs.lookup(encoding).name
    except LookupError:
        raise UsageError(f"There is no encoding named {encoding!r}.") from None
    names = [paths] if isinstance(paths, str | PathLike) else paths
    files = [file for name in names for file in _files(name)]

    def documents() -> Iterator[Document]:
        broken: list[InputError] = []
        total = sum(file.stat().st_size for file in files if file) or None
        with progress("Reading", total, shown=show_progress) as advance:
            for file in files:
                for record in _records(file, format, encoding, advance, broken):
                    if isinstance(record, Document):
                        yield record
                    elif on_bad_record:
                        on_bad_record(record)
                    else:
                        raise record
        if broken:
            raise InputError("\n".join(map(str, broken)))

    return documents()


def _files(name: PathName) -> list[Path | None]:
    """List what a name stands for, with None for standard input."""
    if name == STANDARD_STREAM:
        return [None]
    path = Path(name)
    if not path.exists():
        raise InputError(f"{path}: there is no such file or folder.")
    if not path.is_dir():
        return [path]
    files: list[Path | None] = [
        file
        for file in sorted(path.rglob("*"))
        if file.is_file()
        and file.suffix != ".partial"
        and not any(part.startswith(".") for part in file.relative_to(path).parts)
    ]
    if not files:
        raise InputError(f"{path}: this folder holds no files.")
    return files


def _records(
    path: Path | None,
    format: str | None,
    encoding: str | None,
    advance: Advance,
    broken: list[InputError],
) -> Records:
    """Yield one file's records, and add to `broken` if it ends badly."""
    try:
        with open_source(path, encoding=encoding) as source:
            reported = 0
            for record in READERS[format or _detect(source)](source):
                yield record
                if (position := source.position) > reported:
                    advance(position - reported)
                    reported = position
            source.repairs.report(source.name)
    except InputError as error:
        broken.append(error)


def _detect(source: Source) -> str:
    """Name a file's format by its content and, where that leaves doubt, by its ending."""
    ending = Path(source.path.name.lower().removesuffix(".gz")).suffix if source.path else ""
    root = xml.root_name(source.head)
    if root in pubmed.ROOTS:
        return "pubmed"
    if ending in (".xml", ".nxml") or source.head.startswith("<?xml"):
        found = f"XML with the root <{root}>" if root else "not XML, and so"
        raise source.bad_file(1, f"this is {found} not a format that bioglean reads.")
    if ending in (".jsonl", ".ndjson", ".json") or source.head.startswith('{"'):
        return "jsonl"
    if ending == ".pubtator" or pubtator.TEXT_LINE.match(source.head):
        return "pubtator"
    return "text"
