import sys
from typing import Annotated

import msgspec
import typer

import bioglean
from bioglean.cli import options
from bioglean.cli.vectors.options import ANY_SET
from bioglean.errors import UsageError
from bioglean.vectors.comparison import Band, plot_format

_COMPARING = "Comparing"


def neighbours(
    vectors: Annotated[str, typer.Argument(metavar="FILE", help=ANY_SET)],
    words: Annotated[
        list[str] | None, typer.Argument(metavar="WORD", help="By default, every word.")
    ] = None,
    top: Annotated[int, typer.Option(min=1, max=1000, help="Neighbours for each word.")] = 10,
    compare: Annotated[
        str | None,
        typer.Option(
            metavar="FILE", help="A second set, such as FILE mapped.", rich_help_panel=_COMPARING
        ),
    ] = None,
    target: Annotated[
        str | None,
        typer.Option(metavar="FILE", help="The set mapped onto.", rich_help_panel=_COMPARING),
    ] = None,
    plot: Annotated[
        str | None,
        typer.Option(metavar="FILE.png", help="Draw the table too.", rich_help_panel=_COMPARING),
    ] = None,
    limit: Annotated[
        int, typer.Option(min=2, help="Compare on this many words.", rich_help_panel=_COMPARING)
    ] = 30_000,
    as_json: options.Json = False,
    encoding: options.Encoding = None,
) -> None:
    """List nearest neighbours by cosine, or count how they differ between two sets."""
    if (target or plot) and (words or not compare):
        raise UsageError("--target and --plot go with --compare, and with no words.")
    if plot:
        plot_format(plot)
    names = [name for name in (vectors, compare, target) if name]
    sets = [bioglean.read_vectors(name, encoding=encoding) for name in names]
    if compare and not words:
        bands = bioglean.compare_neighbours(*sets, top=top, limit=limit)
        if plot:
            bioglean.plot_comparison(bands, plot)
        options.print_json(bands) if as_json else _show_bands(bands, top)
    else:
        _list(sets, words or None, top, as_json=as_json or not sys.stdout.isatty())


def _list(
    sets: list[bioglean.Vectors], words: list[str] | None, top: int, *, as_json: bool
) -> None:
    for found in zip(*(bioglean.neighbours(each, words, top=top) for each in sets), strict=True):
        word, lists = found[0][0], [others for _, others in found]
        if as_json:
            rounded = ([{"word": a, "similarity": round(b, 4)} for a, b in each] for each in lists)
            record = {"word": word, **dict(zip(("neighbours", "compared"), rounded, strict=False))}
            sys.stdout.buffer.write(msgspec.json.encode(record) + b"\n")
            continue
        from rich.console import Console

        from bioglean.cli.view import plain

        for label, others in zip((word, "  then"), lists, strict=False):
            listed = ", ".join(f"{other} {similarity:.2f}" for other, similarity in others)
            Console(highlight=False).print(plain(f"{label}:", "bold"), plain(listed))


def _show_bands(bands: list[Band], top: int) -> None:
    from rich.console import Console

    from bioglean.cli.view import new_table

    headings = ["Words", f"Top {top} kept", "Nearest changed"]
    if bands[0].changed_to_target is not None:
        headings += ["to the target's", "Agreed before", "Agree after"]
    table = new_table("Rank", *headings, numeric=headings)
    table.columns[0].no_wrap = True
    for each in bands:
        counts = (each.changed, each.changed_to_target, each.agreed_before, each.agreed_after)
        shown = (f"{count:,}" for count in counts if count is not None)
        table.add_row(each.ranks, f"{each.words:,}", f"{100 * each.overlap:.0f}%", *shown)
    Console(highlight=False).print(table)
