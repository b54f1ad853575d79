from typing import Annotated, Literal

import typer
from msgspec.structs import replace

import bioglean
from bioglean.cli import options
from bioglean.cli.vectors.options import ANY_SET, Output, To, save
from bioglean.runtime.extras import require
from bioglean.training.config import Config, read_config
from bioglean.vectors.alignment import MappingReport, PivotChoice
from bioglean.vectors.files import output_format


def map_vectors(
    source: Annotated[str, typer.Argument(help=f"The set to map. {ANY_SET}")],
    target: Annotated[str, typer.Argument(help="The set into whose space it is mapped.")],
    output: Output,
    to: To = None,
    fill: Annotated[
        bool,
        typer.Option("--fill", help="Keep the target's vectors, and add only the words it lacks."),
    ] = False,
    pivots: Annotated[
        PivotChoice | None, typer.Option(help="Which shared words to fit on; by default, frequent.")
    ] = None,
    count: Annotated[int | None, typer.Option(help="How many pivots.")] = None,
    folds: Annotated[int | None, typer.Option(help="How many networks to average.")] = None,
    layers: Annotated[int | None, typer.Option(help="Hidden layers.")] = None,
    width: Annotated[int | None, typer.Option(help="Their width; 0 is the target's.")] = None,
    activation: Literal["relu", "tanh"] | None = None,
    loss: Literal["contrastive", "mse"] | None = None,
    config: options.ConfigFile = None,
    seed: options.Seed = 0,
    as_json: options.Json = False,
    encoding: options.Encoding = None,
) -> None:
    """Map one set of vectors into the space of another, and compare with linear maps."""
    require("train")
    options.check_apart(output, [source, target])
    to = output_format(output, to)
    given = {
        "pivots": pivots,
        "count": count,
        "folds": folds,
        "layers": layers,
        "width": width,
        "activation": activation,
        "loss": loss,
    }
    settings = (read_config(config) if config else Config()).mapping
    mapped, report = bioglean.map_vectors(
        bioglean.read_vectors(source, encoding=encoding),
        bioglean.read_vectors(target, encoding=encoding),
        fill=fill,
        config=replace(settings, **{key: each for key, each in given.items() if each is not None}),
        seed=seed,
    )
    save(mapped, output, to)
    if as_json:
        options.print_json(report)
    else:
        _show(report)


def _show(report: MappingReport) -> None:
    from rich.console import Console

    from bioglean.cli.view import new_table

    console = Console(highlight=False)
    console.print(
        f"{report.shared_words:,} shared words; {report.training_pivots:,} pivots trained on. "
        f"On {report.held_out_pivots:,} others:"
    )
    table = new_table("Map", "Error", "Retrieval", numeric=("Error", "Retrieval"))
    maps = {
        "Network": report.network,
        "Least squares": report.least_squares,
        "Procrustes": report.procrustes,
    }
    for name, quality in maps.items():
        table.add_row(name, f"{quality.error:.3f}", f"{100 * quality.retrieval:.1f}%")
    console.print(table)
