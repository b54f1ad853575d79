"""The sentence splitter, for biomedical English and for Chinese."""

import re
from collections.abc import Iterable, Iterator
from itertools import pairwise

import numpy as np

from bioglean.arrays import Ints
from bioglean.text.folding import INVISIBLE
from bioglean.text.tokens import Tokens

MAX_SENTENCE_TOKENS = 256
"""Longer runs, such as tables and lists, are divided, which bounds the work of every stage."""

_CLOSERS = r"""[)\]"'”’）】」』》]*+"""
_CITATION = r"(?:(?<=[a-z)]\.)(?:\[\d[\d,–\- ]{0,30}\]|(?<=[a-z]{4}\.)\d[\d,–\-]{0,20}))?"
_POSSIBLE_END = re.compile(
    rf"""[.!?。！？\n\r](?:
        (?<=[.!?]) {_CITATION} {_CLOSERS} (?P<gap>[\s{INVISIBLE}]++) (?=(?P<next>\S{{1,12}}))
      | (?<=[。！？]) [。！？]*+ {_CLOSERS}
      | (?<=[!?]) (?=[\u3400-\u9fff])
      | (?<=\n) [^\S\n]*+ \n
      | (?<=\r) \r
    )""",
    re.VERBOSE,
)
_LAST_WORD = re.compile(r"[A-Za-z][A-Za-z.]*$")
_DOTTED = re.compile(r"(?:[A-Za-z]{1,2}\.)+[A-Za-z]")
_FIRST_WORD = re.compile(r"[A-Za-z]*")


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


_NEVER_LAST = _words("e.g i.e eg ie vs viz cf Dr Drs Prof Mr Mrs St approx Approx var subsp")
_BEFORE_A_LABEL = _words("fig figs tab ref refs eq eqs no nos vol pp ca suppl cat ver resp")
_SOMETIMES_LAST = _words("al etc inc ltd co corp sp spp wt jr")
_OPENERS = _words(
    "A After All Although Among An As At Both But By Data During Each For From Here However In "
    "It Its Mean Most No Of On Once One Other Our Patients Results Since Some The Their Then "
    "There Therefore These They This Those Three Thus To Two We When While With"
)
_GOOD_PLACES_TO_DIVIDE = (_words("; ；"), _words("the was were is are in for"), _words(", ，、"))


def split_sentences(text: str, tokens: Tokens, breaks: Iterable[int] = ()) -> Ints:
    """Return the token at which each sentence starts, and then the number of tokens.

    `breaks` are offsets at which a sentence must end, such as the edges of sections.
    """
    return sentence_bounds(tokens, [*_sentence_ends(text), *breaks])


def sentence_bounds(tokens: Tokens, breaks: list[int]) -> Ints:
    """Return the bounds, in tokens, of the sentences that end at the offsets in `breaks`."""
    bounds = sorted({0, len(tokens.words), *tokens.starts.searchsorted(breaks).tolist()})
    divisions = [
        division
        for start, end in pairwise(bounds)
        if end - start > MAX_SENTENCE_TOKENS
        for division in _divide(tokens, start, end)
    ]
    return np.array(sorted(bounds + divisions))


def _sentence_ends(text: str) -> Iterator[int]:
    for match in _POSSIBLE_END.finditer(text):
        gap, following = match.group("gap", "next")
        stop = match.start()
        if not gap or gap.count("\n") > 1 or _is_final(text[max(stop - 12, 0) : stop], following):
            yield match.end()


def _is_final(before: str, following: str) -> bool:
    """Judge a full stop by the few characters on either side of it."""
    if following[0] in ",;:)]":
        return False
    word = match.group() if (match := _LAST_WORD.search(before)) else ""
    if word in _NEVER_LAST:
        return False
    next_word = _FIRST_WORD.match(following).group()  # type: ignore[union-attr]
    lower = word.lower()
    if lower in _SOMETIMES_LAST or _DOTTED.fullmatch(word):
        return next_word in _OPENERS or (next_word.isupper() and following.endswith(":"))
    if lower in _BEFORE_A_LABEL:
        return next_word in _OPENERS or (len(next_word) > 3 and next_word.istitle())
    if next_word.islower():
        # `mRNA` fails that test, and `p53` or `beta-blockers` may open a sentence too.
        is_plain_word = not following[len(next_word) :][:1].strip(",.;:)")
        return len(word) > 4 and not is_plain_word
    return True


def _divide(tokens: Tokens, start: int, end: int) -> Iterator[int]:
    """Yield places in an overlong sentence where a mention is least likely to be cut."""
    while end - start > MAX_SENTENCE_TOKENS:
        places = range(start + MAX_SENTENCE_TOKENS, start + MAX_SENTENCE_TOKENS // 2, -1)
        spaced = [place for place in places if tokens.starts[place] > tokens.ends[place - 1]]
        good = (
            place
            for words in _GOOD_PLACES_TO_DIVIDE
            for place in spaced or places
            if tokens.words[place - 1] in words
        )
        start = next(good, (spaced or places)[0])
        yield start
