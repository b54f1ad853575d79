"""Renaming a corpus's types, and saying which it is labelled for."""

from collections.abc import Iterable, Mapping, Sequence
from pathlib import PurePath
from typing import NamedTuple, Self

from msgspec.structs import replace

from bioglean.document import Document
from bioglean.errors import UsageError

Corpora = Mapping[str, Sequence[Document]]
"""Documents by the path that they were read from."""


class Relabelling(NamedTuple):
    """`rename` maps `[FILE:]TYPE,...` to a new name, or to "" to drop the types.

    `labelled` holds `[FILE:]TYPE,...`, in the new names. A `FILE` is the end of a corpus's path.
    """

    rename: Mapping[str, str]
    labelled: Sequence[str]

    @classmethod
    def of(cls, rename: Mapping[str, str] | None, labelled: Sequence[str]) -> Self:
        return cls(rename or {}, [labelled] if isinstance(labelled, str) else labelled)

    def over(self, other: "Relabelling") -> Self:
        """Add rules that give way to these."""
        return type(self)({**other.rename, **self.rename}, self.labelled or other.labelled)

    def for_files_of(self, corpora: Corpora) -> Self:
        """Leave out what is said of other files' labels."""
        kept = [key for key in self.labelled if ":" not in key or _scope(key, corpora)[0]]
        return self._replace(labelled=kept)

    def check(self, corpora: Corpora, *, applied: "Relabelling") -> None:
        """Refuse a rule that matches nothing, once all the rules in `applied` are followed."""
        before = {path: types_in(documents) for path, documents in corpora.items()}
        for key in self.rename:
            paths, names = _scope(key, corpora)
            _check_among(
                "rename",
                names,
                {kind for path in paths or corpora for kind in before[path]},
                before,
            )
        after = {
            path: [*filter(None, (applied._names(path, corpora).get(x, x) for x in types))]
            for path, types in before.items()
        }
        for key in self.labelled:
            known = {kind for types in after.values() for kind in types}
            _check_among("mark as labelled", _scope(key, corpora)[1], known, after)

    def apply(self, corpora: Corpora) -> dict[str, list[Document]]:
        relabelled = {}
        for path, documents in corpora.items():
            names, types = self._names(path, corpora), types_in(documents)
            scopes = [_scope(key, corpora) for key in self.labelled]
            own = [kind for paths, kinds in scopes if path in paths for kind in kinds]
            general = [kind for paths, kinds in scopes if not paths for kind in kinds]
            stated = own or general
            relabelled[path] = [
                replace(_renamed(each, names), labelled=stated or _labelled(each, names, types))
                for each in documents
            ]
        return relabelled

    def apply_to_predictions(self, documents: Iterable[Document], gold: Corpora) -> list[Document]:
        """Follow the rules that name no file, but leave a type that already has a new name."""
        names = self._names(None, gold)
        names = {old: new for old, new in names.items() if old not in self.rename.values()}
        return [_renamed(each, names) for each in documents]

    def _names(self, path: str | None, corpora: Corpora) -> dict[str, str]:
        """Return the new names in one corpus. A rule for its file beats one for all files."""
        general: dict[str, str] = {}
        own: dict[str, str] = {}
        for key, new in self.rename.items():
            paths, names = _scope(key, corpora)
            if not paths:
                general |= dict.fromkeys(names, new.strip())
            elif path in paths:
                own |= dict.fromkeys(names, new.strip())
        return general | own


def types_in(documents: Sequence[Document]) -> list[str]:
    """Return the types of mention, and then those of relation."""
    mentions = [each.type for document in documents for each in document.mentions]
    relations = [each.type for document in documents for each in document.relations]
    return list(dict.fromkeys(mentions + relations))


def _scope(key: str, corpora: Corpora) -> tuple[list[str], list[str]]:
    """Return the corpora that a rule names, if any, and its types, which may have colons too."""
    file, _, rest = key.partition(":")
    ending = PurePath(file).parts
    paths = [path for path in corpora if rest and PurePath(path).parts[-len(ending) :] == ending]
    return paths, [name.strip() for name in (rest if paths else key).split(",")]


def _check_among(
    action: str, names: list[str], known: set[str], types: Mapping[str, list[str]]
) -> None:
    if unknown := [name for name in names if name not in known]:
        found = (f"{path or 'The gold'} has {', '.join(sorted({*types[path]}))}" for path in types)
        raise UsageError(f"There is no type {unknown[0]!r} to {action}. {'; '.join(found)}.")


def _renamed(document: Document, names: Mapping[str, str]) -> Document:
    mentions = [
        replace(x, type=new) for x in document.mentions if (new := names.get(x.type, x.type))
    ]
    dropped = {each.id for each in document.mentions} - {each.id for each in mentions}
    relations = [
        replace(each, type=new)
        for each in document.relations
        if (new := names.get(each.type, each.type))
        and (each.level == "concept" or dropped.isdisjoint((each.head, each.tail)))
    ]
    return replace(document, mentions=mentions, relations=relations)


def _labelled(document: Document, names: Mapping[str, str], types: list[str]) -> list[str] | None:
    """A merged type is labelled in full only where all that went into it are."""
    if document.labelled is None and all(names.get(each, each) for each in types):
        return None
    labelled = types if document.labelled is None else document.labelled
    partial = {names.get(each, each) for each in types if each not in labelled}
    renamed = dict.fromkeys(names.get(each, each) for each in labelled)
    return [each for each in renamed if each and each not in partial]
