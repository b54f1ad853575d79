"""What counts in a document, and when two annotations are the same."""

from collections.abc import Hashable, Iterator

from bioglean.document import UNLINKED_PREFIX, Document, Mention, Relation

Item = tuple[str, Hashable]
"""A type, and what tells annotations of that type apart."""
Ends = tuple[Hashable, Hashable]
"""A relation's head and tail: concept ids, or the spans of mentions."""


def scored_mentions(document: Document) -> dict[Item, Mention]:
    """Leave out the parts of composite mentions, which only BC5CDR's BioC form spells out."""
    return {
        (each.type, (each.start, each.end)): each
        for each in document.mentions
        if each.attributes.get("CompositeRole") != "IndividualMention"
    }


def scored_concepts(document: Document) -> set[Item]:
    return {(each.type, link.id) for each in document.mentions for link in each.links}


def scored_relations(document: Document) -> dict[Item, Relation]:
    return {
        (each.type, ends if each.directed else frozenset(ends)): each
        for each, ends in relations_with_ends(document)
    }


def relations_with_ends(document: Document) -> Iterator[tuple[Relation, Ends]]:
    """Leave out relations of unlinked mentions, which no corpus can hold."""
    spans = {each.id: (each.start, each.end) for each in document.mentions}
    for each in document.relations:
        if each.level == "mention":
            yield each, (spans[each.head], spans[each.tail])
        elif not (each.head.startswith(UNLINKED_PREFIX) or each.tail.startswith(UNLINKED_PREFIX)):
            yield each, (each.head, each.tail)


def has_right_link(gold: Mention, guess: Mention) -> bool:
    return any(link.id == first.id for link in gold.links for first in guess.links[:1])
