"""Which documents a run learns from, and which it is scored on."""

import hashlib
import logging
from collections.abc import Sequence
from typing import NamedTuple

from bioglean.document import Document
from bioglean.errors import InputError
from bioglean.training.corpus import Corpus

log = logging.getLogger("bioglean")


class Fold(NamedTuple):
    """No text of `scored` is in `corpora`, from which training holds out documents of its own."""

    name: str
    corpora: list[Corpus]
    scored: list[Document]


def dev_fold(corpora: Sequence[Corpus], dev: Corpus) -> Fold:
    fold = _fold("dev", corpora, dev.documents)
    if repeats := _size(corpora) - _size(fold.corpora):
        log.warning("Left out of training, since their text is in %s: %s", dev.path, f"{repeats:,}")
    return fold


def cross_folds(corpora: Sequence[Corpus], count: int) -> list[Fold]:
    """Deal out each corpus evenly, whatever the seed and its order. Equal texts stay together."""
    shuffled = (sorted({each.text for each in own}, key=_hash) for _, own in corpora)
    texts = dict.fromkeys(text for own in shuffled for text in own)
    if len(texts) < count:
        raise InputError(f"{count} folds need as many distinct documents; there are {len(texts)}.")
    places = {text: number % count for number, text in enumerate(texts)}
    documents = [each for _, own in corpora for each in own]
    return [
        _fold(f"fold {place + 1}", corpora, [x for x in documents if places[x.text] == place])
        for place in range(count)
    ]


def _fold(name: str, corpora: Sequence[Corpus], scored: list[Document]) -> Fold:
    texts = {each.text for each in scored}
    rest = (Corpus(path, [x for x in own if x.text not in texts]) for path, own in corpora)
    if not (kept := [corpus for corpus in rest if corpus.documents]):
        raise InputError(f"No document is left to train on once those of {name} are set aside.")
    return Fold(name, kept, scored)


def _size(corpora: Sequence[Corpus]) -> int:
    return sum(len(each.documents) for each in corpora)


def _hash(text: str) -> bytes:
    return hashlib.sha256(text.encode()).digest()
