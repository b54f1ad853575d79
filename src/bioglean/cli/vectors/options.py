"""Options that the commands for vectors share."""

import logging
from typing import Annotated

import typer

import bioglean
from bioglean.vectors.files import FORMATS

log = logging.getLogger("bioglean")

ANY_SET = "A file or folder of vectors, a model (such as `default`), or a spaCy model."

Output = Annotated[
    str,
    typer.Option(
        "--output",
        "-o",
        metavar="OUT",
        help="A .txt, .vec, .glove or .bin file, gzipped or not; any other name makes a folder.",
    ),
]
To = Annotated[
    str | None,
    typer.Option(metavar="FORMAT", help=f"If not by the ending: {', '.join(FORMATS)}."),
]


def save(vectors: bioglean.Vectors, output: str, format: str) -> None:
    bioglean.write_vectors(vectors, output, format=format)
    log.info("Wrote %s vectors of width %d to %s.", f"{len(vectors):,}", vectors.width, output)
