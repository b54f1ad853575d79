"""The UMLS Metathesaurus: `MRCONSO.RRF`, and the files beside it that add to it."""

import re
from collections.abc import Collection, Iterator
from typing import NamedTuple

from bioglean.concepts.terminologies.entries import UNTYPED, Entries, Obsolete
from bioglean.concepts.terminology import Concept
from bioglean.formats.source import Source, open_source

START = re.compile(r"C\w\d+\|[A-Z]{3}\|", re.IGNORECASE)

_FIELDS = {"MRCONSO": 18, "MRSTY": 6, "MRREL": 16, "MRCUI": 7}
_SUPPRESSED = frozenset("OEYoey")


class Subset(NamedTuple):
    """The names to keep. Where a field is empty, all pass."""

    sources: Collection[str] = ()
    languages: Collection[str] = ()
    semantic_types: Collection[str] = ()


def read_umls(source: Source, subset: Subset) -> Entries:
    sources = {each.upper() for each in subset.sources}
    concepts = _concepts(source, subset, sources)
    for child, _, _, relation, parent, *rest in _rows_beside(source, "MRREL"):
        if relation == "PAR" and child in concepts and parent in concepts:
            vocabulary, suppress = rest[5], rest[9]
            if suppress not in _SUPPRESSED and (not sources or vocabulary in sources):
                concepts[child].parents.append(parent)
    yield from concepts.values()
    for retired, _, relation, _, _, successor, *_ in _rows_beside(source, "MRCUI"):
        if relation == "SY" and successor in concepts:
            yield Obsolete(retired, [successor])


def _concepts(source: Source, subset: Subset, sources: set[str]) -> dict[str, Concept]:
    languages = {each.upper() for each in subset.languages}
    allowed = _of_semantic_types(source, subset.semantic_types) if subset.semantic_types else None
    concepts: dict[str, Concept] = {}
    ranks: dict[str, int] = {}
    seen_sources, seen_languages = set(), set()
    for fields in _rows(source, "MRCONSO"):
        cui, language, status, _, form, _, is_preferred = fields[:7]
        vocabulary, name, suppress = fields[11].upper(), fields[14], fields[16]
        seen_sources.add(vocabulary)
        seen_languages.add(language)
        if (
            (sources and vocabulary not in sources)
            or (languages and language not in languages)
            or (allowed is not None and cui not in allowed)
        ):
            source.repairs.add("names outside the filters, left out", name)
        elif suppress in _SUPPRESSED:
            source.repairs.add("suppressed names, left out", name)
        else:
            if not (concept := concepts.get(cui)):
                concept = concepts[cui] = Concept(cui, name, UNTYPED)
            concept.synonyms.append(name)
            # Each language has a preferred term, each term a form, and each form an atom.
            rank = 8 * (language == "ENG") + 4 * (status == "P") + 2 * (form == "PF")
            if (rank := rank + (is_preferred == "Y")) > ranks.get(cui, -1):
                concept.name, ranks[cui] = name, rank
    _check(source, "source", sources, seen_sources)
    _check(source, "language", languages, seen_languages)
    return concepts


def _of_semantic_types(source: Source, types: Collection[str]) -> set[str]:
    """Return the concepts that have any of some types, given by id (T047) or by name."""
    wanted = {each.upper() for each in types}
    concepts: set[str] = set()
    seen: set[str] = set()
    for cui, code, _, name, *_ in _rows_beside(source, "MRSTY"):
        seen.update(spellings := (code, name.upper()))
        if not wanted.isdisjoint(spellings):
            concepts.add(cui)
    if not seen:
        raise source.bad_file(None, "--semantic-type needs MRSTY.RRF in the same folder.")
    _check(source, "semantic type", wanted, seen)
    return concepts


def _check(source: Source, kind: str, wanted: set[str], seen: set[str]) -> None:
    if missing := wanted - seen:
        some = ", ".join(sorted(seen)[:30]) + ", ..." * (len(seen) > 30)
        raise source.bad_file(None, f"has no {kind} {min(missing)}. It has {some}.")


def _rows_beside(source: Source, table: str) -> Iterator[list[str]]:
    names = (f"{table}.RRF", f"{table}.RRF.GZ")
    files = sorted(source.path.parent.iterdir()) if source.path else []
    if path := next((each for each in files if each.name.upper() in names), None):
        with open_source(path, source.options) as beside:
            yield from _rows(beside, table)


def _rows(source: Source, table: str) -> Iterator[list[str]]:
    width = _FIELDS[table]
    for number, line in source.lines():
        fields = line.rstrip().split("|")
        if len(fields) >= width:
            yield fields
        elif not line.isspace():
            problem = f"has {len(fields)} fields, and {table}.RRF has {width}. It may be cut off."
            raise source.bad_file(number, problem)
