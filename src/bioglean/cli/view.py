"""Documents and mapped terms as a terminal shows them."""

import re
import zlib
from collections.abc import Iterable

from rich.console import Console
from rich.table import Table
from rich.text import Text

from bioglean.document import Document, MappedTerm, Mention, concepts_of
from bioglean.formats.terms.answers import described

_COLOURS = {
    "Chemical": "cyan",
    "Disease": "red",
    "Gene": "green",
    "Species": "yellow",
    "Variant": "magenta",
    "CellLine": "blue",
}
_OTHER_COLOURS = ("bright_green", "bright_magenta", "bright_yellow", "bright_blue")
_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")


def show(documents: Iterable[Document]) -> None:
    console = Console(highlight=False)
    for document in documents:
        console.rule(plain(document.id, "bold"), align="left", style="dim")
        text = plain(document.text)
        for mention in document.mentions:
            text.stylize(f"bold underline {_colour(mention.type)}", mention.start, mention.end)
        console.print(plain("(deleted)", "dim") if document.deleted else text)
        for table in (_mentions(document), _relations(document)):
            if table.row_count:
                console.print("", table)
        console.print()


def show_mapped(answers: Iterable[MappedTerm]) -> None:
    table = new_table("Term", "Code", "Name", "Score", "Method", "Review")
    try:
        for mapped in answers:
            links = mapped.links
            name = plain("\n".join(link.name or "" for link in links))
            notes = [f"also {' '.join(link.other_ids)}" for link in links if link.other_ids]
            notes += [f"or {described(each)}" for each in mapped.candidates]
            table.add_row(
                plain(mapped.term, "bold"),
                plain("\n".join(link.id for link in links), "cyan"),
                Text("\n").join(filter(None, [name, *(plain(each, "dim") for each in notes)])),
                _score(mapped.score),
                plain("\n".join(link.method or "" for link in links), "dim"),
                plain((mapped.reason or "yes") if mapped.review else "", "yellow"),
            )
    finally:
        Console(highlight=False).print(table)


def plain(text: str, style: str = "") -> Text:
    """Keep the user's text from being taken as markup or as commands to the terminal."""
    return Text(_CONTROL.sub(" ", text), style)


def new_table(*headings: str, numeric: Iterable[str] = ()) -> Table:
    table = Table(box=None, pad_edge=False, header_style="dim")
    for heading in headings:
        table.add_column(
            heading, justify="right" if heading in numeric else "left", overflow="fold"
        )
    return table


def _mentions(document: Document) -> Table:
    repeats: dict[tuple[str, ...], list[Mention]] = {}
    for mention in document.mentions:
        repeats.setdefault((mention.text.lower(), mention.type, *concepts_of(mention)), []).append(
            mention
        )
    table = new_table("Mention", "Type", "Score", "Concept", "Id")
    for mention, *others in repeats.values():
        name = plain(mention.text, _colour(mention.type))
        table.add_row(
            name.append(f" ×{len(others) + 1}" if others else "", "dim"),
            plain(mention.type),
            _score(mention.score),
            plain("\n".join(link.name or "" for link in mention.links)),
            plain("\n".join(link.id for link in mention.links) or "no link", "dim"),
        )
    return table


def _relations(document: Document) -> Table:
    names = document.concept_names() | {each.id: each.text for each in document.mentions}
    table = new_table("Relation", "Pair", "Score", "Evidence")
    for relation in document.relations:
        head, tail = (names.get(each, each) for each in (relation.head, relation.tail))
        evidence = (document.text[each.start : each.end] for each in relation.evidence[:2])
        table.add_row(
            plain(relation.type, "bold"),
            plain(f"{head} {'→' if relation.directed else '↔'} {tail}"),
            _score(relation.score),
            plain("\n".join(evidence), "italic"),
        )
    return table


def _colour(kind: str) -> str:
    return _COLOURS.get(kind) or _OTHER_COLOURS[zlib.crc32(kind.encode()) % len(_OTHER_COLOURS)]


def _score(score: float | None) -> str:
    return "" if score is None else f"{score:.2f}"
