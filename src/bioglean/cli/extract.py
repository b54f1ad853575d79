import sys
from collections.abc import Iterable
from typing import Annotated

import typer

import bioglean
from bioglean.cli import options
from bioglean.document import Document
from bioglean.errors import UsageError
from bioglean.formats.reading import STANDARD_STREAM
from bioglean.formats.writing import WRITERS


def extract(
    files: Annotated[
        list[str] | None,
        typer.Argument(metavar="[FILE|DIR|-]...", help="Files or folders; - is standard input."),
    ] = None,
    text: Annotated[
        list[str] | None, typer.Option("--text", "-t", help="A text to read. May be repeated.")
    ] = None,
    output: Annotated[
        str | None,
        typer.Option(
            "--output", "-o", metavar="OUT", help="A file, whose ending picks the format."
        ),
    ] = None,
    to: Annotated[
        str | None, typer.Option(metavar="FORMAT", help=f"One of {', '.join(WRITERS)}.")
    ] = None,
    model: options.Model = None,
    given: options.GivenOption = None,
    format: options.From = None,
    encoding: options.Encoding = None,
) -> None:
    """Find mentions, link them to concepts, and extract their relations."""
    inputs = options.Inputs(format, encoding)
    is_viewed = not output and not to and sys.stdout.isatty()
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

    results = bioglean.load(model).stream(documents, given=given)
    if is_viewed:
        from bioglean.cli.view import show

        show(results)
    else:
        bioglean.write(results, output or STANDARD_STREAM, format=to)
    inputs.finish()
