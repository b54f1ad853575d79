"""Spelling text the way ASCII corpora do, so that `TNF-α` behaves as `TNF-alpha`."""

import re
import unicodedata

_GREEK_NAMES = (
    "alpha beta gamma delta epsilon zeta eta theta iota kappa lambda mu nu xi omicron pi rho "
    "sigma sigma tau upsilon phi chi psi omega"
)
_GREEK = {ord("α") + place: name for place, name in enumerate(_GREEK_NAMES.split())}

INVISIBLE = "\u00ad\u200b\u200c\u200d\u200e\u200f\u2060\ufeff"

_ASCII_SPELLINGS: dict[int, str] = {
    **_GREEK,
    **{ord(chr(letter).upper()): name.title() for letter, name in _GREEK.items()},
    **dict.fromkeys(range(0x300, 0x370), ""),  # accents
    **dict.fromkeys(map(ord, INVISIBLE), ""),
    **dict.fromkeys(map(ord, "‐‑‒–—―−"), "-"),
    **dict.fromkeys(map(ord, "‘’′ʼ"), "'"),
    **dict.fromkeys(map(ord, "“”"), '"'),
    ord("∆"): "Delta",
    ord("æ"): "ae",
    ord("œ"): "oe",
    ord("ø"): "o",
}
_DIGITS = re.compile(r"\d+")


def fold(text: str) -> str:
    """Name Greek letters and drop accents, widths and typographic variants. Case is kept."""
    if text.isascii():
        return text
    plain = unicodedata.normalize("NFKD", text).translate(_ASCII_SPELLINGS)
    return unicodedata.normalize("NFC", plain)


def vector_key(word: str) -> str:
    """Return the form under which a word's vector is stored."""
    key = fold(word).lower()
    return key if key.isalpha() else _DIGITS.sub("0", key)


def singular(word: str) -> str:
    """Undo a regular English plural of a lower-case word."""
    if len(word) < 4 or word[-1] != "s" or word.endswith(("ss", "us", "is")):
        return word
    if word.endswith("ies"):
        return word[:-3] + "y"
    return word[:-2] if word.endswith(("sses", "shes", "xes")) else word[:-1]
