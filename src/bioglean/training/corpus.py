"""Reading training corpora, and setting some documents aside."""

import logging
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

from bioglean.arrays import Floats, Ints
from bioglean.document import Document
from bioglean.errors import InputError
from bioglean.formats.reading import PathName
from bioglean.labels import Relabelling, types_in

log = logging.getLogger("bioglean")

_MAX_WEIGHT = 100

Read = Callable[[PathName], Iterable[Document]]


class Split(NamedTuple):
    training: list[Document]
    held_out: list[Document]

    @property
    def documents(self) -> list[Document]:
        return self.training + self.held_out

    def labelled_for(self, labels: Sequence[str]) -> "Split":
        """Keep the documents that are annotated in full for any of some types."""
        kept = ([each for each in part if any(map(each.is_labelled_for, labels))] for part in self)
        return Split(*kept)


class Corpus(NamedTuple):
    path: str
    documents: list[Document]

    @property
    def name(self) -> str:
        return Path(self.path).name

    @property
    def counts(self) -> Counter[str]:
        """How many mentions, and then how many relations, it has of each type."""
        mentions = Counter(each.type for doc in self.documents for each in doc.mentions)
        return mentions + Counter(each.type for doc in self.documents for each in doc.relations)

    def describe(self) -> None:
        found = ", ".join(f"{count:,} {kind}" for kind, count in self.counts.items())
        log.info("%s: %s documents with %s", self.path, f"{len(self.documents):,}", found)


def read_corpus(path: PathName, read: Read) -> Corpus:
    """Read one corpus as it is, and say what it holds."""
    [corpus] = read_corpora([path], read, Relabelling({}, ()))
    corpus.describe()
    return corpus


def read_corpora(paths: Sequence[PathName], read: Read, rules: Relabelling) -> list[Corpus]:
    """A type that a corpus never has counts as unknown in it, not as absent."""
    corpora = {str(path): [each for each in read(path) if each.text.strip()] for path in paths}
    rules.check(corpora, applied=rules)
    corpora = rules.apply(corpora)
    for path, documents in corpora.items():
        if not any(each.mentions for each in documents):
            raise InputError(f"{path}: has no annotated mentions to learn from.")
        types = types_in(documents)
        for document in documents:
            if document.labelled is None:
                document.labelled = types
    return [Corpus(path, corpora[path]) for path in map(str, paths)]


def weights_of(documents: Iterable[Document]) -> Floats:
    """Return how often each document is drawn in an epoch, on average: its `meta.weight`, or 1."""
    weights = []
    for document in documents:
        weight = document.meta.get("weight", 1)
        if not isinstance(weight, int | float) or not 0 < weight <= _MAX_WEIGHT:
            raise InputError(
                f"Document {document.id}: meta.weight is {weight!r}. In training it says how often "
                f"to draw the document, and must be a number above 0 and up to {_MAX_WEIGHT}."
            )
        weights.append(weight)
    return np.array(weights, float)


def draw(weights: Floats, random: np.random.Generator) -> Ints:
    """Return one epoch's examples, each as often as its weight says, rounded at random."""
    counts = (weights + random.random(len(weights))).astype(np.int64)
    return np.arange(len(weights)).repeat(counts)


def split(corpora: Sequence[Corpus], dev: Corpus | None, *, share: float, seed: int) -> Split:
    """Hold out `dev`, or else that share of each corpus. No text is on both sides."""
    if dev:
        held_out = dev.documents
    else:
        random = np.random.default_rng(seed)
        held_out = [
            documents[place]
            for _, documents in corpora
            for place in random.permutation(len(documents))[: max(round(share * len(documents)), 1)]
        ]
    texts = {document.text for document in held_out}
    training = [each for _, documents in corpora for each in documents if each.text not in texts]
    if not training:
        raise InputError("No document is left to train on once some are held out. Add more.")
    if (
        repeats := sum(len(each.documents) for each in corpora)
        - len(training)
        - (0 if dev else len(held_out))
    ):
        log.warning("Left out of training, since their text is held out: %s", f"{repeats:,}")
    log.info(
        "Training on %s documents, with %s held out", f"{len(training):,}", f"{len(held_out):,}"
    )
    return Split(training, held_out)
