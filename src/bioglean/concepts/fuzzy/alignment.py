"""Lining queries up with phrases, unit by unit, for many pairs at once."""

import zlib
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from bioglean.arrays import Bools, Floats, Ints, bounds_of, gather_runs, owners_of, ranks_within
from bioglean.concepts.fuzzy.phrases import Phrases, Unit
from bioglean.concepts.fuzzy.units import KINDS, PAIR, PLAIN

MAX_UNITS = 63
"""The units of a query that are lined up: each has a bit in a mask."""


class Leftovers(NamedTuple):
    """The units on one side that the other does not have: their pairs, identities and kinds."""

    pairs: Ints
    units: Ints
    kinds: Ints


class Queries:
    """The units of many queries, laid end to end."""

    def __init__(self, phrases: Phrases, texts: Sequence[Sequence[str]]) -> None:
        self._phrases = phrases
        self.units: list[list[Unit]] = [[*map(phrases.unit, each[:MAX_UNITS])] for each in texts]
        flat = [unit for units in self.units for unit in units]
        self.bounds = bounds_of([*map(len, self.units)])
        owners = owners_of(self.bounds)
        self.weights = np.array([unit.weight for unit in flat])
        self.kinds = np.array([unit.kind for unit in flat], np.int64)
        self.keeps = np.array([unit.keep for unit in flat])
        hashes = (zlib.crc32(unit.encode()) for each in texts for unit in each[:MAX_UNITS])
        self.identities = np.fromiter(hashes, np.int64, len(flat))
        self.bits = 1 << ranks_within(owners)
        self.totals = np.bincount(owners, self.weights, len(texts))
        self.last_bits = np.zeros(len(texts), np.int64)
        np.maximum.at(self.last_bits, owners, self.bits * (self.kinds != PAIR))

        # A table from (query, a unit that can stand for one of its own) to that one.
        places = np.arange(len(flat)).repeat([len(unit.likes) for unit in flat])
        rows, likes = np.array([each for unit in flat for each in unit.likes]).reshape(-1, 2).T
        keys = self._key(owners[places], rows.astype(np.int64))
        order = np.lexsort((-likes, keys))
        self._keys = np.append(keys[order], np.iinfo(np.int64).max)
        self._places, self._likes = np.append(places[order], 0), np.append(likes[order], 0)

    def find(self, queries: Ints, rows: Ints) -> tuple[Ints, Floats]:
        """Return the unit of each query that another unit best stands for, and how well, or 0."""
        keys = self._key(queries, rows)
        at = self._keys.searchsorted(keys)
        return self._places[at], self._likes[at] * (self._keys[at] == keys)

    def weight_of(self, queries: Ints, masks: Ints) -> Floats:
        """Add up the weights of the units of each query that its mask has."""
        places, owners = gather_runs(self.bounds, queries)
        weights = self.weights[places] * (self.bits[places] & masks[owners] > 0)
        sums: Floats = np.bincount(owners, weights, len(queries)).astype(np.float64)
        return sums

    def _key(self, queries: Ints, rows: Ints) -> Ints:
        keys: Ints = queries * len(self._phrases.weights) + rows
        return keys


class Alignment:
    """How far each of some phrases, none of them empty, matches its query.

    Coverage is the share of a side's weight that the other has. `masks` has a bit for each unit
    of the query that is matched.
    """

    def __init__(self, phrases: Phrases, queries: Queries, asking: Ints, found: Ints) -> None:
        self._phrases, self._queries, self._asking = phrases, queries, asking
        places, self._pairs = gather_runs(phrases.unit_bounds, found)
        self._rows = phrases.unit_rows[places].astype(np.int64)
        matched, self._likes = queries.find(asking[self._pairs], self._rows)
        self.are_opposed = self._sum(self._pairs, self._likes < 0) > 0
        self._likes = self._likes.clip(0)
        weights = phrases.weights[self._rows]
        starts = self._pairs.searchsorted(np.arange(len(found)))
        self.masks: Ints = np.bitwise_or.reduceat(queries.bits[matched] * (self._likes > 0), starts)
        of_query = self._sum(self._pairs, queries.weights[matched] * self._likes)
        self.query_coverage: Floats = np.minimum(of_query / queries.totals[asking], 1)
        self.phrase_coverage: Floats = self._sum(self._pairs, weights * self._likes)
        self.phrase_coverage /= self._sum(self._pairs, weights)
        self.similarity: Floats = np.sqrt(self.query_coverage * self.phrase_coverage)

    def describe(self) -> tuple[dict[str, Floats], Leftovers, Leftovers]:
        """Return features of each pair, what its query has beyond its phrase, and the reverse."""
        queries, phrases, count = self._queries, self._phrases, len(self._asking)
        places, pairs = gather_runs(queries.bounds, self._asking)
        is_missed = queries.bits[places] & self.masks[pairs] == 0
        places, pairs = places[is_missed], pairs[is_missed]
        missed = Leftovers(pairs, queries.identities[places], queries.kinds[places])
        rows = self._rows[self._likes == 0]
        added = Leftovers(self._pairs[self._likes == 0], rows, phrases.kinds[rows].astype(np.int64))
        lacks, adds = (
            np.bincount(each.pairs * KINDS + each.kinds, minlength=count * KINDS).reshape(-1, KINDS)
            for each in (missed, added)
        )
        features = {
            "similarity": self.similarity,
            "shares nothing": self.masks == 0,
            "is opposed": self.are_opposed,
            "query coverage": self.query_coverage,
            "phrase coverage": self.phrase_coverage,
            "covers query": lacks[:, :-2].sum(axis=1) == 0,
            "covers phrase": adds[:, :PAIR].sum(axis=1) == 0,
            "matches last word": self.masks & queries.last_bits[self._asking] > 0,
            "lacks words": np.log1p(
                self._sum(pairs, queries.keeps[places] * (missed.kinds == PLAIN))
            ),
            "adds words": np.log1p(
                self._sum(added.pairs, phrases.keeps[rows] * (added.kinds == PLAIN))
            ),
            "adds pairs": np.log1p(adds[:, PAIR]),
        }
        for kind in range(PLAIN + 1, PAIR):
            has_lack, has_addition = lacks[:, kind] > 0, adds[:, kind] > 0
            features |= {
                f"lacks {kind}": has_lack,
                f"adds {kind}": has_addition,
                f"swaps {kind}": has_lack & has_addition,
            }
        return features, missed, added

    def _sum(self, pairs: Ints, values: Floats | Bools) -> Floats:
        sums: Floats = np.bincount(pairs, values, len(self._asking)).astype(np.float64)
        return sums
