"""Annotated documents as batches of windows for the tagger."""

import math
from collections.abc import Iterator, Mapping
from typing import NamedTuple

import numpy as np

from bioglean.arrays import Bools, Ints, bounds_of, ranges
from bioglean.document import Document
from bioglean.entities.features import Lanes, WordInputs, lanes, window_bounds, word_inputs
from bioglean.entities.tags import OUTSIDE, Spans, tag_count, tags_of
from bioglean.runtime.tally import Tally
from bioglean.text.batch import Analysis, Batch
from bioglean.text.folding import vector_key
from bioglean.text.lexicon import Lexicon
from bioglean.training.config import TaggerConfig
from bioglean.training.corpus import draw, weights_of
from bioglean.vectors.table import Vectors


class Windows(NamedTuple):
    """One training batch. `word_ids` points each token at a row of `words` and of `tuned`."""

    words: WordInputs
    tuned: Ints
    word_ids: Ints
    matches: Ints
    lanes: Lanes
    permitted: Bools
    sentence_bounds: Ints


class TaggerExamples:
    """A corpus, encoded once."""

    def __init__(
        self,
        documents: list[Document],
        *,
        types: list[str],
        vectors: Vectors,
        tuned: Mapping[str, int],
        lexicon: Lexicon,
        config: TaggerConfig,
    ) -> None:
        self.unlearnable = Tally()
        self._batch = batch = Batch(documents)
        self._batch_tokens = config.batch_tokens
        self._words = word_inputs(batch.words, vectors)
        self._tuned = np.array([tuned.get(vector_key(word), 0) for word in batch.words], np.int64)
        self._matches = lexicon.match(batch)
        self._permitted = np.concatenate(
            [permitted_tags(analysis, types, self.unlearnable) for analysis in batch.analyses]
        )
        lengths = [
            np.diff(window_bounds(analysis.sentences, config.window_tokens))
            for analysis in batch.analyses
        ]
        self._lengths = np.concatenate(lengths)
        self._weights = weights_of(documents).repeat([*map(len, lengths)])
        self._starts = bounds_of(self._lengths)[:-1]

    def batch_count(self) -> int:
        return math.ceil(float(self._lengths @ self._weights) / self._batch_tokens)

    def batches(self, random: np.random.Generator) -> Iterator[Windows]:
        """Yield one epoch's windows, with those of like length together."""
        drawn = draw(self._weights, random)
        order = drawn[np.argsort(self._lengths[drawn] * random.uniform(0.9, 1.1, len(drawn)))]
        numbers = (self._lengths[order].cumsum() - 1) // self._batch_tokens
        groups = np.split(order, np.flatnonzero(np.diff(numbers)) + 1)
        for group in random.permutation(len(groups)) if len(drawn) else ():
            yield self._windows(groups[group])

    def _windows(self, windows: Ints) -> Windows:
        lengths = self._lengths[windows]
        tokens = ranges(self._starts[windows], lengths)
        words, word_ids = np.unique(self._batch.word_ids[tokens], return_inverse=True)
        bounds = self._batch.sentence_bounds
        sentence_starts = np.flatnonzero(bounds[bounds.searchsorted(tokens)] == tokens)
        return Windows(
            WordInputs._make(part[words] for part in self._words),
            self._tuned[words],
            word_ids,
            self._matches[tokens].astype(np.int64),
            lanes(lengths),
            self._permitted[tokens],
            np.append(sentence_starts, len(tokens)),
        )


def permitted_tags(analysis: Analysis, types: list[str], unlearnable: Tally) -> Bools:
    """Return (tokens, tags), true where a tag agrees with what the document says.

    A type that the document is not labelled for may stand anywhere outside its mentions. So may
    any tag on a mention that tags cannot express, which teaches nothing rather than an error.
    """
    document = analysis.document
    permitted = np.zeros((len(analysis.tokens.words), tag_count(len(types))), bool)
    permitted[:, OUTSIDE] = True
    permitted[:, 1:] = np.repeat([not document.is_labelled_for(each) for each in types], 4)
    mentions = [mention for mention in document.mentions if mention.type in types]
    mentions.sort(key=lambda mention: mention.start - mention.end)
    firsts, afters = analysis.token_spans((mention.start, mention.end) for mention in mentions)
    sentences = analysis.sentences.searchsorted([firsts, afters - 1], "right")
    is_taken = np.zeros(len(permitted), bool)
    learnable = []
    for number, mention in enumerate(mentions):
        first, after = firsts.item(number), afters.item(number)
        if mention.fragments:
            problem = "discontinuous mentions"
        elif first >= after or analysis.offsets(first, after) != (mention.start, mention.end):
            problem = "mentions off token boundaries"
        elif sentences[0, number] != sentences[1, number]:
            problem = "mentions across sentences"
        elif is_taken[first:after].any():
            problem = "mentions that overlap a longer one"
        else:
            is_taken[first:after] = True
            learnable.append((first, after, types.index(mention.type)))
            continue
        permitted[first:after] = True
        unlearnable.add(f"{problem}, which are not learned", f"{document.id}, {mention.text!r}")
    tokens, tags = tags_of(Spans(*np.array(learnable, np.int64).reshape(-1, 3).T))
    permitted[tokens] = False
    permitted[tokens, tags] = True
    return permitted
