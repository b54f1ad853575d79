import sys
from collections.abc import Iterable
from typing import Annotated

import typer

import bioglean
from bioglean.cli import options
from bioglean.document import Document
from bioglean.errors import UsageError
from bioglean.formats.reading import STANDARD_STREAM
from bioglean.formats.selection import Selection


def extract(
    files: Annotated[
        list[str] | None,
        typer.Argument(metavar="FILE|DIR|-", help="Files or folders; - is standard input."),
    ] = None,
    text: Annotated[
        list[str] | None,
        typer.Option("--text", "-t", metavar="TEXT", help="A text to read. May be repeated."),
    ] = None,
    output: options.Output = None,
    model: options.Model = None,
    given: options.GivenOption = None,
    top: Annotated[
        int, typer.Option(min=0, metavar="K", help="Also give each mention K runners-up.")
    ] = 0,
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
    """Find mentions, link them to concepts, and extract their relations."""
    inputs = options.Inputs(format, encoding, column, sheet)
    is_viewed = not (output or to or table) and sys.stdout.isatty()
    options.check_apart(output, files or ())
    documents: Iterable[Document]
    if text and files:
        raise UsageError("Give files or --text, not both.")
    if text:
        documents = [Document(id=str(number), text=each) for number, each in enumerate(text, 1)]
    elif files or not sys.stdin.isatty():
        show_progress = bool(output) or not sys.stdout.isatty()
        documents = inputs.read(files or STANDARD_STREAM, show_progress=show_progress)
    else:
        raise UsageError('Give files to read, or --text "...". See bioglean extract --help.')

    results = bioglean.load(model).stream(documents, given=given, top=top)
    types, relations = options.listed(types), options.listed(relations)
    if is_viewed:
        from bioglean.cli.view import show

        selection = Selection(types=types, relations=relations, min_score=min_score)
        show(map(selection.document, selection.watching(results)))
    else:
        bioglean.write(
            results,
            output or STANDARD_STREAM,
            format=to,
            table=table,
            types=types,
            relations=relations,
            min_score=min_score,
        )
    inputs.finish()
