"""A term of an ontology, whether it comes as OBO or as OBO Graphs JSON."""

import re
from dataclasses import dataclass, field

from bioglean.concepts.terminologies.entries import UNTYPED, Entries, Obsolete
from bioglean.concepts.terminology import Concept
from bioglean.runtime.tally import Tally

_IRI = re.compile(
    r"https?://(?:purl\.obolibrary\.org/obo|www\.ebi\.ac\.uk/efo|www\.orpha\.net/ORDO)/"
    r"([A-Za-z]\w*)_([^_/#]+)"
)


@dataclass
class Term:
    id: str = ""
    name: str = ""
    synonyms: list[str] = field(default_factory=list)
    inexact_synonyms: list[str] = field(default_factory=list)
    parents: list[str] = field(default_factory=list)
    alternative_ids: list[str] = field(default_factory=list)
    replaced_by: list[str] = field(default_factory=list)
    is_obsolete: bool = False

    def entries(self, dropped: Tally) -> Entries:
        code = _curie(self.id)
        parents, alternatives, successors = (
            [*map(_curie, ids)] for ids in (self.parents, self.alternative_ids, self.replaced_by)
        )
        if self.is_obsolete:
            dropped.add("obsolete terms, left out", code)
            yield from (Obsolete(each, successors) for each in [code, *alternatives])
        elif not self.name:
            dropped.add("terms with no name, left out", code)
        else:
            # A broader, narrower or related name would be an exact match for the wrong concept.
            for synonym in self.inexact_synonyms:
                dropped.add("synonyms that are not exact, left out", repr(synonym))
            yield Concept(code, self.name, UNTYPED, self.synonyms, parents, alternatives)


def _curie(identifier: str) -> str:
    iri = _IRI.fullmatch(identifier)
    return f"{iri[1]}:{iri[2]}" if iri else identifier
