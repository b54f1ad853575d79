"""Plain text: a whole file as one document, or each line as one."""

from bioglean.document import Document
from bioglean.errors import RecordError
from bioglean.formats.checks import complete
from bioglean.formats.source import Records, Source


def read_text(source: Source) -> Records:
    yield _document(source, source.stem, source.text(), line=None)


def read_lines(source: Source) -> Records:
    for number, line in source.lines():
        yield _document(source, f"{source.stem}-{number}", line.rstrip("\n"), line=number)


def _document(source: Source, name: str, text: str, *, line: int | None) -> Document | RecordError:
    try:
        return complete(Document(id=name, text=text))
    except ValueError as error:
        return source.bad_record(line, error)
