"""Scoring predicted documents against gold ones."""

from collections import defaultdict, deque
from collections.abc import Callable, Iterable, Iterator

import msgspec

from bioglean.document import Document
from bioglean.errors import InputError
from bioglean.scoring.counts import Counts
from bioglean.scoring.items import (
    Item,
    has_right_link,
    scored_concepts,
    scored_mentions,
    scored_relations,
)
from bioglean.scoring.mistakes import Mistake, mistakes_in

ALL_TYPES = "all"
MEASURES = {
    "mentions": "exact span and type",
    "concepts": "distinct ids in each document",
    "relations": "type, head and tail",
}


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
    errors: list[Mistake] | None = None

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
        if self.errors is not None:
            report["errors"] = msgspec.to_builtins(self.errors)
        return report


def score(
    gold: Iterable[Document], predicted: Iterable[Document], *, errors: bool = False
) -> Scores:
    """Score predictions, which are matched to the gold documents by id."""
    pairs = list(_matched(gold, predicted))
    scores = Scores(
        documents=len(pairs),
        mentions=_count(pairs, scored_mentions),
        concepts=_count(pairs, scored_concepts),
        relations=_count(pairs, scored_relations),
        links=_link_accuracy(pairs),
    )
    if errors:
        types = {*scores.mentions, *scores.relations}
        scores.errors = [each for pair in pairs for each in mistakes_in(*pair, types)]
    return scores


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
    pairs: list[tuple[Document, Document]], items_of: Callable[[Document], Iterable[Item]]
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


def _link_accuracy(pairs: list[tuple[Document, Document]]) -> dict[str, Accuracy]:
    by_type: dict[str, Accuracy] = defaultdict(Accuracy)
    total = Accuracy()
    for document, guess in pairs:
        found = {(each.start, each.end, each.type): each for each in guess.mentions}
        for mention in document.mentions:
            same = found.get((mention.start, mention.end, mention.type))
            if mention.links and same:
                is_right = has_right_link(mention, same)
                for accuracy in (by_type[mention.type], total):
                    accuracy.mentions += 1
                    accuracy.correct += is_right
    return dict(sorted(by_type.items())) | {ALL_TYPES: total} if by_type else {}
