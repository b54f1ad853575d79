"""The stage that links mentions to concepts."""

from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path
from typing import ClassVar

import msgspec
from msgspec.structs import replace

from bioglean.concepts.context import (
    long_forms_of,
    names_beside_other_types,
    settle_doubts,
    spelled_out,
)
from bioglean.concepts.index import Index, Result
from bioglean.concepts.review import reason_to_review
from bioglean.document import Document, Link, MappedTerm, Mention
from bioglean.errors import UsageError
from bioglean.runtime.manifest import StageName
from bioglean.text.batch import Batch, analyse

_UNAMBIGUOUS_SHORT_FORM = 5


class Linker:
    """Sets the links of each mention whose type has an index."""

    name: ClassVar[StageName] = "links"

    def __init__(self, folder: Path) -> None:
        folders = msgspec.json.decode((folder / "types.json").read_bytes(), type=dict[str, str])
        self.indexes = {kind: Index(folder / name) for kind, name in folders.items()}

    def __call__(self, batch: Batch) -> None:
        long_forms = [*map(long_forms_of, batch.analyses)]
        names: dict[str, list[str]] = defaultdict(list)
        for document, forms in zip(batch.documents, long_forms, strict=True):
            for kind, name in dict.fromkeys((each.type, each.text) for each in document.mentions):
                names[kind] += _readings(name, forms)
        linked = {kind: index.link(names[kind]) for kind, index in self.indexes.items()}
        for document, forms in zip(batch.documents, long_forms, strict=True):
            self._link(document, forms, linked)

    def map(self, terms: Sequence[str], *, kind: str | None, top: int) -> list[MappedTerm]:
        """Map each term within one type or, with none, within the type that fits it best."""
        if kind is not None and kind not in self.indexes:
            raise UsageError(f"This model has no type {kind!r}. It has {', '.join(self.indexes)}.")
        indexes = [self.indexes[kind]] if kind else list(self.indexes.values())
        names = [*dict.fromkeys(term.strip() for term in terms)]
        linked = [(index, index.link(names)) for index in indexes]
        ranked = [dict(zip(names, each.runners_up(names), strict=True)) for each in indexes if top]
        mapped = []
        for term in terms:
            if not (name := term.strip()):
                mapped.append(MappedTerm(term=term, links=[], review=False))
                continue
            options = ((index.own_sense(name) or own[name], index) for index, own in linked)
            result, index = max(options, key=lambda each: (bool(each[0].links), each[0].score))
            reason = reason_to_review(name, result, index.settings.accept)
            mapped.append(
                MappedTerm(
                    term=term,
                    links=list(result.links),
                    review=reason is not None,
                    reason=reason,
                    score=result.score,
                    candidates=_runners_up(
                        [x for own in ranked for x in own[name]], result.links, top
                    ),
                )
            )
        return mapped

    def with_candidates(self, document: Document, top: int) -> Document:
        """Give each mention up to `top` runners-up."""
        long_forms = long_forms_of(analyse(document))
        for kind, index in self.indexes.items():
            mentions = [each for each in document.mentions if each.type == kind]
            names = [spelled_out(each.text, long_forms) for each in mentions]
            for mention, ranked in zip(mentions, index.runners_up(names), strict=True):
                mention.candidates = _runners_up(ranked, mention.links, top)
        return document

    def with_current_ids(self, document: Document) -> Document:
        """Return a copy in which the concepts go by their own ids, not by alternative ones."""
        current = {
            link.id: index.dictionary.current_ids(link.id)
            for mention in document.mentions
            if (index := self.indexes.get(mention.type))
            for link in mention.links
        }

        def ids(code: str) -> list[str]:
            return current.get(code) or [code]

        mentions = [
            replace(each, links=[Link(code) for link in each.links for code in ids(link.id)])
            for each in document.mentions
        ]
        relations = [
            replace(x, head=ids(x.head)[0], tail=ids(x.tail)[0]) for x in document.relations
        ]
        return replace(document, mentions=mentions, relations=relations)

    def _link(
        self, document: Document, long_forms: dict[str, str], linked: dict[str, dict[str, Result]]
    ) -> None:
        in_company = names_beside_other_types(document.mentions)
        by_type: dict[str, list[Mention]] = defaultdict(list)
        for mention in document.mentions:
            mention.links = []
            by_type[mention.type].append(mention)
        for kind in by_type.keys() & self.indexes.keys():
            mentions, results = by_type[kind], {}
            for name in dict.fromkeys(each.text for each in mentions):
                own = name.lower() not in in_company and self.indexes[kind].own_sense(name)
                results[name] = own or _best_reading(name, long_forms, linked[kind])
            results |= settle_doubts(document.text, mentions, results, long_forms)
            for mention in mentions:
                mention.links = list(results[mention.text].links)


def _runners_up(ranked: list[Link], links: Sequence[Link], top: int) -> list[Link]:
    ids = {link.id for link in links}
    others = (link for link in ranked if link.id not in ids)
    return sorted(others, key=lambda link: -(link.score or 0))[:top]


def _readings(name: str, long_forms: dict[str, str]) -> list[str]:
    """A short form means what its document says, though a long one may be a name as it stands."""
    full = spelled_out(name, long_forms)
    return [full, name] if full != name and len(name) >= _UNAMBIGUOUS_SHORT_FORM else [full]


def _best_reading(name: str, long_forms: dict[str, str], linked: dict[str, Result]) -> Result:
    reading = max(_readings(name, long_forms), key=lambda each: linked[each].score)
    result = linked[reading]
    if reading == name:
        return result
    return result._replace(links=tuple(replace(x, method="abbreviation") for x in result.links))
