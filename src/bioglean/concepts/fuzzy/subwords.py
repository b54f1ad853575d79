"""Subwords by byte-pair encoding, and cutting terms into them by maximum matching."""

import heapq
from collections import Counter, defaultdict
from collections.abc import Iterable
from itertools import pairwise

from bioglean.concepts.names import Words

MAX_WORDS = 8
"""The most words or characters in a subword."""


def learn_subwords(terms: Iterable[Words], *, merges: int, min_count: int) -> list[Words]:
    """Merge the commonest pair of neighbours, until `merges` or until none has `min_count`.

    A run of Latin letters or of digits is one symbol from the start, as is a Chinese character.
    """
    symbols: list[list[Words]] = [[(word,) for word in term] for term in dict.fromkeys(terms)]
    counts: Counter[tuple[Words, Words]] = Counter()
    holders: dict[tuple[Words, Words], list[list[Words]]] = defaultdict(list)
    for term in symbols:
        for pair in pairwise(term):
            counts[pair] += 1
            holders[pair].append(term)
    heap = [(-count, pair) for pair, count in counts.items() if count >= min_count]
    heapq.heapify(heap)
    subwords: list[Words] = []
    while heap and len(subwords) < merges:
        negated, pair = heapq.heappop(heap)
        if -negated != counts[pair]:  # Counts only fall, so a stale entry can wait until now.
            if counts[pair] >= min_count:
                heapq.heappush(heap, (-counts[pair], pair))
        elif len(pair[0] + pair[1]) <= MAX_WORDS:
            subwords.append(pair[0] + pair[1])
            for new in _merge(pair, counts, holders):
                if counts[new] >= min_count:
                    heapq.heappush(heap, (-counts[new], new))
    return subwords


class Cutter:
    """Cuts terms into subwords, which it spells with a space between their words."""

    def __init__(self, subwords: Iterable[str]) -> None:
        self._subwords = {tuple(each.split()) for each in subwords}
        by_length = sorted(self._subwords, key=len)
        # The longest subword that opens or closes with each pair bounds the search.
        self._opening = {each[:2]: len(each) for each in by_length}
        self._closing = {each[-2:]: len(each) for each in by_length}

    def __call__(self, words: Words) -> list[str]:
        """Return the union of the forward and the backward maximum matching."""
        pieces = []
        start, end = 0, len(words)
        while start < len(words):
            size = self._opening.get(words[start : start + 2], 1)
            while size > 1 and words[start : start + size] not in self._subwords:
                size -= 1
            pieces.append(words[start : start + size])
            start += size
        while end > 0:
            size = min(self._closing.get(words[max(end - 2, 0) : end], 1), end)
            while size > 1 and words[end - size : end] not in self._subwords:
                size -= 1
            pieces.append(words[end - size : end])
            end -= size
        return [*map(" ".join, dict.fromkeys(pieces))]


def _merge(
    pair: tuple[Words, Words],
    counts: Counter[tuple[Words, Words]],
    holders: dict[tuple[Words, Words], list[list[Words]]],
) -> set[tuple[Words, Words]]:
    """Merge a pair wherever it stands, and return the pairs that this makes."""
    (left, right), merged, made = pair, pair[0] + pair[1], set()
    for term in holders.pop(pair, ()):
        place = 0
        while place < len(term) - 1:
            if term[place] == left and term[place + 1] == right:
                window = max(place - 1, 0)
                for old in pairwise(term[window : place + 3]):
                    counts[old] -= 1
                term[place : place + 2] = [merged]
                for new in pairwise(term[window : place + 2]):
                    counts[new] += 1
                    holders[new].append(term)
                    made.add(new)
            place += 1
    return made
