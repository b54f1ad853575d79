"""JSON Lines: one concept a line, with the fields of `Concept`."""

from typing import Annotated

import msgspec

from bioglean.concepts.terminologies.entries import UNTYPED, Entries
from bioglean.concepts.terminology import Concept
from bioglean.formats.source import Source

_Text = Annotated[str, msgspec.Meta(min_length=1)]


class _Line(Concept, gc=False):
    id: _Text
    name: _Text
    type: str = UNTYPED


def read_jsonl(source: Source) -> Entries:
    decoder = msgspec.json.Decoder(_Line)
    for number, line in source.lines():
        try:
            if not line.isspace():
                yield Concept(*msgspec.structs.astuple(decoder.decode(line)))
        except msgspec.DecodeError as error:
            expected = "Each line must be a JSON object with an id and a name."
            raise source.bad_file(number, f"{error}. {expected}") from None
