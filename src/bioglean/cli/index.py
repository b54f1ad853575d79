import logging
import re
from typing import Annotated, Literal

import typer

import bioglean
from bioglean.cli import options

log = logging.getLogger("bioglean")

_UMLS = "UMLS"


def index(
    terminologies: Annotated[
        list[str],
        typer.Argument(
            metavar="TERMINOLOGY",
            help="Tables, OBO, OBO Graphs JSON, MRCONSO.RRF, CTD's files, MeSH XML or JSON Lines.",
        ),
    ],
    output: options.ModelOutput,
    examples: Annotated[
        list[str] | None,
        typer.Option(
            metavar="FILE",
            help="A table of terms and their answers, or an annotated corpus. May be repeated.",
        ),
    ] = None,
    type: options.TerminologyType = None,
    base: options.Base = None,
    method: Annotated[
        Literal["ranker", "subwords"] | None,
        typer.Option(help="What links a term that is no known name; the ranker by default."),
    ] = None,
    config: Annotated[
        str | None, typer.Option(metavar="FILE.toml", help="Settings, as for train.")
    ] = None,
    encoding: options.Encoding = None,
    sheet: options.Sheet = None,
    column: options.TermColumn = None,
    answer_column: options.AnswerColumn = None,
    header: options.Header = None,
    source: Annotated[
        list[str] | None,
        typer.Option(metavar="SAB", help="Keep only these sources: MSH.", rich_help_panel=_UMLS),
    ] = None,
    language: Annotated[
        list[str] | None,
        typer.Option(metavar="LAT", help="Keep only these languages: ENG.", rich_help_panel=_UMLS),
    ] = None,
    semantic_type: Annotated[
        list[str] | None,
        typer.Option(
            metavar="TUI|NAME", help="Keep only these semantic types: T047.", rich_help_panel=_UMLS
        ),
    ] = None,
) -> None:
    """Make a model that maps terms and mentions to your terminology."""
    bioglean.index(
        terminologies,
        output,
        examples=examples or (),
        type=type,
        base=base,
        method=method,
        config=config,
        encoding=encoding,
        sheet=sheet,
        column=column,
        answer_column=answer_column,
        header=header,
        sources=options.listed(source),
        languages=options.listed(language),
        semantic_types=[name for each in semantic_type or () for name in _semantic_types(each)],
    )
    log.info("Wrote %s. Use it with: bioglean map --model %s", output, output)


def _semantic_types(value: str) -> list[str]:
    """Commas part ids, but they also stand within names: `Amino Acid, Peptide, or Protein`."""
    return options.listed([value]) if re.match(r"[Tt]\d", value) else [value]
