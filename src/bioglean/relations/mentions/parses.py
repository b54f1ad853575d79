"""Part-of-speech tags and dependency trees, from spaCy, over our own tokens."""

from itertools import pairwise
from typing import Any

import numpy as np
from numpy.typing import NDArray

from bioglean.arrays import Bools, Ints
from bioglean.errors import UsageError
from bioglean.runtime.extras import require
from bioglean.text.batch import Batch

TAGS = 512
"""Tags are hashed into this many, so that any tag set will do."""


class Parses:
    """Each token of a batch has a tag and a head. A root is its own head."""

    def __init__(self, tags: Ints, heads: Ints) -> None:
        self.tags, self._heads = tags, heads

    def on_paths(self, tokens: Ints, starts: Ints, ends: Ints) -> Bools:
        """Say which of (passages, steps) tokens are in two mentions, or on the path between them.

        `starts` and `ends` are (2, passages). Where there is no path, every token is kept.
        """
        first, second = (tokens >= starts[..., None]) & (tokens < ends[..., None])
        kept: Bools = first | second
        for row, lasts in enumerate((ends.T - 1).tolist()):
            up, down = map(self._to_root, lasts)
            shared = [token for token in up if token in down]
            kept[row] |= np.isin(tokens[row], [*set(up) ^ set(down), shared[0]]) if shared else True
        return kept

    def _to_root(self, token: int) -> list[int]:
        path = [token]
        while (head := self._heads.item(path[-1])) != path[-1]:
            path.append(head)
        return path


class Parser:
    def __init__(self, model: str) -> None:
        require("spacy")
        import spacy

        try:
            self._pipeline = spacy.load(model, exclude=["ner", "lemmatizer"])
        except OSError:
            raise UsageError(
                f"The relations need parses from spaCy's {model}, which is not installed."
            ) from None

    def __call__(self, batch: Batch) -> Parses:
        from spacy.tokens import Doc

        columns: list[NDArray[Any]] = [np.zeros((0, 2), np.uint64)]
        # One document a call, so that not even rounding depends on its neighbours.
        for analysis in batch.analyses:
            words, bounds = analysis.tokens.words, analysis.sentences.tolist()
            sentences = (Doc(self._pipeline.vocab, words[a:b]) for a, b in pairwise(bounds))
            columns += (each.to_array(["TAG", "HEAD"]) for each in self._pipeline.pipe(sentences))
        tags, offsets = np.concatenate(columns).T
        heads = np.arange(len(offsets)) + offsets.astype(np.int64)
        return Parses((tags % TAGS).astype(np.int64), heads)
