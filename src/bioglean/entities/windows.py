"""Reading documents a few sentences at a time, whatever the network."""

from collections.abc import Callable
from typing import ClassVar, Protocol

import numpy as np

from bioglean.arrays import Floats, Ints
from bioglean.entities.features import window_bounds
from bioglean.text.batch import Batch

Reading = Callable[[Ints], Floats]
"""From the bounds of adjoining windows, among a batch's tokens, to their (tokens, tags) scores."""


class Reader(Protocol):
    windows_a_call: ClassVar[int]

    def reading(self, batch: Batch) -> Reading: ...


def emissions_of(batch: Batch, reader: Reader, *, window_tokens: int, tags: int) -> Floats:
    """Return (tokens, tags) log-probabilities."""
    read = reader.reading(batch)
    emissions = np.empty((len(batch.word_ids), tags), np.float32)
    # 8-bit layers take their scales from what they are given, so documents go one by one.
    for start, analysis in zip(batch.document_bounds, batch.analyses, strict=False):
        windows = start + window_bounds(analysis.sentences, window_tokens)
        for first in range(0, len(windows) - 1, reader.windows_a_call):
            bounds = windows[first : first + reader.windows_a_call + 1]
            emissions[bounds[0] : bounds[-1]] = read(bounds)
    return emissions
