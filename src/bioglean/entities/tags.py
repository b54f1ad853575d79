"""BIOES tags. Tag 0 is outside; type `k` has the four from `1 + 4k`: begin, inside, end, single."""

from typing import NamedTuple

import numpy as np

from bioglean.arrays import Bools, Ints, ranges

OUTSIDE = 0
BEGIN, INSIDE, END, SINGLE = range(4)


class Spans(NamedTuple):
    """Runs of tokens, each from `firsts[i]` up to but not including `afters[i]`, with its type."""

    firsts: Ints
    afters: Ints
    types: Ints


def tag_count(types: int) -> int:
    return 1 + 4 * types


def allowed_transitions(types: int) -> Bools:
    """Return (from, to), true where one tag may follow the other."""
    tags = np.arange(tag_count(types))
    kind, position = divmod(tags - 1, 4)  # outside comes out as single, and behaves as it
    is_open = np.isin(position, (BEGIN, INSIDE))
    continues = np.isin(position, (INSIDE, END))
    return np.where(is_open[:, None], continues & (kind[:, None] == kind), ~continues)


def tags_of(spans: Spans) -> tuple[Ints, Ints]:
    """Return the tokens of all the spans, laid end to end, and the tag of each."""
    lengths = spans.afters - spans.firsts
    tokens = ranges(spans.firsts, lengths)
    firsts, afters, types = (column.repeat(lengths) for column in spans)
    is_first, is_last = tokens == firsts, tokens == afters - 1
    position = np.where(is_first, np.where(is_last, SINGLE, BEGIN), np.where(is_last, END, INSIDE))
    return tokens, 1 + 4 * types + position


def spans_of(path: Ints) -> Spans:
    """Read the spans off a path that has only allowed transitions."""
    tokens = np.flatnonzero(path)
    kind, position = divmod(path[tokens] - 1, 4)
    opens = (position == BEGIN) | (position == SINGLE)
    return Spans(tokens[opens], tokens[position >= END] + 1, kind[opens])
