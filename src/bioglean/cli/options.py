"""Options that several commands share."""

import logging
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Annotated

import typer

import bioglean
from bioglean.document import Document
from bioglean.errors import RecordError
from bioglean.formats.reading import READERS, PathName
from bioglean.pipeline import Given

log = logging.getLogger("bioglean")

_READING = "Reading"

Model = Annotated[
    str | None,
    typer.Option("--model", "-m", metavar="DIR", help="A model folder, if not the bundled model."),
]
GivenOption = Annotated[
    Given | None,
    typer.Option("--given", help="Keep the input's mentions, or its mentions and their links."),
]
Json = Annotated[bool, typer.Option("--json", help="Print JSON.")]
From = Annotated[
    str | None,
    typer.Option(
        "--from",
        metavar="FORMAT",
        help=f"The input's format, if it is not recognised: {', '.join(READERS)}.",
        rich_help_panel=_READING,
    ),
]
Encoding = Annotated[
    str | None,
    typer.Option(
        metavar="NAME",
        help="The encoding of files that are not UTF-8 and have no byte order mark.",
        rich_help_panel=_READING,
    ),
]


@dataclass
class Inputs:
    """Reads files as the options say, and reports each bad record without stopping."""

    format: str | None
    encoding: str | None
    skipped: int = 0

    def read(
        self, paths: PathName | Iterable[PathName], *, show_progress: bool = False
    ) -> Iterator[Document]:
        return self._unless_all_bad(
            bioglean.read(
                paths,
                format=self.format,
                encoding=self.encoding,
                on_bad_record=self._skip,
                show_progress=show_progress,
            )
        )

    def finish(self) -> None:
        """Make the exit status 1 if anything was skipped."""
        if self.skipped > 1:
            log.error("%s bad records were skipped.", f"{self.skipped:,}")
        if self.skipped:
            raise typer.Exit(1)

    def _skip(self, error: RecordError) -> None:
        self.skipped += 1
        log.error("%s", error)

    def _unless_all_bad(self, documents: Iterator[Document]) -> Iterator[Document]:
        """Stop before an empty output is written that would pass for a result."""
        before = self.skipped
        first = next(documents, None)
        if first is not None:
            yield first
            yield from documents
        elif self.skipped > before:
            self.finish()
