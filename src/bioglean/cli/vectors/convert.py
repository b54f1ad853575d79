from typing import Annotated

import typer

import bioglean
from bioglean.cli import options
from bioglean.cli.vectors.options import ANY_SET, Output, To, save
from bioglean.vectors.files import output_format


def convert(
    vectors: Annotated[str, typer.Argument(metavar="FILE", help=ANY_SET)],
    output: Output,
    to: To = None,
    encoding: options.Encoding = None,
) -> None:
    """Write a set of vectors in another format."""
    options.check_apart(output, [vectors])
    to = output_format(output, to)
    save(bioglean.read_vectors(vectors, encoding=encoding), output, to)
