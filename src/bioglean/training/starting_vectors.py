"""The word vectors that a network starts from, and which of them it may change."""

from collections import Counter
from collections.abc import Iterable
from typing import Literal

import numpy as np
import torch
from torch import nn

from bioglean.document import Document
from bioglean.text.batch import analyse
from bioglean.text.folding import vector_key
from bioglean.training.device import array
from bioglean.vectors.table import Vectors

_MIN_COUNT = 2


def starting_vectors(
    vectors: Vectors, training: list[Document], use: Literal["frozen", "tuned", "random"], seed: int
) -> tuple[Vectors, dict[str, int]]:
    """Return the set, and the words to be tuned, numbered from 1.

    Words that the corpus has only once are not tuned, so that they stand in for unseen ones.
    """
    if use == "frozen":
        return vectors, {}
    counts = Counter(vector_key(word) for each in training for word in analyse(each).tokens.words)
    words = [word for word, count in counts.items() if count >= _MIN_COUNT]
    if use == "random":
        noise = np.random.default_rng(seed).normal(size=(len(words), vectors.width))
        vectors = Vectors(words, noise.astype(np.float16))
    tuned = (word for word in words if word in vectors.index)
    return vectors, {word: number for number, word in enumerate(tuned, 1)}


def tuned_vectors(vectors: Vectors, tuned: Iterable[str], tuning: nn.Embedding) -> Vectors:
    """`tuning` has what is added to the tuned words' vectors, after zeros for all the rest."""
    matrix = np.array(vectors.matrix)
    matrix[vectors.rows(tuned)] += array(tuning.weight)[1:]
    return Vectors(vectors.words, matrix)


def blank_tuning(words: int, width: int) -> nn.Embedding:
    zeros = torch.zeros(1 + words, width)
    tuning: nn.Embedding = nn.Embedding.from_pretrained(zeros, freeze=not words, padding_idx=0)
    return tuning
