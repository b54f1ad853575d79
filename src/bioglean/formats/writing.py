"""From a stream of documents to a file that is either whole or plainly unfinished."""

import sys
from collections.abc import Callable, Iterable
from itertools import chain, islice
from pathlib import Path
from typing import BinaryIO

from bioglean.document import Document
from bioglean.errors import UsageError
from bioglean.formats import jsonl, pubtator
from bioglean.formats.reading import STANDARD_STREAM, PathName
from bioglean.runtime.atomic import publishing
from bioglean.runtime.tally import Tally

WRITERS: dict[str, Callable[[Iterable[Document], BinaryIO, Tally], None]] = {
    "jsonl": jsonl.write_jsonl,
    "pubtator": pubtator.write_pubtator,
}


def write(documents: Iterable[Document], path: PathName, *, format: str | None = None) -> None:
    """Write documents in the format that the ending of `path` names. `-` is standard output.

    If `documents` raises, what came before stays in `PATH.partial` and `path` is not touched.
    """
    losses = Tally()
    if path == STANDARD_STREAM:
        WRITERS[format or "jsonl"](documents, sys.stdout.buffer, losses)
        return
    path = Path(path)
    format = format or path.suffix[1:]
    if format not in WRITERS:
        raise UsageError(f"{path}: unknown format")
    remaining = iter(documents)
    first = list(islice(remaining, 1))
    with publishing(path) as partial, partial.open("wb") as file:
        WRITERS[format](chain(first, remaining), file, losses)
