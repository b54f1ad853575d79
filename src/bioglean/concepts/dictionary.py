"""Exact lookup of every name and every id of a terminology."""

from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

import msgspec
import numpy as np
from marisa_trie import Trie

from bioglean.concepts.names import Words, key_of, spelling_of
from bioglean.concepts.terminology import Concept
from bioglean.runtime.storage import open_array, open_trie, save_counts

OWN_SENSE = "\n"
"""Ends the spelling under which a preferred name keeps its concept when a corpus outvotes it."""
UNLISTED = -1
"""Stands in an answer for a code or name that the terminology lacks."""

Answer = tuple[int, ...]
"""The places in the terminology of the concepts that a name stands for."""

_LEARNED, _TIE, _SYMBOL, _SHARED = 1, 2, 4, 8


class Entry(NamedTuple):
    """The answer that a name has most votes for, and its share of them.

    `others` are the concepts that the terminology gives the name just as firmly. It is a tie if
    nothing says which is meant. A symbol is a name in text only with the right case.
    """

    answer: Answer
    share: float
    is_learned: bool = False
    is_tie: bool = False
    is_symbol: bool = False
    others: Answer = ()


class Dictionary:
    """An entry's number is a concept's place or, past those, that of a combination of concepts."""

    def __init__(self, folder: Path) -> None:
        self.keys, self._others, self._ids, self._names, self._aliases = (
            open_trie(folder / f"{name}.marisa")
            for name in ("keys", "others", "ids", "names", "aliases")
        )
        self._entries = open_array(folder / "entries.npy")
        self._concepts = open_array(folder / "concepts.npy")
        self._combinations = msgspec.json.decode(
            (folder / "combinations.json").read_bytes(), type=list[Answer]
        )

    def get(self, key: str) -> Entry | None:
        row = self.keys.get(key)
        if row is None:
            return None
        number, percent, flags = self._entries.item(row)
        past = number - len(self._concepts)
        return Entry(
            (number,) if past < 0 else self._combinations[past],
            percent / 100,
            flags & _LEARNED > 0,
            flags & _TIE > 0,
            flags & _SYMBOL > 0,
            tuple(sorted(map(int, _values(self._others, key)))) if flags & _SHARED else (),
        )

    def look_up(self, name: str, words: Words) -> Entry | None:
        """Find a name by its words or, where those leave doubt, by its case and punctuation."""
        entry = self.get(key_of(words))
        return (self.get(spelling_of(name)) or entry) if entry and entry.share < 1 else entry

    def id_of(self, row: int) -> str:
        code: str = self._ids.restore_key(self._concepts.item(row, 0))
        return code

    def name_of(self, row: int) -> str:
        name: str = self._names.restore_key(self._concepts.item(row, 1))
        return name

    def has_id(self, code: str) -> bool:
        return code in self._ids

    def current_ids(self, code: str) -> list[str]:
        """Return the concepts that have `code` as an alternative id, if none has it as its own."""
        return [] if self.has_id(code) else sorted(_values(self._aliases, code))

    @staticmethod
    def write(folder: Path, concepts: Sequence[Concept], entries: Mapping[str, Entry]) -> None:
        combinations: dict[Answer, int] = {}

        def number(answer: Answer) -> int:
            if len(answer) == 1:
                return answer[0]
            return len(concepts) + combinations.setdefault(answer, len(combinations))

        tries = {
            "keys": Trie(entries),
            "others": _pairs((key, row) for key, each in entries.items() for row in each.others),
            "ids": Trie(each.id for each in concepts),
            "names": Trie(each.name for each in concepts),
            "aliases": _pairs((old, each.id) for each in concepts for old in each.alternative_ids),
        }
        for name, trie in tries.items():
            trie.save(str(folder / f"{name}.marisa"))
        table = np.zeros(len(entries), [("number", "<u4"), ("percent", "u1"), ("flags", "u1")])
        table[[*map(tries["keys"].key_id, entries)]] = [
            (
                number(answer),
                round(100 * share),
                _LEARNED * learned | _TIE * tie | _SYMBOL * symbol | _SHARED * bool(others),
            )
            for answer, share, learned, tie, symbol, others in entries.values()
        ]
        np.save(folder / "entries.npy", table)
        rows = [(tries["ids"][each.id], tries["names"][each.name]) for each in concepts]
        save_counts(folder / "concepts.npy", rows)
        (folder / "combinations.json").write_bytes(msgspec.json.encode(list(combinations)))


def _pairs(pairs: Iterable[tuple[str, object]]) -> Trie:
    return Trie(f"{key}\t{value}" for key, value in pairs)


def _values(pairs: Trie, key: str) -> list[str]:
    return [pair[len(key) + 1 :] for pair in pairs.keys(key + "\t")]
