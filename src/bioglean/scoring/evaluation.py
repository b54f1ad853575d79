"""Scoring predicted documents against gold ones."""

from collections import defaultdict, deque
from collections.abc import Callable, Hashable, Iterable, Iterator

import msgspec

from bioglean.document import UNLINKED_PREFIX, Document, Relation
from bioglean.errors import InputError
from bioglean.scoring.counts import Counts

ALL_TYPES = "all"
MEASURES = {
    "mentions": "exact span and type",
    "concepts": "distinct ids in each document",
    "relations": "type, head and tail",
}

Item = tuple[str, Hashable]


class Accuracy(msgspec.Struct):
    """Gold mentions that have an id and were found, and how many have a gold id as first link."""

    mentions: int = 0
    correct: int = 0

    @property
    def accuracy(self) -> float:
        return self.correct / self.mentions if self.mentions else 0.0


class Scores(msgspec.Struct):
    """Each measure by type and under `all`. Only the types that the gold has are scored."""

    documents: int
    mentions: dict[str, Counts]
    concepts: dict[str, Counts]
    relations: dict[str, Counts]
    links: dict[str, Accuracy]

    def to_dict(self) -> dict[str, object]:
        """Return the counts with their ratios, as plain data."""
        report: dict[str, object] = {"documents": self.documents}
        for measure in (*MEASURES, "links"):
            ratios = ("accuracy",) if measure == "links" else ("precision", "recall", "f1")
            report[measure] = {
                kind: {name: round(getattr(counts, name), 4) for name in ratios}
                | msgspec.structs.asdict(counts)
                for kind, counts in getattr(self, measure).items()
            }
        return report


def score(gold: Iterable[Document], predicted: Iterable[Document]) -> Scores:
    """Score predictions, which are matched to the gold documents by id."""
    pairs = list(_matched(gold, predicted))
    return Scores(
        documents=len(pairs),
        mentions=_count(pairs, _mentions),
        concepts=_count(pairs, _concepts),
        relations=_count(pairs, _relations),
        links=_link_accuracy(pairs),
    )


def _matched(
    gold: Iterable[Document], predicted: Iterable[Document]
) -> Iterator[tuple[Document, Document]]:
    by_id: dict[str, deque[Document]] = defaultdict(deque)
    for document in predicted:
        by_id[document.id].append(document)
    for document in gold:
        if not by_id[document.id]:
            raise InputError(f"Gold document {document.id} is not among the predictions.")
        guess = by_id[document.id].popleft()
        if len(guess.text.rstrip()) != len(document.text.rstrip()):
            raise InputError(f"Document {document.id} has another text in the predictions.")
        yield document, guess
    if extra := next((name for name, left in by_id.items() if left), None):
        raise InputError(f"Predicted document {extra} is not among the gold documents.")


def _count(
    pairs: list[tuple[Document, Document]], items_of: Callable[[Document], Iterator[Item]]
) -> dict[str, Counts]:
    rows = [(gold, set(items_of(gold)), set(items_of(guess))) for gold, guess in pairs]
    counts = {kind: Counts() for kind in sorted({kind for _, gold, _ in rows for kind, _ in gold})}
    total = Counts()
    for document, *both in rows:
        for kind in filter(document.is_labelled_for, counts):
            gold, predicted = ({item for own, item in items if own == kind} for items in both)
            counts[kind].add(gold, predicted)
            total.add(gold, predicted)
    return counts | {ALL_TYPES: total} if counts else {}


def _mentions(document: Document) -> Iterator[Item]:
    """Leave out the parts of composite mentions, which only BC5CDR's BioC form spells out."""
    for each in document.mentions:
        if each.attributes.get("CompositeRole") != "IndividualMention":
            yield each.type, (each.start, each.end)


def _concepts(document: Document) -> Iterator[Item]:
    return ((each.type, link.id) for each in document.mentions for link in each.links)


def _relations(document: Document) -> Iterator[Item]:
    """Leave out relations of unlinked mentions, which no corpus can hold."""
    spans = {each.id: (each.start, each.end) for each in document.mentions}

    def arguments(relation: Relation) -> Hashable:
        pair = (relation.head, relation.tail)
        ends = pair if relation.level == "concept" else tuple(spans[each] for each in pair)
        return ends if relation.directed else frozenset(ends)

    for each in document.relations:
        if not (each.head.startswith(UNLINKED_PREFIX) or each.tail.startswith(UNLINKED_PREFIX)):
            yield each.type, arguments(each)


def _link_accuracy(pairs: list[tuple[Document, Document]]) -> dict[str, Accuracy]:
    by_type: dict[str, Accuracy] = defaultdict(Accuracy)
    total = Accuracy()
    for document, guess in pairs:
        found = {(each.start, each.end, each.type): each.links for each in guess.mentions}
        for mention in document.mentions:
            links = found.get((mention.start, mention.end, mention.type))
            if mention.links and links is not None:
                is_right = any(link.id == first.id for link in mention.links for first in links[:1])
                for accuracy in (by_type[mention.type], total):
                    accuracy.mentions += 1
                    accuracy.correct += is_right
    return dict(sorted(by_type.items())) | {ALL_TYPES: total} if by_type else {}
