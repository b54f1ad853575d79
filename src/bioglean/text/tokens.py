"""The tokeniser: runs of letters, runs of digits, and every other visible character alone.

Cutting this finely means that a mention in `anti-D2-induced` falls on token boundaries, and that
Chinese needs no word segmentation, whose errors no later stage could undo.
"""

import re
from typing import NamedTuple

import numpy as np

from bioglean.arrays import Ints
from bioglean.document import Span
from bioglean.text.folding import INVISIBLE

UNSPACED_SCRIPTS = "\u3040-\u30ff\u3400-\u9fff\uf900-\ufaff\U00020000-\U0003ffff"
_SMALL_DIGITS = "²³¹⁰⁴-⁹₀-₉"
_LETTER = rf"[^\W\d_{_SMALL_DIGITS}{UNSPACED_SCRIPTS}]"
# Accents and invisible marks inside a word belong to it; a zero-width space parts two words.
_WORD = rf"{_LETTER}+(?:[\u0300-\u036f]+{_LETTER}*|[\u00ad\u200c\u200d\u2060]+{_LETTER}+)*"
_TOKEN = re.compile(
    rf"([a-zA-Z]++(?![^\x00-\x7f])|{_WORD}|\d+|[{_SMALL_DIGITS}]+|[^\s{INVISIBLE}])"
)


class Tokens(NamedTuple):
    """The words of a text, with `text[starts[i]:ends[i]] == words[i]`."""

    words: list[str]
    starts: Ints
    ends: Ints


def split_words(text: str) -> list[str]:
    """Return the words alone, for callers that need no offsets."""
    return _TOKEN.findall(text)


def tokenise(text: str) -> Tokens:
    """Cut a text into tokens that cover all its visible characters."""
    # Gaps and words alternate, so their lengths add up to the offsets without a match object each.
    pieces = _TOKEN.split(text)
    offsets = np.fromiter(map(len, pieces), np.int64, len(pieces)).cumsum()
    return Tokens(pieces[1::2], offsets[:-1:2], offsets[1::2])


def given_tokens(text: str, spans: list[Span]) -> Tokens:
    """Return the tokens that a corpus fixes."""
    starts, ends = np.array(spans, dtype=np.int64).T
    return Tokens([text[start:end] for start, end in spans], starts, ends)
