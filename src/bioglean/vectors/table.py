"""A set of word vectors, and its memory-mapped form on disk."""

from collections.abc import Iterable
from functools import cached_property
from pathlib import Path
from typing import Self

import msgspec
import numpy as np

from bioglean.arrays import Floats, Ints
from bioglean.runtime.storage import open_array

WORDS_FILE, MATRIX_FILE = "words.json", "vectors.npy"


class Vectors:
    """Row `i` of `matrix` is the vector of `words[i]`. Frequent words come first."""

    def __init__(self, words: list[str], matrix: Floats) -> None:
        self.words = words
        self.matrix = matrix

    def __len__(self) -> int:
        return len(self.words)

    @property
    def width(self) -> int:
        return int(self.matrix.shape[1])

    @cached_property
    def index(self) -> dict[str, int]:
        return dict(zip(self.words, range(len(self.words)), strict=True))

    def rows(self, words: Iterable[str]) -> Ints:
        """Return each word's row, or -1 where it has none."""
        index = self.index
        return np.array([index.get(word, -1) for word in words], dtype=np.int64)

    def lookup(self, words: Iterable[str]) -> Floats:
        """Return (words, width) vectors, with zeros for unknown words."""
        rows = self.rows(words)
        found = self.matrix[rows].astype(np.float32)
        found[rows < 0] = 0
        return found

    def standardised(self) -> Self:
        """Centre and scale the set as a network's first weights expect, in half precision."""
        matrix = self.matrix.astype(np.float32)
        matrix -= matrix.mean(axis=0)
        return type(self)(self.words, (matrix / (matrix.std() or 1)).astype(np.float16))

    def save(self, folder: Path) -> None:
        folder.mkdir(parents=True)
        (folder / WORDS_FILE).write_bytes(msgspec.json.encode(self.words))
        np.save(folder / MATRIX_FILE, self.matrix)

    @classmethod
    def open(cls, folder: Path) -> Self:
        words = msgspec.json.decode((folder / WORDS_FILE).read_bytes(), type=list[str])
        return cls(words, open_array(folder / MATRIX_FILE))
