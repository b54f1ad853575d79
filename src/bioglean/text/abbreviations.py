"""Abbreviations that a document defines, after Schwartz and Hearst (2003)."""

import re
from typing import NamedTuple

from bioglean.document import Span

_BRACKETED = re.compile(r"[(\[（]([^()\[\]（）;；]{2,100})[)\]）;；]")
_SHORT_FORM = re.compile(r"(?=.*[^\W\d])[^\W_][\w\-‐‑–/+'.,& ]{1,11}")
_CLAUSE = re.compile(r".*(?:[.;:!?,]\s|[。；：，]|\n\s*\n|\s\((?=[^)]*$))", re.DOTALL)
_WORD = re.compile(r"[^\W_]+")
_MINOR_WORDS = frozenset(
    ["a", "and", "by", "for", "in", "of", "on", "or", "s", "the", "to", "with"]
)
_REACH = 150


class Abbreviation(NamedTuple):
    """Where a short form and its long form stand side by side."""

    short: Span
    long: Span


def find_abbreviations(text: str) -> list[Abbreviation]:
    """Find definitions of the forms `long form (LF)` and `LF (long form)`, in text order."""
    found = (_definition(text, bracket) for bracket in _BRACKETED.finditer(text))
    return [abbreviation for abbreviation in found if abbreviation]


def _definition(text: str, bracket: re.Match[str]) -> Abbreviation | None:
    content = bracket[1].partition(", ")[0]
    inside = content.strip()
    inside_start = bracket.start(1) + content.find(inside)
    inside_span = (inside_start, inside_start + len(inside))
    reach = max(bracket.start() - _REACH, 0)
    before = text[reach : bracket.start()].rstrip()
    before_end = reach + len(before)
    if _is_short_form(inside):
        if clause := _CLAUSE.match(before):
            before = before[clause.end() :]
        if length := _long_form_length(inside, before):
            return Abbreviation(inside_span, (before_end - length, before_end))
    short = before[before.rfind(" ") + 1 :]
    has_capitals = short[1:] != short[1:].lower()
    if has_capitals and _is_short_form(short) and _long_form_length(short, inside) == len(inside):
        return Abbreviation((before_end - len(short), before_end), inside_span)
    return None


def _is_short_form(text: str) -> bool:
    return (
        bool(_SHORT_FORM.fullmatch(text))
        and text.count(" ") < 2
        and (not text.islower() or (text.isalpha() and len(text) < 5))
    )


def _long_form_length(short: str, before: str) -> int:
    """Return how many of the last characters of `before` spell out `short`, or 0."""
    letters = [letter.lower() for letter in short.removesuffix("s") if letter.isalnum()]
    start = _start_by_initials(letters, before)
    if start is None:
        start = _start_by_letters(letters, before)
    if start is None:
        return 0
    words = before[start:].split()
    is_plausible = (
        len(before) - start > len(short) + 1
        and len(words) <= min(len(letters) + 5, len(letters) * 2)
        and short not in words
    )
    return len(before) - start if is_plausible else 0


def _start_by_initials(letters: list[str], before: str) -> int | None:
    """Match one word to each letter. This goes first, or `MM` would fit into `melanoma`."""
    remaining = len(letters)
    for word in reversed(list(_WORD.finditer(before, max(len(before) - 20 * remaining, 0)))):
        if word[0][0].lower() == letters[remaining - 1]:
            remaining -= 1
            if not remaining:
                return word.start() if _starts_word(before, word.start()) else None
        elif word[0] not in _MINOR_WORDS:
            break
    return None


def _start_by_letters(letters: list[str], before: str) -> int | None:
    """Match the letters in order anywhere, but the first at the start of a word."""
    # Lower-casing `İ` would add a character and shift the offsets.
    lower = before.replace("İ", "I").lower()
    place = len(lower)
    for letter in reversed(letters):
        place = lower.rfind(letter, 0, place)
        if place < 0:
            return None
    while place >= 0 and not _starts_word(lower, place):
        place = lower.rfind(letters[0], 0, place)
    return place if place >= 0 else None


def _starts_word(text: str, place: int) -> bool:
    return place == 0 or not text[place - 1].isalnum()
