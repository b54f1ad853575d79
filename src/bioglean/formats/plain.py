"""Plain text: a whole file as one document, or each line as one."""

from bioglean.document import Document
from bioglean.formats.source import Records, Source


def read_text(source: Source) -> Records:
    yield Document(id=source.stem, text=source.text())


def read_lines(source: Source) -> Records:
    for number, line in source.lines():
        yield Document(id=f"{source.stem}-{number}", text=line.rstrip("\n"))
