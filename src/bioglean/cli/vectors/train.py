from typing import Annotated

import typer

import bioglean
from bioglean.cli import options
from bioglean.cli.vectors.options import Output, To, save
from bioglean.vectors.files import output_format


def train(
    texts: Annotated[
        list[str], typer.Argument(metavar="TEXT", help="Any readable documents or term lists.")
    ],
    output: Output,
    to: To = None,
    width: Annotated[int, typer.Option(min=1, max=10_000, help="Numbers in a vector.")] = 100,
    window: Annotated[int, typer.Option(min=1, help="Words of context on each side.")] = 2,
    min_count: Annotated[
        int | None, typer.Option(min=1, help="Leave out rarer words. By default 1 to 4, by size.")
    ] = None,
    epochs: Annotated[
        int | None, typer.Option(min=1, help="By default 15, and more for a small text.")
    ] = None,
    workers: Annotated[
        int | None, typer.Option(min=1, help="Threads. With 1, one seed gives one result.")
    ] = None,
    seed: options.Seed = 0,
    format: options.From = None,
    encoding: options.Encoding = None,
    column: options.Column = None,
    sheet: options.Sheet = None,
) -> None:
    """Train skip-gram vectors on the pipeline's own tokens."""
    options.check_apart(output, texts)
    to = output_format(output, to)
    inputs = options.Inputs(format, encoding, column, sheet, term_lists=True)
    vectors = bioglean.train_vectors(
        inputs.read(texts, show_progress=True),
        width=width,
        window=window,
        min_count=min_count,
        epochs=epochs,
        workers=workers,
        seed=seed,
    )
    save(vectors, output, to)
    inputs.finish()
