"""Finding a terminology's names in text, for a model that has no tagger."""

import re
from collections.abc import Iterator, Mapping
from functools import lru_cache
from itertools import accumulate
from typing import ClassVar

from bioglean.concepts.dictionary import Dictionary
from bioglean.concepts.names import MINOR_WORDS, plain_words, spelling_of, with_numerals
from bioglean.document import Mention, Span
from bioglean.runtime.manifest import StageName
from bioglean.text.batch import Analysis, Batch

_MAX_WORDS = 30
_BREAK = re.compile(r"[;；:：、。!！?？\n]|[,，.](?!\d)")
_FUNCTION_WORDS = MINOR_WORDS | {"a", "as", "at", "be", "he", "is", "it", "no", "so", "was", "we"}

Word = tuple[str, int, int]


class NameFinder:
    """Takes the longest name at each place, from left to right."""

    name: ClassVar[StageName] = "entities"

    def __init__(self, dictionaries: Mapping[str, Dictionary]) -> None:
        self._dictionaries = dictionaries

    def __call__(self, batch: Batch) -> None:
        for analysis in batch.analyses:
            text = analysis.document.text
            found = (each for run in _runs(analysis) for each in self._find(text, run))
            analysis.document.mentions = [
                Mention(id=f"T{number}", start=start, end=end, text=text[start:end], type=kind)
                for number, ((start, end), kind) in enumerate(found, 1)
            ]

    def _find(self, text: str, run: list[Word]) -> Iterator[tuple[Span, str]]:
        plain, starts, ends = zip(*run, strict=True)
        words = with_numerals(plain)
        # Keys have a space only between two numbers.
        spaced = [
            " " * (a.isdigit() and b.isdigit()) + b
            for a, b in zip(("", *words), words, strict=False)
        ]
        joined, bounds = "".join(spaced), [0, *accumulate(map(len, spaced))]
        word_ending_at = {bound: number for number, bound in enumerate(bounds)}
        first = 0
        while first < len(words):
            at = bounds[first + 1] - len(words[first])
            ahead = joined[at : bounds[min(first + _MAX_WORDS, len(words))]]
            after, found = first, ""
            for kind, dictionary in self._dictionaries.items():
                for key in dictionary.keys.prefixes(ahead):
                    end = word_ending_at.get(at + len(key), 0)
                    if end > after and _is_name(
                        text[starts[first] : ends[end - 1]], key, dictionary
                    ):
                        after, found = end, kind
            if found:
                yield (starts[first], ends[after - 1]), found
            first = max(after, first + 1)


def _runs(analysis: Analysis) -> Iterator[list[Word]]:
    """Yield the words, with their offsets, between the marks that no name crosses."""
    text, tokens = analysis.document.text, analysis.tokens
    run: list[Word] = []
    sentence_starts = set(analysis.sentences.tolist())
    offsets = zip(tokens.words, tokens.starts.tolist(), tokens.ends.tolist(), strict=True)
    for number, (token, start, end) in enumerate(offsets):
        if run and (number in sentence_starts or _BREAK.match(text, start)):
            yield run
            run = []
        if token in "sS" and run and text[start - 1] in "'’":
            run[-1] = (*run[-1][:2], end)
        else:
            run += [(word, start, end) for word in _plain(token)]
    if run:
        yield run


@lru_cache(maxsize=100_000)
def _plain(token: str) -> list[str]:
    return plain_words(token)


def _is_name(text: str, key: str, dictionary: Dictionary) -> bool:
    entry = dictionary.get(key)
    if not entry or not entry.answer or key.isdigit():
        return False
    if entry.is_symbol:
        return any(spelling_of(form) in dictionary.keys for form in (text, text.removesuffix("s")))
    # Keys have no spaces, and `be at` is not `beat`.
    words = text.split()
    return not (
        words[-1] in _FUNCTION_WORDS or (words[0].lower() in _FUNCTION_WORDS and len(key) < 8)
    )
