import sys
from typing import Annotated

import typer

import bioglean
from bioglean.cli import options
from bioglean.formats.reading import STANDARD_STREAM


def convert(
    files: Annotated[
        list[str], typer.Argument(metavar="FILE", help="Files or folders; - is standard input.")
    ],
    output: options.Output = None,
    format: options.From = None,
    encoding: options.Encoding = None,
    column: options.Column = None,
    sheet: options.Sheet = None,
    to: options.To = None,
    table: options.Table = None,
    types: options.Types = None,
    relations: options.Relations = None,
    min_score: options.MinScore = 0.0,
) -> None:
    """Write documents and their annotations in another format, or as a table."""
    options.check_apart(output, files)
    inputs = options.Inputs(format, encoding, column, sheet)
    bioglean.write(
        inputs.read(files, show_progress=bool(output) or not sys.stdout.isatty()),
        output or STANDARD_STREAM,
        format=to,
        table=table,
        types=options.listed(types),
        relations=options.listed(relations),
        min_score=min_score,
    )
    inputs.finish()
