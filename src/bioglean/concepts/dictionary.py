"""Exact lookup of every name of a terminology."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

import msgspec
import numpy as np
from marisa_trie import Trie

from bioglean.concepts.terminology import Concept
from bioglean.runtime.storage import open_array, open_trie, save_counts

OWN_SENSE = "\t"
"""Ends the key under which a preferred name keeps its concept when a corpus outvotes it."""


class Entry(NamedTuple):
    """The answer that a name has most votes for, and its share of them."""

    answer: int
    share: float
    is_learned: bool


class Dictionary:
    """Maps keys of names to answers.

    An answer is a concept's place in the terminology or, past those, a combination of concepts
    that a corpus gives for one name.
    """

    def __init__(self, folder: Path) -> None:
        self._keys = open_trie(folder / "keys.marisa")
        self._entries = open_array(folder / "entries.npy")
        self._ids = open_trie(folder / "ids.marisa")
        self._names = open_trie(folder / "names.marisa")
        self._concepts = open_array(folder / "concepts.npy")
        self._combinations = msgspec.json.decode(
            (folder / "combinations.json").read_bytes(), type=list[list[int]]
        )

    def get(self, key: str) -> Entry | None:
        row = self._keys.get(key)
        if row is None:
            return None
        answer, percent, is_learned = self._entries.item(row)
        return Entry(answer, percent / 100, is_learned)

    def concepts(self, answer: int) -> list[tuple[str, str]]:
        """Return the id and preferred name of each concept in an answer."""
        count = len(self._concepts)
        rows = [answer] if answer < count else self._combinations[answer - count]
        found = self._concepts[rows].tolist()
        return [
            (self._ids.restore_key(code), self._names.restore_key(name)) for code, name in found
        ]

    @staticmethod
    def write(
        folder: Path,
        concepts: Sequence[Concept],
        combinations: Sequence[Sequence[int]],
        entries: Mapping[str, Entry],
    ) -> None:
        keys = Trie(entries)
        table = np.zeros(len(keys), [("answer", "<u4"), ("percent", "u1"), ("is_learned", "?")])
        table[[*map(keys.key_id, entries)]] = [
            (answer, round(100 * share), is_learned)
            for answer, share, is_learned in entries.values()
        ]
        ids, names = Trie(each.id for each in concepts), Trie(each.name for each in concepts)
        for name, trie in (("keys", keys), ("ids", ids), ("names", names)):
            trie.save(str(folder / f"{name}.marisa"))
        np.save(folder / "entries.npy", table)
        save_counts(
            folder / "concepts.npy", [(ids[each.id], names[each.name]) for each in concepts]
        )
        (folder / "combinations.json").write_bytes(msgspec.json.encode(combinations))
