"""Fuzzy search: the names that share most of their words' stems with a query."""

from collections import Counter
from collections.abc import Mapping
from math import log1p, sqrt
from pathlib import Path
from typing import NamedTuple

import msgspec
import numpy as np
from marisa_trie import Trie
from rapidfuzz import process
from rapidfuzz.distance import OSA

from bioglean.arrays import bounds_of
from bioglean.concepts.names import Words, stems_of, words_of
from bioglean.concepts.rewrites import DROPPED, Rewrites
from bioglean.runtime.logistic import Logistic
from bioglean.runtime.storage import open_array, open_trie, save_counts

_SHORTLIST = 12
_MAX_QUERY_STEMS = 20
_TYPO_LIKENESS = 0.9
_MIN_TYPO_LENGTH = 7
_NEGATIONS = frozenset(["non", "not", "no", "without", "非", "无", "不"])
_RISES = frozenset(stems_of(words_of("high higher increase elevation raised rise excess gain")))
_FALLS = frozenset(stems_of(words_of("low lower decrease reduced reduction fall drop decline")))

Stems = frozenset[str]


class Phrase(NamedTuple):
    """What a set of stems names. `documents` counts those of a corpus that use it so."""

    answer: int
    documents: int
    is_in_terminology: bool


class Features(NamedTuple):
    """The evidence for one answer. Coverage is by weight, and rare stems weigh more."""

    similarity: float
    query_coverage: float
    phrase_coverage: float
    covers_query: float
    covers_phrase: float
    matches_last_word: float
    log_documents: float
    is_learned: float
    lead: float
    conflicts: float
    log_phrases: float
    undroppable: float


PRIOR = Logistic(Features(4, 1, 2, 1, 1, 0.5, 0.5, 0, 4, -5, 0, 0), -6)
"""The ranker's weights before any examples."""


class OverlapIndex:
    """An inverted index from stems to phrases, which are names less their word order."""

    def __init__(self, folder: Path) -> None:
        self._stems = open_trie(folder / "stems.marisa")
        self._rewrites = msgspec.json.decode((folder / "swaps.json").read_bytes(), type=Rewrites)
        self._phrases = open_array(folder / "phrases.npy")
        self._documents = open_array(folder / "documents.npy")
        self._stem_rows = open_array(folder / "phrase_stems.npy")
        self._stem_bounds = open_array(folder / "phrase_bounds.npy").astype(np.int64)
        owners = np.arange(len(self._phrases), dtype=np.int32).repeat(np.diff(self._stem_bounds))
        self._postings = owners[np.argsort(self._stem_rows, kind="stable")]
        counts = np.bincount(self._stem_rows)
        self._posting_bounds: list[int] = bounds_of(counts).tolist()
        weights = np.log1p(len(self._phrases) / counts)
        self._weights: list[float] = weights.tolist()
        self._totals = np.bincount(owners, weights[self._stem_rows]).astype(np.float32)
        self._marks = {row for stem, row in self._stems.iteritems() if _is_mark(stem)}
        self._rises, self._falls = ({*map(self._stems.get, each)} for each in (_RISES, _FALLS))

    def search(self, words: Words, *, held_out: Phrase | None = None) -> dict[int, Features]:
        """Return the likeliest answers. `held_out` is what a corpus taught of this very name."""
        stems = list(dict.fromkeys(stems_of(words)))
        if not 0 < len(stems) <= _MAX_QUERY_STEMS:
            return {}
        rows = [self._stems.get(stem) for stem in stems]
        likes = [self._likes(stem, row) for stem, row in zip(stems, rows, strict=True)]
        rarest = log1p(len(self._phrases))
        weights = [rarest if row is None else self._weights[row] for row in rows]
        keeps = [1 - self._rewrites.get(stem, {}).get(DROPPED, 0) for stem in stems]
        marks = {row for stem, row in zip(stems, rows, strict=True) if _is_mark(stem)}
        opposites = self._opposites(stems)

        found: list[tuple[int, list[float]]] = []
        for phrase in self._shortlist(likes, weights):
            answer, is_in_terminology = self._phrases.item(phrase)
            own = self._stem_rows[slice(*self._stem_bounds[phrase : phrase + 2])].tolist()
            if held_out and not is_in_terminology and set(own) == set(rows):
                continue
            if not opposites.isdisjoint(own):
                continue
            matches, covered = _align(likes, own)
            of_query = sum(map(float.__mul__, matches, weights)) / sum(weights)
            of_phrase = sum(self._weights[row] * like for row, like in covered.items())
            of_phrase /= self._totals.item(phrase)
            documents = self._documents.item(answer)
            if held_out and held_out.answer == answer:
                documents = max(documents - held_out.documents, 0)
            evidence = [
                sqrt(of_query * of_phrase),
                of_query,
                of_phrase,
                all(matches),
                len(covered) == len(own),
                matches[-1],
                log1p(documents),
                not is_in_terminology,
                0.0,
                self._conflicts(marks, own, stems),
                0.0,
                sum(keep for keep, match in zip(keeps, matches, strict=True) if not match),
            ]
            found.append((answer, evidence))
        return _best_of_each(found)

    @staticmethod
    def write(
        folder: Path, phrases: Mapping[Stems, Phrase], documents: list[int], swaps: Rewrites
    ) -> None:
        """`documents` says, for each answer, how many of a corpus's documents have it."""
        stems = Trie({stem for phrase in phrases for stem in phrase})
        stems.save(str(folder / "stems.marisa"))
        columns = [("answer", "<u4"), ("is_in_terminology", "?")]
        table = [(phrase.answer, phrase.is_in_terminology) for phrase in phrases.values()]
        np.save(folder / "phrases.npy", np.array(table, columns))
        rows = [stems[stem] for phrase in phrases for stem in sorted(phrase)]
        save_counts(folder / "phrase_stems.npy", rows)
        save_counts(folder / "phrase_bounds.npy", bounds_of([*map(len, phrases)]))
        save_counts(folder / "documents.npy", documents)
        (folder / "swaps.json").write_bytes(msgspec.json.encode(swaps))

    def _likes(self, stem: str, row: int | None) -> dict[int, float]:
        """Return the stems that can stand for one, with how well each does."""
        likes = {}
        for other, share in self._rewrites.get(stem, {}).items():
            if other != DROPPED:
                likes[self._stems[other]] = sqrt(share)
        if row is not None:
            likes[row] = 1.0
        elif len(stem) >= _MIN_TYPO_LENGTH:
            near = self._stems.keys(stem[:3])
            if typo := process.extractOne(stem, near, scorer=OSA.distance, score_cutoff=1):
                likes[self._stems[typo[0]]] = _TYPO_LIKENESS
        return likes

    def _shortlist(self, likes: list[dict[int, float]], weights: list[float]) -> list[int]:
        bounds = self._posting_bounds
        shared = np.zeros(len(self._phrases), np.float32)
        for alternatives, weight in zip(likes, weights, strict=True):
            for row, like in alternatives.items():
                np.add.at(
                    shared,
                    self._postings[bounds[row] : bounds[row + 1]],
                    np.float32(like * sqrt(weight * self._weights[row])),
                )
        phrases = np.flatnonzero(shared > shared.max() / 4)
        scores = shared[phrases] ** 2 / self._totals[phrases]
        if len(phrases) > _SHORTLIST:
            # Ties at the cut must fall the same way on every processor, so they are sorted.
            is_high = scores >= np.partition(scores, -_SHORTLIST)[-_SHORTLIST]
            phrases, scores = phrases[is_high], scores[is_high]
        shortlist: list[int] = phrases[np.argsort(-scores, kind="stable")[:_SHORTLIST]].tolist()
        return shortlist

    def _opposites(self, stems: list[str]) -> set[int | None]:
        """Return the stems that point the other way: a rise in pressure is not a fall in it."""
        rises, falls = not _RISES.isdisjoint(stems), not _FALLS.isdisjoint(stems)
        return set() if rises == falls else self._falls if rises else self._rises

    def _conflicts(self, marks: set[int | None], own: list[int], stems: list[str]) -> bool:
        """Say whether a phrase adds a number or a negation to the query, or drops a negation."""
        own_marks = self._marks.intersection(own)
        is_denied = not _NEGATIONS.isdisjoint(stems)
        return not own_marks <= marks or (is_denied and own_marks != marks)


def _is_mark(stem: str) -> bool:
    return stem.isdigit() or stem in _NEGATIONS


def _align(likes: list[dict[int, float]], own: list[int]) -> tuple[list[float], dict[int, float]]:
    """Return how well each stem of the query is matched, and each matched stem of the phrase."""
    matches = []
    covered: dict[int, float] = {}
    for alternatives in likes:
        best = 0.0
        for row in own:
            if like := alternatives.get(row):
                best = max(best, like)
                covered[row] = max(covered.get(row, 0.0), like)
        matches.append(best)
    return matches, covered


def _best_of_each(found: list[tuple[int, list[float]]]) -> dict[int, Features]:
    found.sort(key=lambda each: -each[1][0])
    counts = Counter(answer for answer, _ in found)
    best: dict[int, Features] = {}
    for answer, evidence in found:
        if answer not in best:
            best[answer] = Features(*evidence)._replace(
                lead=evidence[0] - found[0][1][0], log_phrases=log1p(counts[answer] - 1)
            )
    return best
