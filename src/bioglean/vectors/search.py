"""Exact nearest neighbours by cosine, in blocks of bounded memory."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

import numpy as np

from bioglean.arrays import Floats, Ints
from bioglean.errors import InputError
from bioglean.text.folding import vector_key
from bioglean.vectors.table import Vectors, unit_rows

_QUERIES_A_BLOCK, _ROWS_A_BLOCK = 1024, 2048


class Neighbour(NamedTuple):
    word: str
    similarity: float


def neighbours(
    vectors: Vectors, words: Iterable[str] | None = None, *, top: int = 10
) -> Iterator[tuple[str, list[Neighbour]]]:
    """Yield each word, by default all of them, with the other words nearest to it."""
    queries = vectors.words if words is None else [words] if isinstance(words, str) else list(words)
    rows = np.array([row_of(vectors, word) for word in queries], np.int64)
    for start in range(0, len(rows), _QUERIES_A_BLOCK):
        own = rows[start : start + _QUERIES_A_BLOCK]
        found, cosines = nearest(vectors.matrix[own], vectors.matrix, top=top, own_rows=own)
        results = zip(
            queries[start : start + len(own)], found.tolist(), cosines.tolist(), strict=True
        )
        for word, others, similarities in results:
            yield word, [*map(Neighbour, map(vectors.words.__getitem__, others), similarities)]


def row_of(vectors: Vectors, word: str) -> int:
    """Find a word as it is typed or, failing that, as the pipeline would key it."""
    for key in (word, word.lower(), vector_key(word)):
        if key in vectors.index:
            return vectors.index[key]
    raise InputError(f"There is no vector for {word!r}.")


def nearest(
    queries: Floats, matrix: Floats, *, top: int, own_rows: Ints | None = None
) -> tuple[Ints, Floats]:
    """Return (queries, top) rows of `matrix` and their cosines, nearest first and ties by row.

    `own_rows` gives each query a row that it may not find.
    """
    top = min(top, len(matrix) - (own_rows is not None))
    rows = np.zeros((len(queries), top), np.int64)
    cosines = np.full((len(queries), top), -np.inf, np.float32)
    size = max(_ROWS_A_BLOCK, top + 1)
    for first in range(0, len(queries) if top else 0, _QUERIES_A_BLOCK):
        own = slice(first, first + _QUERIES_A_BLOCK)
        block = unit_rows(queries[own])
        for start in range(0, len(matrix), size):
            scores = block @ unit_rows(matrix[start : start + size]).T
            if own_rows is not None:
                [here] = np.nonzero((own_rows[own] >= start) & (own_rows[own] < start + size))
                scores[here, own_rows[own][here] - start] = -np.inf
            _merge(scores, start, rows[own], cosines[own])
    return rows, cosines


def _merge(scores: Floats, start: int, rows: Ints, cosines: Floats) -> None:
    """Fold a block's scores into the best so far. After the first block, few beat those."""
    top = rows.shape[1]
    if start:
        passing = np.flatnonzero(scores > cosines[:, -1:])
    else:
        passing = np.flatnonzero(scores >= np.partition(scores, -top, axis=1)[:, -top, None])
    owners, columns = divmod(passing, scores.shape[1])
    changed = np.unique(owners)
    owners = np.concatenate([changed.repeat(top), owners])
    all_cosines = np.concatenate([cosines[changed].ravel(), scores.ravel()[passing]])
    order = np.lexsort((-all_cosines, owners))
    best = order[owners[order].searchsorted(changed)[:, None] + np.arange(top)]
    rows[changed] = np.concatenate([rows[changed].ravel(), columns + start])[best]
    cosines[changed] = all_cosines[best]
