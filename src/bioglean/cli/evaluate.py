from collections import Counter
from functools import partial
from typing import Annotated

import typer

import bioglean
from bioglean.cli import options
from bioglean.errors import UsageError
from bioglean.formats.terms.coded import holds_terms
from bioglean.scoring.evaluation import MEASURES, Scores
from bioglean.scoring.mapping import TARGET_PRECISION, MappingScores
from bioglean.scoring.mistakes import Mistake, mistakes_format


def evaluate(
    gold: Annotated[
        list[str], typer.Argument(metavar="GOLD", help="Annotated documents, or coded terms.")
    ],
    model: options.Model = None,
    predicted: Annotated[
        str | None, typer.Option(metavar="FILE", help="Score these predictions, not a model.")
    ] = None,
    given: options.GivenOption = None,
    type: options.MappedType = None,
    errors: Annotated[bool, typer.Option("--errors", help="List every error.")] = False,
    errors_file: Annotated[
        str | None, typer.Option(metavar="FILE", help="Write the errors as .tsv, .csv or .jsonl.")
    ] = None,
    as_json: options.Json = False,
    config: options.ConfigFile = None,
    rename: options.Rename = None,
    labelled: options.Labelled = None,
    format: options.From = None,
    encoding: options.Encoding = None,
    column: options.Column = None,
    answer_column: options.AnswerColumn = None,
    header: options.Header = None,
    sheet: options.Sheet = None,
) -> None:
    """Score a model, or its output, against annotated documents or a table of coded terms."""
    inputs = options.Inputs(format, encoding, column, sheet)
    scores: Scores | MappingScores
    tables = [each for each in gold if not format and holds_terms(each, encoding=encoding)]
    if tables:
        if len(tables) < len(gold) or given:
            raise UsageError(f"{tables[0]}: coded terms go with neither documents nor --given.")
        if errors or errors_file or config or rename or labelled:
            raise UsageError("--errors, --config, --rename and --labelled apply only to documents.")
        terms = column[-1] if column else None
        read_coded = partial(
            bioglean.read_coded_terms,
            column=terms,
            answer_column=answer_column,
            header=header,
            sheet=sheet,
            encoding=encoding,
        )
        scores = bioglean.evaluate_mapping(
            [row for each in gold for row in read_coded(each)],
            model=model,
            predicted=bioglean.read_mapped_terms(predicted, column=terms) if predicted else None,
            type=type,
        )
    elif type or answer_column or header is not None:
        raise UsageError("--type, --answer-column and --header apply only to a table of terms.")
    else:
        if errors_file:
            mistakes_format(errors_file)
            options.check_apart(errors_file, [*gold, *filter(None, [predicted])])
        scores = bioglean.evaluate(
            {path: inputs.read(path) for path in gold},
            model=model,
            predicted=bioglean.read(predicted) if predicted else None,
            given=given,
            rename=options.renames(rename),
            labelled=labelled or (),
            config=config,
            errors=errors or bool(errors_file),
        )
        if errors_file:
            bioglean.write_mistakes(scores.errors or [], errors_file)
        if not errors:
            scores.errors = None
    if as_json:
        options.print_json(scores.to_dict())
    elif isinstance(scores, MappingScores):
        _show_mapping(scores)
    else:
        _show(scores)
    inputs.finish()


def _show_mapping(scores: MappingScores) -> None:
    from rich.console import Console

    from bioglean.cli.view import new_table

    def percent(ratio: float | None) -> str:
        return "-" if ratio is None else f"{100 * ratio:.1f}"

    cut = "" if scores.threshold is None else f", from score {scores.threshold:.3f}"
    figures = {
        "Rows wholly right": scores.accuracy,
        "Answers: precision": scores.answers.precision,
        "Answers: recall": scores.answers.recall,
        "Answers: F1": scores.answers.f1,
        "Calibration error": scores.calibration_error,
        "Rows accepted without review": scores.accepted.share,
        "Accepted rows that are right": scores.accepted.precision,
        f"Rows acceptable at {TARGET_PRECISION:.0%} precision{cut}": scores.acceptable.share,
    }
    table = new_table(f"{scores.rows:,} rows", "%", numeric=["%"])
    for measure, ratio in figures.items():
        table.add_row(measure, percent(ratio))
    Console(highlight=False).print(table)


def _show_errors(errors: list[Mistake]) -> None:
    from rich.console import Console
    from rich.text import Text

    from bioglean.cli.view import plain

    console = Console(highlight=False, soft_wrap=True)
    for each in errors:
        sides = {"gold": each.gold, "predicted": each.predicted}
        said = "; ".join(f"{side}: {text}" for side, text in sides.items() if text)
        parts = [(each.document, "bold"), (each.kind, "yellow"), (each.type, "cyan"), (said, "")]
        console.print(Text("  ").join(plain(*part) for part in parts))
        if each.context:
            console.print(plain(f"    {each.context}", "dim"))
    counts = Counter(each.kind for each in errors).most_common()
    console.print(f"\nErrors: {', '.join(f'{count:,} {kind}' for kind, count in counts) or 0}")


def _show(scores: Scores) -> None:
    from rich.console import Console

    from bioglean.cli.view import new_table, plain

    console = Console(highlight=False)
    if scores.errors is not None:
        _show_errors(scores.errors)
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
