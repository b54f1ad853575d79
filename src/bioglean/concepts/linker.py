"""The stage that links mentions to concepts."""

from collections import defaultdict
from collections.abc import Sequence
from operator import attrgetter
from pathlib import Path
from typing import ClassVar, NamedTuple

import msgspec
from msgspec.structs import replace

from bioglean.concepts.context import (
    long_forms_of,
    names_beside_other_types,
    settle_doubts,
    spelled_out,
    spelled_out_symbols,
)
from bioglean.concepts.index import Index, Result
from bioglean.concepts.nomenclature import is_binomial
from bioglean.concepts.organisms import SPECIES, Organisms, genes_of_term
from bioglean.concepts.review import PRECISION, reason_to_review
from bioglean.concepts.variants import RULES_FILE, link_variants
from bioglean.document import Document, Link, MappedTerm, Mention
from bioglean.errors import UsageError
from bioglean.runtime.manifest import StageName
from bioglean.text.batch import Analysis, Batch, analyse

_UNAMBIGUOUS_SHORT_FORM = 5
_LEAST_FOR_FOUND = 0.35
_SHORT_SYMBOL_PRECISION = 0.5


class _Answer(NamedTuple):
    """One type's result for a term, how it ranks among types, and its index's `accept`."""

    fit: tuple[bool, bool, float]
    result: Result
    accept: float


class Linker:
    """Sets the links of each mention whose type has an index or is read by rule."""

    name: ClassVar[StageName] = "links"

    def __init__(self, folder: Path) -> None:
        names = msgspec.json.decode((folder / "types.json").read_bytes(), type=dict[str, str])
        self.types = list(names)
        self._variant_types = [x for x in names if (folder / names[x] / RULES_FILE).exists()]
        self.indexes = {x: Index(folder / names[x]) for x in names if x not in self._variant_types}
        species = self.indexes.get(SPECIES)
        self._microbes = frozenset(species.settings.microbes if species else ())

    def __call__(self, batch: Batch) -> None:
        long_forms = [*map(long_forms_of, batch.analyses)]
        names: dict[str, list[str]] = defaultdict(list)
        for document, forms in zip(batch.documents, long_forms, strict=True):
            for kind, name in dict.fromkeys((each.type, each.text) for each in document.mentions):
                if index := self.indexes.get(kind):
                    names[kind] += _readings(name, forms, index)
        linked = {kind: index.link(names[kind]) for kind, index in self.indexes.items()}
        for analysis, forms in zip(batch.analyses, long_forms, strict=True):
            self._link(analysis.document, forms, linked)
            self._choose_species(analysis)

    def map(self, terms: Sequence[str], *, kind: str | None, top: int) -> list[MappedTerm]:
        """Map each term within one type or, with none, within the type that fits it best."""
        if kind is not None and kind not in self.types:
            raise UsageError(f"This model has no type {kind!r}. It has {', '.join(self.types)}.")
        kinds = [kind] if kind else self.types
        indexes = [self.indexes[each] for each in kinds if each in self.indexes]
        names = [*dict.fromkeys(term.strip() for term in terms)]
        answers = [self._answers(names, each, is_guess=len(kinds) > 1) for each in kinds]
        ranked = [dict(zip(names, each.runners_up(names), strict=True)) for each in indexes if top]
        mapped = []
        for term in terms:
            if not (name := term.strip()):
                mapped.append(MappedTerm(term=term, links=[], review=False))
                continue
            _, result, accept = max((own[name] for own in answers), key=attrgetter("fit"))
            reason = reason_to_review(name, result, accept)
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
        for kind, mentions in by_type.items():
            names = dict.fromkeys(each.text for each in mentions)
            if kind in self._variant_types:
                results = link_variants(names)
            elif index := self.indexes.get(kind):
                results = {x: _best_reading(x, long_forms, index, linked[kind]) for x in names}
                if index.nomenclature:
                    results |= spelled_out_symbols(results, long_forms)
                else:
                    alone = (name for name in names if name.lower() not in in_company)
                    results |= {name: own for name in alone if (own := index.own_sense(name))}
                results |= settle_doubts(document.text, mentions, results, long_forms)
            else:
                continue
            for mention in mentions:
                # A tagger's mention may be no concept at all, so a guess at one needs more.
                least = 0 if mention.score is None else _LEAST_FOR_FOUND
                result = results[mention.text]
                mention.links = [x for x in result.links if result.match or (x.score or 0) >= least]

    def _choose_species(self, analysis: Analysis) -> None:
        mentions = analysis.document.mentions
        for kind, index in self.indexes.items():
            if index.orthologs and (genes := [x for x in mentions if x.type == kind and x.links]):
                Organisms(analysis, self._microbes).choose(genes, index.orthologs)

    def _answers(self, names: Sequence[str], kind: str, *, is_guess: bool) -> dict[str, _Answer]:
        """Link terms that have no document. `is_guess` says that they may be of another type."""
        if not (index := self.indexes.get(kind)):
            results = {name: link_variants([name])[name] for name in names}
            return {x: _Answer(_fit(own, False), own, PRECISION) for x, own in results.items()}
        answers = {}
        for name, usual in index.link(names).items():
            result = index.own_sense(name) or usual
            if index.orthologs:
                links = genes_of_term(name, result.links, index.orthologs)
                result = result._replace(links=tuple(links))
            if is_guess and index.nomenclature and result.match == "short":
                result = result._replace(score=min(result.score, _SHORT_SYMBOL_PRECISION))
            fit = _fit(result, not index.nomenclature)
            answers[name] = _Answer(fit, result, index.settings.accept)
        return answers


def _fit(result: Result, is_word: bool) -> tuple[bool, bool, float]:
    """Nearly any short word also names a gene or a cell line, so other known names go first."""
    return bool(result.links), is_word and result.match is not None, result.score


def _runners_up(ranked: list[Link], links: Sequence[Link], top: int) -> list[Link]:
    ids = {link.id for link in links}
    others = (link for link in ranked if link.id not in ids)
    return sorted(others, key=lambda link: -(link.score or 0))[:top]


def _readings(name: str, long_forms: dict[str, str], index: Index) -> list[str]:
    """A short form means what its document says, though a long one may be a name as it stands."""
    full = spelled_out(name, long_forms)
    if full == name or is_binomial(name):
        return [full]
    # A gene's symbol is its name, and authors spell that out in any number of ways.
    return [full, name] if index.nomenclature or len(name) >= _UNAMBIGUOUS_SHORT_FORM else [full]


def _best_reading(
    name: str, long_forms: dict[str, str], index: Index, linked: dict[str, Result]
) -> Result:
    reading = max(_readings(name, long_forms, index), key=lambda each: linked[each].score)
    result = linked[reading]
    if reading == name:
        return result
    return result._replace(links=tuple(replace(x, method="abbreviation") for x in result.links))
