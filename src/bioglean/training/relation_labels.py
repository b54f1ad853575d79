"""What a corpus says of its relations: their level, direction and the types that they join."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from typing import Literal

from bioglean.document import Document, concepts_of
from bioglean.relations.labels import Label

Level = Literal["mention", "concept"]

_DISTINCT_SHARE = 0.95


def relation_level(documents: Iterable[Document]) -> Level:
    """Return the level that most of a corpus's relations have."""
    counts = Counter(each.level for document in documents for each in document.relations)
    return "mention" if counts["mention"] > counts["concept"] else "concept"


def relation_labels(documents: Sequence[Document], level: Level) -> list[Label]:
    """Return the types of relation at one level. One is directed unless most of its cases say not.

    Types that the same documents are labelled for, and that seldom share a pair, are one family.
    """
    arguments: dict[str, set[tuple[str, str]]] = defaultdict(set)
    directed: Counter[str] = Counter()
    pairs: dict[str, set[tuple[int, str, str]]] = defaultdict(set)
    for number, document in enumerate(documents):
        types = {
            each: mention.type
            for mention in (document.mentions if document.relations else ())
            for each in (concepts_of(mention) if level == "concept" else [mention.id])
        }
        for each in document.relations:
            if each.level == level and each.head in types and each.tail in types:
                arguments[each.type].add((types[each.head], types[each.tail]))
                directed[each.type] += 1 if each.directed else -1
                pairs[each.type].add((number, each.head, each.tail))
    by_corpus: dict[bytes, list[str]] = defaultdict(list)
    for name in sorted(arguments):
        by_corpus[bytes(each.is_labelled_for(name) for each in documents)].append(name)
    families = [family for names in by_corpus.values() for family in _exclusive(names, pairs)]
    return [
        Label(name, sorted(arguments[name]), True, number)
        if directed[name] >= 0
        else Label(name, sorted({(min(x), max(x)) for x in arguments[name]}), False, number)
        for number, family in enumerate(families)
        for name in family
    ]


def _exclusive(names: list[str], pairs: dict[str, set[tuple[int, str, str]]]) -> list[list[str]]:
    distinct = {pair for name in names for pair in pairs[name]}
    is_exclusive = len(distinct) >= _DISTINCT_SHARE * sum(len(pairs[name]) for name in names)
    return [names] if is_exclusive else [[name] for name in names]
