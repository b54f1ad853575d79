"""Candidate pairs of mentions, and their passages as the classifiers take them."""

from collections.abc import Sequence
from itertools import product
from typing import NamedTuple

import msgspec
import numpy as np

from bioglean.arrays import Bools, Floats, Ints, ranges
from bioglean.document import Mention
from bioglean.relations.labels import Label, argument_types
from bioglean.relations.mentions.parses import Parses
from bioglean.text.batch import Batch

PADDING, BEFORE, FIRST, BETWEEN, SECOND, AFTER = range(6)
ROLES = 6
MAX_DISTANCE = 40
"""Distances are told apart up to this many tokens, either way."""

# These bound the pairs of one mention, so that work grows with a text's length, not its square.
MAX_MENTIONS_APART, MAX_TOKENS_APART = 32, 160


class Reach(msgspec.Struct, frozen=True):
    """How many sentences apart two mentions may be, and how many tokens are read beyond them."""

    sentences: int
    context: int
    path_only: bool = False


class Verdict(NamedTuple):
    """A class of the softmax: a label, and whether its head is the later mention."""

    label: Label
    is_reversed: bool


class PassageInputs(NamedTuple):
    """`words` is (distinct words, width), and the rest is (passages, steps), with padding last.

    `mirror` has the flat place that each step swaps with when its passage is read backward.
    """

    words: Floats
    word_ids: Ints
    roles: Ints
    types: Ints
    tags: Ints
    first_distances: Ints
    second_distances: Ints
    mirror: Ints


def verdicts_of(labels: Sequence[Label]) -> list[Verdict]:
    """Return the classes after the first, which is no relation."""
    return [Verdict(each, bool(way)) for each in labels for way in range(1 + each.directed)]


class Passages:
    """A batch's pairs, in document order. Pair `p` joins `firsts[p]` to the later `seconds[p]`.

    Both are places in `mentions`. `fits` is (pairs, classes), true where their types allow a class.
    """

    def __init__(
        self, batch: Batch, labels: Sequence[Label], reach: Reach, parses: Parses | None = None
    ) -> None:
        self._batch, self._reach, self._parses = batch, reach, parses
        names = argument_types(labels)
        self.mentions: list[Mention] = []
        spans, documents = [np.zeros((2, 0), np.int64)], []
        for number, analysis in enumerate(batch.analyses):
            own = [each for each in analysis.document.mentions if each.type in names]
            own = [each for each in own if analysis.document.text[each.start : each.end].strip()]
            own.sort(key=lambda each: (each.start, each.end))
            tokens = np.array(analysis.token_spans((each.start, each.end) for each in own))
            spans.append(tokens + batch.document_bounds[number])
            self.mentions += own
            documents += [number] * len(own)
        self._starts, self._ends = np.concatenate(spans, axis=1)
        self._sentences = batch.sentence_bounds.searchsorted(self._starts, "right") - 1
        kinds = np.array([names.index(each.type) for each in self.mentions], np.int64)
        self._types = np.zeros(len(batch.word_ids), np.int64)
        lengths = self._ends - self._starts
        self._types[ranges(self._starts, lengths)] = 1 + kinds.repeat(lengths)
        self._kinds = kinds

        firsts, seconds = self._near(np.array(documents, np.int64))
        fits = _fitting_types(names, verdicts_of(labels))[kinds[firsts], kinds[seconds]]
        is_kept = fits[:, 1:].any(axis=1)
        self.firsts, self.seconds = firsts[is_kept], seconds[is_kept]
        self.fits: Bools = fits[is_kept]
        self.documents: Ints = np.array(documents, np.int64)[self.firsts]
        self.sentences: Ints = self._sentences[np.column_stack([self.firsts, self.seconds])]

    def __len__(self) -> int:
        return len(self.firsts)

    def extents(self, pairs: Ints) -> tuple[Ints, Ints]:
        """Return the first token of each passage, and the token after its last."""
        firsts, seconds, context = self.firsts[pairs], self.seconds[pairs], self._reach.context
        lowest, highest = self._batch.sentence_bounds[self.sentences[pairs] + np.arange(2)].T
        ends = np.maximum(self._ends[firsts], self._ends[seconds])
        starts = np.maximum(self._starts[firsts] - context, lowest)
        return starts, np.minimum(ends + context, np.maximum(highest, ends))

    def layout(self, pairs: Ints) -> tuple[Ints, Ints, Ints]:
        """Return (passages, steps) tokens, their roles, and their distances to the two mentions."""
        starts, afters = self.extents(pairs)
        steps = np.arange((afters - starts).max())
        tokens, is_real = starts[:, None] + steps, steps < (afters - starts)[:, None]
        both = np.stack([self.firsts[pairs], self.seconds[pairs]])
        if self._parses and self._reach.path_only:
            is_real &= self._parses.on_paths(tokens, self._starts[both], self._ends[both])
            order = np.argsort(~is_real, axis=1, kind="stable")[:, : is_real.sum(axis=1).max()]
            tokens = np.take_along_axis(tokens, order, axis=1)
            is_real = np.take_along_axis(is_real, order, axis=1)
        tokens = np.where(is_real, tokens, starts[:, None])
        nearest = tokens.clip(self._starts[both][..., None], self._ends[both][..., None] - 1)
        first, second = distances = tokens - nearest
        places = [~is_real, second == 0, first == 0, first < 0, second < 0]
        return (
            tokens,
            np.select(places, [PADDING, SECOND, FIRST, BEFORE, BETWEEN], AFTER),
            distances,
        )

    def inputs(self, pairs: Ints, words: Floats) -> tuple[PassageInputs, Ints]:
        """Encode some pairs. `words` has a row for each word of the batch; say which are used."""
        tokens, roles, distances = self.layout(pairs)
        used, word_ids = np.unique(self._batch.word_ids[tokens], return_inverse=True)
        own_types = [1 + self._kinds[each[pairs]][:, None] for each in (self.firsts, self.seconds)]
        steps, lengths = np.arange(roles.shape[1]), (roles != PADDING).sum(axis=1, keepdims=True)
        mirror = np.where(steps < lengths, lengths - 1 - steps, steps)
        first, second = distances.clip(-MAX_DISTANCE, MAX_DISTANCE)
        inputs = PassageInputs(
            words[used],
            word_ids,
            roles,
            np.select([roles == FIRST, roles == SECOND], own_types, self._types[tokens]),
            self._parses.tags[tokens] if self._parses else np.zeros_like(tokens),
            first,
            second,
            mirror + len(steps) * np.arange(len(pairs))[:, None],
        )
        return inputs, used

    def _near(self, documents: Ints) -> tuple[Ints, Ints]:
        sentences, numbers = self._sentences, np.arange(len(documents))
        afters = np.minimum.reduce(
            [
                documents.searchsorted(documents, "right"),
                sentences.searchsorted(sentences + self._reach.sentences, "right"),
                self._starts.searchsorted(self._starts + MAX_TOKENS_APART, "right"),
                numbers + 1 + MAX_MENTIONS_APART,
            ]
        )
        counts = afters - numbers - 1
        firsts, seconds = numbers.repeat(counts), ranges(numbers + 1, counts)
        differ = (self._starts[firsts] != self._starts[seconds]) | (
            self._ends[firsts] != self._ends[seconds]
        )
        return firsts[differ], seconds[differ]


def _fitting_types(names: list[str], verdicts: list[Verdict]) -> Bools:
    """Return (earlier type, later type, classes)."""
    fits = np.ones((len(names), len(names), 1 + len(verdicts)), bool)
    for (row, first), (column, second) in product(enumerate(names), repeat=2):
        fits[row, column, 1:] = [
            label.takes(second, first) if is_reversed else label.takes(first, second)
            for label, is_reversed in verdicts
        ]
    return fits
