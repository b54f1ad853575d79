"""Running the networks of a grown stage side by side, so that none disturbs another."""

from operator import attrgetter
from pathlib import Path
from typing import ClassVar

from bioglean.concepts.linker import Linker
from bioglean.document import Mention, Relation
from bioglean.entities.bilstm import WordFiles
from bioglean.entities.tagger import Tagger, numbered
from bioglean.relations.mentions.relater import SETTINGS_FILE, MentionRelater
from bioglean.relations.relater import Relater
from bioglean.runtime.manifest import StageName
from bioglean.runtime.stack import members_of
from bioglean.text.batch import Batch


class TaggerStack:
    """Each type comes from one tagger. Mentions from different taggers may overlap."""

    name: ClassVar[StageName] = "entities"

    def __init__(self, folder: Path) -> None:
        files = WordFiles(folder)
        self._members = [
            (Tagger(folder / each.folder, files), each.labels)
            for each in members_of(folder)
            if each.labels
        ]

    def __call__(self, batch: Batch) -> None:
        found: list[list[Mention]] = [[] for _ in batch.documents]
        for tagger, types in self._members:
            tagger(batch)
            for mentions, document in zip(found, batch.documents, strict=True):
                mentions += (each for each in document.mentions if each.type in types)
        for mentions, document in zip(found, batch.documents, strict=True):
            document.mentions = numbered(sorted(mentions, key=attrgetter("start", "end")))


class RelaterStack:
    """Each type of relation comes from one relater."""

    name: ClassVar[StageName] = "relations"

    def __init__(self, folder: Path) -> None:
        self._members = [
            (_one_relater(folder / each.folder), each.labels)
            for each in members_of(folder)
            if each.labels
        ]

    def __call__(self, batch: Batch) -> None:
        found: list[list[Relation]] = [[] for _ in batch.documents]
        for relater, types in self._members:
            relater(batch)
            for relations, document in zip(found, batch.documents, strict=True):
                relations += (each for each in document.relations if each.type in types)
        for relations, document in zip(found, batch.documents, strict=True):
            document.relations = relations


class StackLinker(Linker):
    """Links each tagger's types apart, since a link depends on the mentions around it."""

    def __init__(self, folder: Path, tagger: Path) -> None:
        super().__init__(folder)
        members = enumerate(members_of(tagger))
        self._turns = {kind: turn for turn, member in members for kind in member.introduced}

    def __call__(self, batch: Batch) -> None:
        documents = [(document, document.mentions) for document in batch.documents]
        for turn in set(self._turns.values()):
            for document, mentions in documents:
                document.mentions = [x for x in mentions if self._turns.get(x.type, 0) == turn]
            super().__call__(batch)
        for document, mentions in documents:
            document.mentions = mentions


def open_tagger(folder: Path) -> Tagger | TaggerStack:
    return TaggerStack(folder) if members_of(folder) else Tagger(folder)


def open_linker(folder: Path) -> Linker:
    tagger = folder.with_name("entities")
    return StackLinker(folder, tagger) if members_of(tagger) else Linker(folder)


def open_relater(folder: Path) -> Relater | MentionRelater | RelaterStack:
    return RelaterStack(folder) if members_of(folder) else _one_relater(folder)


def _one_relater(folder: Path) -> Relater | MentionRelater:
    return MentionRelater(folder) if (folder / SETTINGS_FILE).exists() else Relater(folder)
