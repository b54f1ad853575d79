"""Names for the array types in signatures, and index arithmetic for ragged data."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

Floats = NDArray[np.floating[Any]]
Ints = NDArray[np.integer[Any]]
Bools = NDArray[np.bool_]


def bounds_of(lengths: ArrayLike) -> Ints:
    """Return where each run starts when runs are laid end to end, and where the last one ends."""
    return np.concatenate(([0], np.cumsum(lengths, dtype=np.int64)))


def ranges(starts: Ints, lengths: Ints) -> Ints:
    """Return the indices of every run, laid end to end."""
    bounds = bounds_of(lengths)
    indices: Ints = np.arange(bounds[-1]) + np.repeat(starts - bounds[:-1], lengths)
    return indices
