"""Setting predicted relations against gold ones: their direction, and what is taken for what."""

from collections import Counter, defaultdict
from collections.abc import Collection, Hashable, Iterable, Iterator, Sequence
from itertools import zip_longest
from typing import NamedTuple

from msgspec.structs import replace

from bioglean.document import Document, Relation
from bioglean.scoring.counts import Counts
from bioglean.scoring.items import Ends, relations_with_ends

NO_RELATION, WRONG_DIRECTION = "no relation", "wrong direction"

Compared = tuple[Document, Document]
"""A gold document, and its prediction."""
Confusion = dict[str, dict[str, int]]
"""Counts by gold type, and then by predicted type."""


class _Claim(NamedTuple):
    """One thing that is said of a pair. `order` is empty for a relation with no direction."""

    type: str
    order: Ends | tuple[()]


def symmetric_types(gold: Iterable[Document]) -> set[str]:
    """Return the types of relation that never have a direction."""
    stated = {(each.type, each.directed) for document in gold for each in document.relations}
    return {kind for kind, _ in stated if (kind, True) not in stated}


def oriented(gold: Document, guess: Document, symmetric: Collection[str]) -> Document:
    """Restate predictions as the gold has them, wherever either side gives no direction."""
    wanted = _claims(gold)

    def restated(relation: Relation, ends: Ends) -> list[Relation]:
        claims = wanted.get(frozenset(ends), set())
        if relation.type in symmetric or (relation.type, ()) in claims:
            return [replace(relation, directed=False)]
        if relation.directed:
            return [relation]
        forward = replace(relation, directed=True)
        backward = replace(forward, head=relation.tail, tail=relation.head)
        ways = {ends: forward, ends[::-1]: backward}
        return [ways[order] for order in ways if (relation.type, order) in claims] or [relation]

    relations = [new for each in relations_with_ends(guess) for new in restated(*each)]
    return replace(guess, relations=relations)


def count_pairs(compared: Sequence[Compared], symmetric: Collection[str]) -> Counts | None:
    """Count related pairs of concepts, whatever their type and order, as BioRED does.

    Only a corpus whose relations have no direction is taken to list every related pair.
    """
    counts = Counts()
    for both in compared:
        if symmetric and all(map(both[0].is_labelled_for, symmetric)):
            counts.add(*map(_concept_pairs, both))
    return counts if counts.gold else None


def confusion(compared: Iterable[Compared], types: Sequence[str]) -> Confusion:
    """Count what each of the gold's `types` is taken for. Predictions must be `oriented`."""
    cells: Counter[tuple[str, str]] = Counter()
    for gold, guess in compared:
        labelled = {*filter(gold.is_labelled_for, types)}
        wanted, found = _claims(gold), _claims(guess)
        for pair in wanted.keys() | found.keys():
            stated = {each for each in wanted.get(pair, ()) if each.type in labelled}
            for row, column in _outcomes(stated, found.get(pair, set())):
                # The gold does not deny a type that it is not labelled for.
                cells[row, column] += row != NO_RELATION or column in labelled
    others = sorted({column for _, column in +cells} - {*types, NO_RELATION, WRONG_DIRECTION})
    columns = [*types, *others, NO_RELATION, WRONG_DIRECTION]
    rows = [*types, NO_RELATION] if types else []
    return {row: {column: cells[row, column] for column in columns} for row in rows}


def _outcomes(wanted: set[_Claim], found: set[_Claim]) -> Iterator[tuple[str, str]]:
    """Match one pair's relations: first in full, then by type alone, and then as they come."""
    yield from ((each.type, each.type) for each in wanted & found)
    missed, spurious = (Counter(x.type for x in side) for side in (wanted - found, found - wanted))
    yield from ((kind, WRONG_DIRECTION) for kind in (missed & spurious).elements())
    rest = (sorted(side.elements()) for side in (missed - spurious, spurious - missed))
    yield from zip_longest(*rest, fillvalue=NO_RELATION)


def _claims(document: Document) -> dict[frozenset[Hashable], set[_Claim]]:
    claims = defaultdict(set)
    for relation, ends in relations_with_ends(document):
        claims[frozenset(ends)].add(_Claim(relation.type, ends if relation.directed else ()))
    return claims


def _concept_pairs(document: Document) -> set[frozenset[Hashable]]:
    return {frozenset(ends) for x, ends in relations_with_ends(document) if x.level == "concept"}
