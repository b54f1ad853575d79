from typing import Annotated

import typer

import bioglean
from bioglean.cli import options
from bioglean.scoring.evaluation import MEASURES, Scores


def evaluate(
    gold: Annotated[list[str], typer.Argument(metavar="GOLD", help="Annotated documents.")],
    model: options.Model = None,
    predicted: Annotated[
        str | None, typer.Option(metavar="FILE", help="Score these predictions, not a model.")
    ] = None,
    given: options.GivenOption = None,
    as_json: options.Json = False,
    format: options.From = None,
    encoding: options.Encoding = None,
    column: options.Column = None,
    sheet: options.Sheet = None,
) -> None:
    """Score a model, or its output, against annotated documents."""
    inputs = options.Inputs(format, encoding, column, sheet)
    scores = bioglean.evaluate(
        inputs.read(gold),
        model=model,
        predicted=bioglean.read(predicted) if predicted else None,
        given=given,
    )
    if as_json:
        options.print_json(scores.to_dict())
    else:
        _show(scores)
    inputs.finish()


def _show(scores: Scores) -> None:
    from rich.console import Console

    from bioglean.cli.view import new_table, plain

    console = Console(highlight=False)
    console.print(f"{scores.documents:,} documents")
    headings = ("Precision", "Recall", "F1", "Gold", "Predicted")
    for measure, meaning in MEASURES.items():
        table = new_table("Type", *headings, numeric=headings)
        for kind, each in getattr(scores, measure).items():
            ratios = (f"{100 * ratio:.1f}" for ratio in (each.precision, each.recall, each.f1))
            table.add_row(plain(kind), *ratios, f"{each.gold:,}", f"{each.predicted:,}")
        if table.row_count:
            console.print(f"\n[bold]{measure.title()}[/]: {meaning}", table)
    table = new_table("Type", "Accuracy", "Mentions", numeric=("Accuracy", "Mentions"))
    for kind, links in scores.links.items():
        table.add_row(plain(kind), f"{100 * links.accuracy:.1f}", f"{links.mentions:,}")
    if table.row_count:
        console.print("\n[bold]Links[/]: first link, on the gold mentions that were found", table)
