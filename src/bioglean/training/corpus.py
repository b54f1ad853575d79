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

log = logging.getLogger("bioglean")

_MAX_WEIGHT = 100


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
    name: str
    documents: list[Document]


def read_corpus(path: PathName, read: Callable[[PathName], Iterable[Document]]) -> Corpus:
    """Read one corpus. A type that it never has counts as unknown in it, not as absent."""
    documents = [document for document in read(path) if document.text.strip()]
    mentions = Counter(each.type for document in documents for each in document.mentions)
    relations = Counter(each.type for document in documents for each in document.relations)
    if not mentions:
        raise InputError(f"{path}: has no annotated mentions to learn from.")
    for document in documents:
        if document.labelled is None:
            document.labelled = [*mentions, *relations]
    found = ", ".join(f"{count:,} {kind}" for kind, count in (mentions + relations).items())
    log.info("%s: %s documents with %s", path, f"{len(documents):,}", found)
    return Corpus(Path(path).name, documents)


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
    log.info(
        "Training on %s documents, with %s held out", f"{len(training):,}", f"{len(held_out):,}"
    )
    return Split(training, held_out)
