"""The forms in which names are compared."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache

from bioglean.text.folding import fold, singular
from bioglean.text.tokens import UNSPACED_SCRIPTS

Words = tuple[str, ...]

_WORD = re.compile(rf"[a-z]+|\d+|[{UNSPACED_SCRIPTS}]|[^\W\d_{UNSPACED_SCRIPTS}]+")
_POSSESSIVE = re.compile(r"(?<=[a-z]{2})'s\b")
_BRITISH = re.compile(r"[ao](?=e[a-z]{2}|ea$)|(?<=[a-z]{2}o)u(?=r(?:al)?$)")
_ROMAN = {"ii": "2", "iii": "3", "iv": "4", "vi": "6", "vii": "7", "viii": "8", "ix": "9"}
_ROMAN_OR_LETTER = {"i": "1", "v": "5"}
_NUMBERED = frozenset(["type", "stage", "grade", "class", "factor", "phase"])
_BETWEEN_NUMBERS = re.compile(r"(?<!\d) | (?!\d)")
_SUFFIX = re.compile(
    r"(?<=[a-z]{4})(?:icity|ically|ical|osis|otic|ity|ism|ous|ive|ion|ing|ary|ial|ic|ia|al|ar|ed"
    r"|us|um|is|[aey])$"
)
_MINOR_WORDS = frozenset(["and", "by", "due", "for", "in", "of", "on", "or", "the", "to"])
_QUALIFIER = re.compile(
    "acute|chronic|severe|mild|moderate|to|advanced|locally|early|late|metastatic|recurrent"
    "|relapsed|refractory|persistent|progressive|transient|reversible|irreversible|fatal|major"
    "|minor|bilateral|unilateral|symptomatic|asymptomatic|experimental|pediatric|childhood|adult"
    "|primary|idiopathic|uncontrolled|unresectable|active|stable"
)
_SOUND_ALIKE = (
    *(
        (a, b)
        for pair in (("ph", "f"), ("th", "t"), ("y", "i"), ("c", "k"))
        for a, b in (pair, pair[::-1])
    ),
    *((a, b) for letter in "lmnprst" for a, b in ((letter * 2, letter), (letter, letter * 2))),
)


def words_of(name: str) -> Words:
    """Drop case, punctuation, plurals, British spellings and Roman numerals."""
    words = [*map(_plain, _WORD.findall(_POSSESSIVE.sub("", fold(name).lower())))]
    for place in range(1, len(words)):
        if words[place - 1] in _NUMBERED:
            words[place] = _ROMAN_OR_LETTER.get(words[place], words[place])
    return tuple(words)


def key_of(words: Sequence[str]) -> str:
    """Join words so that `ethinyl estradiol` is `ethinylestradiol`, but `1,2` is not `12`."""
    joined = "".join(words)
    return joined if joined.isalpha() else _BETWEEN_NUMBERS.sub("", " ".join(words))


def stems_of(words: Words) -> list[str]:
    """Reduce the words that matter, so that `ischemic` meets `ischemia`."""
    return [stem(word) for word in words if word not in _MINOR_WORDS]


@lru_cache(maxsize=100_000)
def stem(word: str) -> str:
    return _SUFFIX.sub("", word)


def less_qualified(words: Words) -> Iterator[Words]:
    """Yield a name without one, and then more, of its opening words for course or severity."""
    while len(words) > 1 and _QUALIFIER.fullmatch(words[0]):
        words = words[1:]
        yield words


def respellings(key: str) -> Iterator[str]:
    """Yield spellings that sound the same. Naming bodies allow no two drugs such names."""
    if len(key) < 7:
        return
    if key.endswith(("in", "ine")):
        yield key[:-1] if key.endswith("e") else key + "e"
    for written, meant in _SOUND_ALIKE:
        place = key.find(written)
        while place >= 0:
            yield key[:place] + meant + key[place + len(written) :]
            place = key.find(written, place + 1)


@lru_cache(maxsize=100_000)
def _plain(word: str) -> str:
    if len(word) < 5:
        return _ROMAN.get(word) or singular(word)
    return _BRITISH.sub("", singular(word)).replace("sulph", "sulf")
