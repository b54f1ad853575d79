"""A set of word vectors, and its memory-mapped form on disk."""

from collections.abc import Iterable, Sequence
from functools import cached_property
from pathlib import Path
from typing import Self

import msgspec
import numpy as np

from bioglean.arrays import Floats, Ints
from bioglean.runtime.storage import open_array
from bioglean.text.folding import vector_key
from bioglean.text.tokens import split_words

WORDS_FILE, MATRIX_FILE = "words.json", "vectors.npy"


class Vectors:
    """Row `i` of `matrix` is the vector of `words[i]`. Most sets put frequent words first."""

    def __init__(self, words: list[str], matrix: Floats) -> None:
        if matrix.ndim != 2 or len(matrix) != len(words):
            raise ValueError(f"{len(words):,} words do not fit a matrix of shape {matrix.shape}")
        self.words = words
        self.matrix = matrix

    def __len__(self) -> int:
        return len(self.words)

    @property
    def width(self) -> int:
        return int(self.matrix.shape[1])

    @cached_property
    def index(self) -> dict[str, int]:
        """Each word's first row."""
        return dict(zip(reversed(self.words), reversed(range(len(self))), strict=True))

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

    def subset(self, rows: Sequence[int]) -> Self:
        return type(self)([self.words[row] for row in rows], self.matrix[list(rows)])

    def for_tokens(self) -> Self:
        """Key any set as the stages look words up, less the keys that no token can have."""
        keys = [*map(vector_key, self.words)]
        if keys == self.words:
            return self
        rows: dict[str, int] = {}
        for row, key in enumerate(keys):
            if key.isalpha() or len(split_words(key)) == 1:
                rows.setdefault(key, self.index.get(key, row))
        return type(self)(list(rows), self.matrix[list(rows.values())])

    def standardised(self) -> Self:
        """Centre and scale the set as a network's first weights expect, in half precision."""
        matrix = self.matrix.astype(np.float32)
        matrix -= matrix.mean(axis=0)
        matrix /= matrix.std() or 1
        return type(self)(self.words, matrix.astype(np.float16))

    def save(self, folder: Path) -> None:
        folder.mkdir(parents=True)
        (folder / WORDS_FILE).write_bytes(msgspec.json.encode(self.words))
        np.save(folder / MATRIX_FILE, self.matrix)

    @classmethod
    def open(cls, folder: Path) -> Self:
        words = msgspec.json.decode((folder / WORDS_FILE).read_bytes(), type=list[str])
        return cls(words, open_array(folder / MATRIX_FILE))


def unit_rows(matrix: Floats) -> Floats:
    """Scale each row to length 1, in single precision. A row of zeros stays as it is."""
    matrix = np.asarray(matrix, np.float32)
    lengths = np.sqrt(np.einsum("ij,ij->i", matrix, matrix))[:, None]
    unit: Floats = matrix / np.maximum(lengths, np.finfo(np.float32).tiny)
    return unit
