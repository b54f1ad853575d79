"""What a mapping between two sets is fitted on and judged by, and its linear rivals."""

from collections.abc import Callable, Iterator
from typing import Literal, NamedTuple

import msgspec
import numpy as np

from bioglean.arrays import Floats, Ints
from bioglean.errors import InputError
from bioglean.vectors.search import nearest
from bioglean.vectors.table import Vectors, unit_rows

PivotChoice = Literal["frequent", "random", "all"]
Projection = Callable[[Floats], Floats]

MIN_PIVOTS = 50
_HELD_OUT_SHARE, _MAX_HELD_OUT = 1 / 6, 2000
_ROWS_A_BLOCK = 4096


class Space:
    """A set's vectors, centred and of unit length, and the way back to its own centre and scale.

    The centre is that of the pivots. A large set's own lies among its rare words, and the linear
    maps, which have no bias to make up for that, would look worse than they are.
    """

    def __init__(self, vectors: Vectors, pivots: Ints) -> None:
        self.vectors = vectors
        self._centre = vectors.matrix[pivots].mean(axis=0, dtype=np.float64).astype(np.float32)
        sample = vectors.matrix[:: 1 + len(vectors) // 10_000] - self._centre
        self._length = np.median(np.linalg.norm(sample, axis=1))

    def normalised(self, rows: Ints | slice) -> Floats:
        return unit_rows(self.vectors.matrix[rows] - self._centre)

    def blocks(self) -> Iterator[tuple[slice, Floats]]:
        for start in range(0, len(self.vectors), _ROWS_A_BLOCK):
            rows = slice(start, start + _ROWS_A_BLOCK)
            yield rows, self.normalised(rows)

    def restored(self, directions: Floats) -> Floats:
        vectors: Floats = unit_rows(directions) * self._length + self._centre
        return vectors


class Pivots(NamedTuple):
    """Words that both sets have: their normalised vectors in each, and their rows in the target."""

    sources: Floats
    targets: Floats
    rows: Ints


class Alignment(NamedTuple):
    """Two sets, with shuffled pivots to train on and others that are held out."""

    source: Space
    target: Space
    training: Pivots
    held_out: Pivots
    shared_words: int


class Quality(msgspec.Struct):
    """How a map does on held-out pivots.

    `error` is the mean squared distance to the word's own target vector, both being of unit length.
    `retrieval` is how often that vector is the nearest of the whole target set.
    """

    error: float
    retrieval: float


class MappingReport(msgspec.Struct):
    shared_words: int
    training_pivots: int
    held_out_pivots: int
    network: Quality
    least_squares: Quality
    procrustes: Quality


def align(
    source: Vectors, target: Vectors, *, choice: PivotChoice, count: int, folds: int, seed: int
) -> Alignment:
    source_rows = source.rows(target.words)
    shared = np.flatnonzero(source_rows >= 0)
    random = np.random.default_rng(seed)
    chosen = random.permutation(shared) if choice == "random" else shared
    chosen = random.permutation(chosen if choice == "all" else chosen[:count])
    needed = max(MIN_PIVOTS, 3 * folds)
    if len(chosen) < needed:
        raise InputError(
            f"There are only {len(chosen):,} pivots, from {len(shared):,} words that the two sets "
            f"share, and at least {needed} are needed. Words must match exactly, case included."
        )
    held_out_count = min(round(_HELD_OUT_SHARE * len(chosen)), _MAX_HELD_OUT)
    held_out, training = np.split(chosen, [held_out_count])
    sources, targets = Space(source, source_rows[training]), Space(target, training)

    def pivots(rows: Ints) -> Pivots:
        return Pivots(sources.normalised(source_rows[rows]), targets.normalised(rows), rows)

    return Alignment(sources, targets, pivots(training), pivots(held_out), len(shared))


def least_squares(pivots: Pivots) -> Projection:
    weights = np.linalg.lstsq(pivots.sources, pivots.targets)[0]
    return lambda sources: sources @ weights


def procrustes(pivots: Pivots) -> Projection:
    left, _, right = np.linalg.svd(pivots.sources.T @ pivots.targets, full_matrices=False)
    return lambda sources: sources @ left @ right


def judge(project: Projection, held_out: Pivots, targets: Floats) -> Quality:
    mapped = unit_rows(project(held_out.sources))
    error = np.square(mapped - held_out.targets).sum(axis=1).mean()
    found, _ = nearest(mapped, targets, top=1)
    return Quality(round(float(error), 4), round(float((found[:, 0] == held_out.rows).mean()), 4))
