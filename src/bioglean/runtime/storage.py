"""Memory-mapped tries and arrays."""

from pathlib import Path
from typing import Any

import numpy as np
from marisa_trie import Trie
from numpy.typing import ArrayLike, NDArray


def open_trie(path: Path) -> Trie:
    trie = Trie()
    trie.mmap(str(path))
    return trie


def open_array(path: Path) -> NDArray[Any]:
    # A plain view of the map is much quicker to index than `np.memmap` is.
    return np.asarray(np.load(path, mmap_mode="r"))


def open_arrays(folder: Path) -> dict[str, NDArray[Any]]:
    return {path.stem: open_array(path) for path in folder.glob("*.npy")}


def save_counts(path: Path, values: ArrayLike) -> None:
    """Save numbers that are not negative, in as few bytes as they need."""
    array = np.asarray(values, dtype=np.int64)
    np.save(path, array.astype(np.min_scalar_type(array.max(initial=0))))
