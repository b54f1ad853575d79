"""Concepts, and the JSON Lines files that list them."""

from os import PathLike
from pathlib import Path

import msgspec

from bioglean.errors import InputError
from bioglean.formats.source import open_source


class Concept(msgspec.Struct, omit_defaults=True, gc=False):
    """`type` is the type of the mentions that may link to it.

    `alternative_ids` also stand for it: secondary ids, and those of the concepts that it replaced.
    """

    id: str
    name: str
    type: str
    synonyms: list[str] = []
    parents: list[str] = []
    alternative_ids: list[str] = []

    @property
    def names(self) -> list[str]:
        return [self.name, *self.synonyms]


def read_terminology(path: str | PathLike[str]) -> list[Concept]:
    """Read one concept a line. Where concepts share a name, the earlier one ranks higher."""
    decoder = msgspec.json.Decoder(Concept)
    concepts = []
    with open_source(Path(path)) as source:
        for number, line in source.lines():
            try:
                if not line.isspace():
                    concepts.append(decoder.decode(line))
            except msgspec.DecodeError as error:
                expected = "Each line must be a JSON object with an id, a name and a type."
                raise source.bad_file(number, f"{error}. {expected}") from None
    if not concepts:
        raise InputError(f"{path}: holds no concepts.")
    return concepts
