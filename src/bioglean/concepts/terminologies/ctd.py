"""The Comparative Toxicogenomics Database's diseases (MEDIC), chemicals and genes."""

import re

from bioglean.concepts.terminologies.entries import Entries
from bioglean.concepts.terminology import Concept
from bioglean.formats.concept_ids import as_curie
from bioglean.formats.source import Source
from bioglean.formats.tables.columns import Cells
from bioglean.formats.tables.grid import open_grid, text_in
from bioglean.formats.tables.headings import Headings

HEADER = re.compile(
    r"^\W*(?:(Disease|Chemical)Name\W+\1ID|(Gene)Symbol\W+GeneName\W+GeneID)\b",
    re.MULTILINE | re.IGNORECASE,
)


def read_ctd(source: Source, header: re.Match[str]) -> Entries:
    """The columns differ between releases, so they are found by the comment that names them."""
    kind = (header[1] or header[2]).lower()
    roles = {
        "code": f"{kind}id",
        "name": "genesymbol" if kind == "gene" else f"{kind}name",
        "synonyms": "genename .*synonyms",
        "parents": "parentids",
        "alternatives": f"alt{kind}ids",
    }
    grid = open_grid(source, Headings(roles))
    places, kind = grid.places(), kind.title()

    def listed(cells: Cells, role: str) -> list[str]:
        texts = (text_in(cells, place) for place in places.get(role, ()))
        return [each for text in texts if text for each in text.split("|")]

    def ids(cells: Cells, role: str) -> list[str]:
        # Genes have bare numbers, and the Disease Ontology's ids a second prefix: `DO:DOID:3558`.
        return [as_curie(each.removeprefix("DO:"), kind) for each in listed(cells, role)]

    for place, cells in grid.records(source.repairs):
        if text_in(cells, 0).startswith("#"):
            continue
        codes, names = ids(cells, "code"), listed(cells, "name")
        if codes and names:
            synonyms = names[1:] + listed(cells, "synonyms")
            parents, alternatives = ids(cells, "parents"), ids(cells, "alternatives")
            yield Concept(codes[0], names[0], kind, synonyms, parents, alternatives)
        else:
            source.repairs.add("rows with no id or no name, left out", place)
