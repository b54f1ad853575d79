"""A linear-chain CRF over many sentences at once, for training and for tagging."""

from functools import cached_property
from itertools import pairwise

import numpy as np

from bioglean.arrays import Floats, Ints, bounds_of, ranges
from bioglean.entities.tags import OUTSIDE, Spans, tags_of


class Lattice:
    """Every tag path through some sentences, with its probability.

    `emissions` is (tokens, tags) and `transitions` (from, to), both log scores with -inf for what
    is ruled out. Each sentence is taken to have an outside tag on either side of it.

    Inside, rows are ordered by step and then by sentence, longest first. The sentences still
    running at a step are then one slice, and there is no padding.
    """

    def __init__(self, emissions: Floats, transitions: Floats, sentence_bounds: Ints) -> None:
        starts, lengths = sentence_bounds[:-1], np.diff(sentence_bounds)
        running = np.bincount(lengths)[:0:-1].cumsum()[::-1]
        self._steps = [slice(*step) for step in pairwise(bounds_of(running).tolist())]
        by_length = starts[np.argsort(-lengths, kind="stable")]
        tokens = by_length[ranges(0 * running, running)] + np.arange(len(running)).repeat(running)
        self._rows = np.empty_like(tokens)
        self._rows[tokens] = np.arange(len(tokens))
        self._first_tokens, self._last_tokens = starts, sentence_bounds[1:] - 1
        self._transitions = transitions.astype(np.float64)
        self._scores = emissions.take(tokens, axis=0).astype(np.float64)
        self._scores[self._rows[self._first_tokens]] += self._transitions[OUTSIDE]
        self._scores[self._rows[self._last_tokens]] += self._transitions[:, OUTSIDE]

    def best_path(self) -> Ints:
        """Return each token's tag on its sentence's Viterbi path."""
        # With sentences on the last axis, the maximum runs over long contiguous rows.
        best = np.array(self._scores.T, dtype=np.float32, order="C")
        transitions = self._transitions.astype(np.float32)
        links = self._links()
        for before, step in links:
            best[:, step] += (best[:, None, before] + transitions[:, :, None]).max(axis=0)
        path = np.zeros(len(self._rows), np.int64)
        lasts = self._rows[self._last_tokens]
        path[lasts] = best[:, lasts].argmax(axis=0)
        for before, step in reversed(links):
            path[before] = (best[:, before] + transitions.take(path[step], axis=1)).argmax(axis=0)
        return path[self._rows]

    def log_partition(self) -> float:
        """Return the log of the summed weight of all paths, added up over the sentences."""
        *_, ratios = self._messages
        rows, tags = np.arange(len(ratios)), self._scores.argmax(axis=1)
        return float((self._scores[rows, tags] - np.log(ratios[rows, tags])).sum())

    def marginals(self) -> Floats:
        """Return (tokens, tags) probabilities."""
        forward, backward, _ = self._messages
        return (forward * backward)[self._rows]

    def expected_transitions(self) -> Floats:
        """Return how often each (from, to) is taken, in expectation."""
        forward, backward, ratios = self._messages
        inner = np.delete(np.arange(len(self._rows)), self._first_tokens)
        before, after = self._rows[inner - 1], self._rows[inner]
        counts: Floats = forward[before].T @ (ratios * backward)[after] * np.exp(self._transitions)
        marginals = self.marginals()
        counts[OUTSIDE] += marginals[self._first_tokens].sum(axis=0)
        counts[:, OUTSIDE] += marginals[self._last_tokens].sum(axis=0)
        return counts

    def span_probabilities(self, spans: Spans) -> Floats:
        """Return the probability of exactly each span and type. None may leave its sentence."""
        forward, backward, ratios = self._messages
        tokens, tags = tags_of(spans)
        bounds = bounds_of(spans.afters - spans.firsts)
        rows = self._rows[tokens]
        factors = np.exp(self._transitions)[np.roll(tags, 1), tags] * ratios[rows, tags]
        firsts, lasts = bounds[:-1], bounds[1:] - 1
        factors[firsts] = forward[rows[firsts], tags[firsts]]
        factors[lasts] *= backward[rows[lasts], tags[lasts]]
        return np.multiply.reduceat(factors, firsts)

    def _links(self) -> list[tuple[slice, slice]]:
        """Pair the rows of each step with those of the same sentences one step before."""
        return [
            (slice(before.start, before.start + step.stop - step.start), step)
            for before, step in pairwise(self._steps)
        ]

    @cached_property
    def _messages(self) -> tuple[Floats, Floats, Floats]:
        """Return forward and backward messages, and the emission weights over their scales."""
        weights = np.exp(self._transitions)
        ones = np.ones((len(weights), 1))
        # Emissions are log-probabilities, give or take a transition, so exp cannot overflow.
        ratios = np.exp(self._scores)
        forward = np.ones_like(ratios)
        links = self._links()
        for before, step in zip([None, *(each for each, _ in links)], self._steps, strict=False):
            arriving = forward[step] if before is None else forward[before] @ weights
            ratios[step] /= (arriving * ratios[step]) @ ones
            np.multiply(arriving, ratios[step], out=forward[step])
        backward = np.ones_like(ratios)
        for before, step in reversed(links):
            np.matmul(ratios[step] * backward[step], weights.T, out=backward[before])
        return forward, backward, ratios
