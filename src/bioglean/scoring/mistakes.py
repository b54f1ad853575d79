"""Each difference between predicted and gold documents, for a person to read."""

from collections.abc import Collection, Iterator, Sequence
from operator import attrgetter
from typing import Literal

import msgspec

from bioglean.document import Document, Mention, Relation
from bioglean.formats.reading import PathName, file_at
from bioglean.formats.tables.writers import delimited_writer, inert
from bioglean.formats.writing import open_output, output_format
from bioglean.scoring.items import has_right_link, scored_mentions, scored_relations

Kind = Literal["missed", "spurious", "wrong type", "wrong boundary", "wrong link"]

_CONTEXT = 40
_FORMATS = ("tsv", "csv", "jsonl")


class Mistake(msgspec.Struct, frozen=True):
    """`context` has the span from `start` to `end` in brackets. A relation has no span."""

    document: str
    kind: Kind
    type: str
    gold: str
    predicted: str
    start: int | None = None
    end: int | None = None
    context: str = ""


def mistakes_in(gold: Document, guess: Document, scored: Collection[str]) -> Iterator[Mistake]:
    """Yield one document's mistakes among the types that are scored."""
    types = {kind for kind in scored if gold.is_labelled_for(kind)}
    pairs = _mention_mistakes(gold, guess, types)
    yield from sorted((_of_mentions(gold, *each) for each in pairs), key=attrgetter("start"))
    wanted, found = scored_relations(gold), scored_relations(guess)
    for key, each in (wanted | found).items():
        if each.type in types and key not in found:
            yield Mistake(gold.id, "missed", each.type, _relation(gold, each), "")
        elif each.type in types and key not in wanted:
            yield Mistake(gold.id, "spurious", each.type, "", _relation(guess, each))


def mistakes_format(path: PathName) -> str:
    return output_format(file_at(path), None, _FORMATS)


def write_mistakes(mistakes: Sequence[Mistake], path: PathName) -> None:
    """Write a table, or JSON Lines, as the ending of `path` says."""
    format = mistakes_format(path)
    with open_output(file_at(path)) as file:
        if format == "jsonl":
            file.write(msgspec.json.Encoder().encode_lines(mistakes))
            return
        with delimited_writer(file, "," if format == "csv" else "\t") as writer:
            writer.writerow(Mistake.__struct_fields__)
            writer.writerows(map(inert, msgspec.structs.astuple(each)) for each in mistakes)


def _mention_mistakes(
    gold: Document, guess: Document, types: set[str]
) -> Iterator[tuple[Kind, Mention | None, Mention | None]]:
    """Pair each mention with at most one of the other side: by its span, or else by overlap."""
    wanted, found = (
        {key: each for key, each in scored_mentions(side).items() if each.type in types}
        for side in (gold, guess)
    )
    for key, each in wanted.items():
        if key in found and each.links and not has_right_link(each, found[key]):
            yield "wrong link", each, found[key]
    missed = [each for key, each in wanted.items() if key not in found]
    spurious = [each for key, each in found.items() if key not in wanted]
    for fits in (_same_span, _same_type_and_overlap, _overlap):
        for each in list(missed):
            if other := next((x for x in spurious if fits(each, x)), None):
                missed.remove(each)
                spurious.remove(other)
                yield "wrong boundary" if each.type == other.type else "wrong type", each, other
    yield from (("missed", each, None) for each in missed)
    yield from (("spurious", None, each) for each in spurious)


def _same_span(one: Mention, other: Mention) -> bool:
    return (one.start, one.end) == (other.start, other.end)


def _overlap(one: Mention, other: Mention) -> bool:
    return one.start < other.end and other.start < one.end


def _same_type_and_overlap(one: Mention, other: Mention) -> bool:
    return one.type == other.type and _overlap(one, other)


def _of_mentions(
    document: Document, kind: Kind, gold: Mention | None, guess: Mention | None
) -> Mistake:
    text, subject = document.text, next(filter(None, (gold, guess)))
    start, end = subject.start, subject.end
    context = f"{text[max(start - _CONTEXT, 0) : start]}[{text[start:end]}]{text[end:][:_CONTEXT]}"

    def described(mention: Mention | None) -> str:
        if mention is None:
            return ""
        if kind == "wrong link":
            return ", ".join(f"{x.id} {x.name or ''}".strip() for x in mention.links) or "no link"
        name = text[mention.start : mention.end]
        return f"{name} ({mention.type})" if kind == "wrong type" else name

    sides = described(gold), described(guess)
    return Mistake(document.id, kind, subject.type, *sides, start, end, " ".join(context.split()))


def _relation(document: Document, relation: Relation) -> str:
    names = document.concept_names() | {each.id: each.text for each in document.mentions}
    head, tail = (f"{names.get(x, '')} ({x})".strip() for x in (relation.head, relation.tail))
    return f"{head} {'→' if relation.directed else '↔'} {tail}"
