"""The stage that links mentions to concepts."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from itertools import pairwise
from operator import attrgetter
from pathlib import Path
from typing import ClassVar

import msgspec
from msgspec.structs import replace

from bioglean.concepts.building import Example, build_index
from bioglean.concepts.coordination import conjuncts
from bioglean.concepts.index import Index, Links
from bioglean.concepts.terminology import Concept
from bioglean.document import CodedTerm, Document, MappedTerm, Mention
from bioglean.errors import UsageError
from bioglean.runtime.manifest import StageName, write_json
from bioglean.runtime.tally import Tally
from bioglean.text.batch import Analysis, Batch, analyse

_WORD = re.compile(r"[^\W_]+")
_UNAMBIGUOUS_SHORT_FORM = 5
_BESIDE = 200


class Linker:
    """Sets the links of each mention whose type has an index."""

    name: ClassVar[StageName] = "links"

    def __init__(self, folder: Path) -> None:
        folders = msgspec.json.decode((folder / "types.json").read_bytes(), type=dict[str, str])
        self.indexes = {kind: Index(folder / name) for kind, name in folders.items()}

    def __call__(self, batch: Batch) -> None:
        for analysis in batch.analyses:
            long_forms = _long_forms(analysis)
            in_company = _names_beside_other_types(analysis.document.mentions)
            for mention in analysis.document.mentions:
                links: Links = ()
                if index := self.indexes.get(mention.type):
                    if mention.text.lower() not in in_company:
                        links = index.own_sense(mention.text)
                    links = links or _link(mention.text, long_forms, index)
                mention.links = list(links)

    def map(self, terms: Sequence[str], *, kind: str | None) -> list[MappedTerm]:
        """Map each term within one type or, with none, within the type that fits it best."""
        if kind is not None and kind not in self.indexes:
            raise UsageError(f"This model has no type {kind!r}. It has {', '.join(self.indexes)}.")
        indexes = [self.indexes[kind]] if kind else self.indexes.values()
        mapped = []
        for term in terms:
            links = max((index.link(term) for index in indexes), key=_confidence)
            review = bool(term.strip()) and _confidence(links) < 0.9
            mapped.append(MappedTerm(term=term, links=list(links), review=review))
        return mapped


def _confidence(links: Links) -> float:
    return (links[0].score or 0) if links else 0


def build_linker(
    folder: Path,
    concepts: Sequence[Concept],
    corpus: list[Document],
    *,
    coded: Sequence[CodedTerm] = (),
    strict_types: Collection[str],
) -> None:
    """Write an index for each type of concept, with the corpus's linked mentions as synonyms."""
    by_type: dict[str, list[Concept]] = defaultdict(list)
    for concept in concepts:
        by_type[concept.type].append(concept)
    examples: dict[str, list[Example]] = defaultdict(list)
    # A document with no link was not linked, and one whose links have scores was linked by a model.
    linked = (doc for doc in corpus if {a.score for b in doc.mentions for a in b.links} == {None})
    for number, analysis in enumerate(map(analyse, linked)):
        long_forms = _long_forms(analysis)
        for mention in analysis.document.mentions:
            examples[mention.type] += _examples(number, mention, long_forms)
    named = {name: each for each in reversed(concepts) for name in (each.name, each.id)}
    for number, each in enumerate(coded):
        ids = tuple(named[answer].id if answer in named else answer for answer in each.answers)
        examples[concepts[0].type].append(Example(number, each.term, ids))
    # A type's name is the user's text, so it cannot be trusted as a folder's.
    folders = {
        kind: f"{number}-{re.sub(r'[^A-Za-z0-9]', '', kind)}"
        for number, kind in enumerate(by_type, 1)
    }
    for kind, own in by_type.items():
        unknown = Tally()
        is_strict = kind in strict_types
        build_index(
            folder / folders[kind], own, examples[kind], is_strict=is_strict, unknown=unknown
        )
        unknown.report(f"links, {kind}")
    write_json(folders, folder / "types.json")


def _long_forms(analysis: Analysis) -> dict[str, str]:
    """Map each short form, in the singular and the plural, to its first definition."""
    text = analysis.document.text
    forms: dict[str, str] = {}
    for short, long in analysis.abbreviations if analysis.document.mentions else ():
        singular = text[slice(*short)].removesuffix("s")
        for form in (singular, singular + "s"):
            forms.setdefault(form, text[slice(*long)])
    return forms


def _names_beside_other_types(mentions: list[Mention]) -> set[str]:
    """Return the names to which a corpus's own senses apply.

    In BC5CDR `hepatitis` means drug-induced liver injury. That holds beside a drug, not alone.
    """
    return {
        mention.text.lower()
        for before, after in pairwise(sorted(mentions, key=attrgetter("start")))
        if before.type != after.type and after.start - before.end < _BESIDE
        for mention in (before, after)
    }


def _link(name: str, long_forms: dict[str, str], index: Index) -> Links:
    """Link a name by what its document says that it stands for."""
    spelled_out = _spelled_out(name, long_forms)
    if spelled_out == name:
        return index.link(name)
    links = tuple(replace(link, method="abbreviation") for link in index.link(spelled_out))
    if len(name) < _UNAMBIGUOUS_SHORT_FORM:
        return links
    return max(links, index.link(name), key=lambda each: (each[0].score or 0) if each else 0)


def _spelled_out(name: str, long_forms: dict[str, str]) -> str:
    if not long_forms:
        return name
    name = long_forms.get(name, name)
    return _WORD.sub(lambda word: _expansion(word[0], name, long_forms), name)


def _expansion(word: str, name: str, long_forms: dict[str, str]) -> str:
    # In "left ventricular (LV) failure" the long form is there already.
    long_form = long_forms.get(word, word)
    return "" if long_form != word and long_form in name else long_form


def _examples(document: int, mention: Mention, long_forms: dict[str, str]) -> Iterator[Example]:
    ids = tuple(link.id for link in mention.links)
    parts = str(mention.attributes.get("parts", "")).split("|")
    if len(parts) == len(ids) > 1:
        yield from (Example(document, part, (each,)) for part, each in zip(parts, ids, strict=True))
        if conjuncts(mention.text) == parts:
            return  # It will be taken apart, and each part gets what all the corpus says of it.
    yield Example(document, mention.text, ids)
    yield Example(document, _spelled_out(mention.text, long_forms), ids)
