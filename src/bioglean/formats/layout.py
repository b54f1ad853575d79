"""Joining the parts of an article into one text with sections."""

from collections.abc import Iterable
from typing import NamedTuple

from bioglean.document import Document, Section


class Part(NamedTuple):
    kind: str
    text: str
    heading: str | None = None


def join_parts(identifier: str, parts: Iterable[Part], *, separator: str = " ") -> Document:
    """Return a document with a section for each part that has any text."""
    texts, sections, start = [], [], 0
    for part in parts:
        if part.text:
            texts.append(part.text)
            sections.append(Section(part.kind, start, start + len(part.text), part.heading))
            start += len(part.text) + len(separator)
    return Document(id=identifier, text=separator.join(texts), sections=sections)
