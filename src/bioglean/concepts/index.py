"""From one name to its concepts, within one type."""

import re
from collections.abc import Iterator
from functools import lru_cache
from pathlib import Path
from typing import Literal

import msgspec

from bioglean.concepts.coordination import conjuncts
from bioglean.concepts.dictionary import OWN_SENSE, Dictionary, Entry
from bioglean.concepts.names import Words, key_of, less_qualified, respellings, words_of
from bioglean.concepts.overlap import PRIOR, OverlapIndex
from bioglean.concepts.rewrites import DROPPED, Rewrites
from bioglean.document import Link, LinkMethod
from bioglean.runtime.logistic import SCORE_DECIMALS, Logistic

Match = Literal["exact", "short", "learned", "variant", "broader"]
Links = tuple[Link, ...]

_SHORT_KEY = 3
_METHODS: dict[Match, LinkMethod] = {
    "exact": "exact",
    "short": "exact",
    "learned": "learned",
    "variant": "fuzzy",
}
_DECORATION = re.compile(r"^\((?:[+-]|\+/-|±|RS)\)-|\[\d+[A-Z][a-z]?\]-?|[™®]")


class IndexSettings(msgspec.Struct, kw_only=True):
    """A strict index links only other spellings and forms of a name, never a similar name."""

    is_strict: bool
    names: int
    rewrites: Rewrites
    precisions: dict[Match, float]
    ranker: Logistic = PRIOR
    threshold: float = 0.35


class Index:
    def __init__(self, folder: Path) -> None:
        self.settings = msgspec.json.decode(
            (folder / "settings.json").read_bytes(), type=IndexSettings
        )
        self.dictionary = Dictionary(folder)
        self.overlap = None if self.settings.is_strict else OverlapIndex(folder)
        self.link = lru_cache(maxsize=50_000)(self._link)
        self.own_sense = lru_cache(maxsize=50_000)(self._own_sense)

    def look_up(self, words: Words) -> tuple[Entry, Match] | None:
        """Find a name as it stands."""
        key = key_of(words)
        entry = self.dictionary.get(key)
        if entry is None:
            return None
        return entry, "learned" if entry.is_learned else exact_match(key)

    def look_up_variant(self, words: Words) -> tuple[Entry, Match] | None:
        """Find a name under another spelling, word order or form."""
        for key in self._variants(words):
            if len(key) > _SHORT_KEY and (entry := self.dictionary.get(key)):
                return entry, "variant"
        return None

    def look_up_broader(self, words: Words) -> Entry | None:
        """Find `asthma` for `severe asthma`."""
        keys = map(key_of, less_qualified(words))
        entries = (self.dictionary.get(key) for key in keys if len(key) > _SHORT_KEY)
        return next(filter(None, entries), None)

    def _link(self, name: str) -> Links:
        if links := self._known(name):
            return links
        # "Renal and hepatic failure" names two concepts, if each reading is a name of one.
        parts = [self._known(part) or self._similar(part) for part in conjuncts(name)]
        whole = self._similar(name)
        scores = [links[0].score or 0 for links in parts if links]
        if scores and (not whole or sum(scores) / len(parts) > (whole[0].score or 0) - 0.2):
            return tuple({link.id: link for links in parts for link in links}.values())
        return whole

    def _own_sense(self, name: str) -> Links:
        """Link a preferred name as the terminology does, if a corpus links it otherwise."""
        entry = self.dictionary.get(key_of(words_of(name)) + OWN_SENSE)
        if entry is None:
            return ()
        return self._links(entry.answer, entry.share * self.settings.precisions["exact"], "exact")

    def _known(self, name: str) -> Links:
        words = words_of(name)
        found = self.look_up(words) or self.look_up_variant(words)
        if not found and (plain := _DECORATION.sub("", name)) != name:
            entry = self.dictionary.get(key_of(words_of(plain)))
            found = entry and (entry, "variant")
        if not found:
            return ()
        entry, match = found
        return self._links(
            entry.answer, entry.share * self.settings.precisions[match], _METHODS[match]
        )

    def _similar(self, name: str) -> Links:
        if not self.overlap:
            return ()
        words, guesses = words_of(name), []
        if candidates := self.overlap.search(words):
            scores = self.settings.ranker(list(candidates.values()))
            # At most one is right, so together they cannot be more than certain.
            score = float(scores.max() / max(scores.sum(), 1))
            guesses.append((score, list(candidates)[scores.argmax()]))
        if entry := self.look_up_broader(words):
            guesses.append((entry.share * self.settings.precisions["broader"], entry.answer))
        score, answer = max(guesses, default=(0, 0))
        return self._links(answer, score, "fuzzy") if score >= self.settings.threshold else ()

    def _links(self, answer: int, score: float, method: LinkMethod) -> Links:
        score = round(score, SCORE_DECIMALS)
        return tuple(Link(*concept, score, method) for concept in self.dictionary.concepts(answer))

    def _variants(self, words: Words) -> Iterator[str]:
        yield from respellings(key_of(words))
        if len(words) == 2 and all(len(word) > 3 for word in words):
            yield key_of(words[::-1])
        for place, word in enumerate(words):
            for other in self.settings.rewrites.get(word, ()):
                middle = () if other == DROPPED else (other,)
                yield key_of((*words[:place], *middle, *words[place + 1 :]))


def exact_match(key: str) -> Match:
    """Tell short names apart, since they are often an abbreviation of something else."""
    return "short" if len(key) <= _SHORT_KEY and key.isascii() else "exact"
