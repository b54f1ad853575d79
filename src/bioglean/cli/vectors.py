import logging
from typing import Annotated

import typer

from bioglean.cli import options
from bioglean.vectors.files import check_vectors_path, write_vectors
from bioglean.vectors.skipgram import train_vectors

log = logging.getLogger("bioglean")

app = typer.Typer(no_args_is_help=True, help="Word vectors.")


@app.command()
def train(
    texts: Annotated[list[str], typer.Argument(metavar="TEXT...", help="Any readable documents.")],
    output: Annotated[str, typer.Option("--output", "-o", metavar="OUT", help="Where to write.")],
    width: Annotated[int, typer.Option(min=1, help="Numbers in a vector.")] = 100,
    window: Annotated[int, typer.Option(min=1, help="Words of context on each side.")] = 2,
    min_count: Annotated[int, typer.Option(min=1, help="Leave out rarer words.")] = 4,
    epochs: Annotated[int, typer.Option(min=1)] = 10,
    workers: Annotated[
        int | None, typer.Option(min=1, help="Threads. With 1, one seed gives one result.")
    ] = None,
    seed: Annotated[int, typer.Option(min=0)] = 0,
    format: options.From = None,
    encoding: options.Encoding = None,
    column: options.Column = None,
    sheet: options.Sheet = None,
) -> None:
    """Train skip-gram vectors on the pipeline's own tokens."""
    check_vectors_path(output)
    inputs = options.Inputs(format, encoding, column, sheet)
    vectors = train_vectors(
        inputs.read(texts, show_progress=True),
        width=width,
        window=window,
        min_count=min_count,
        epochs=epochs,
        workers=workers,
        seed=seed,
    )
    write_vectors(vectors, output)
    log.info("Wrote %s vectors to %s.", f"{len(vectors):,}", output)
    inputs.finish()
