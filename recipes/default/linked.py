"""Write the linked genes, species and cell lines of the public corpora, as the linker's examples.

Usage: python linked.py DATA_FOLDER OUTPUT.jsonl
"""

import sys
from collections.abc import Iterator
from pathlib import Path

from msgspec.structs import replace

import bioglean
from bioglean import Document

TYPES = {"GeneOrGeneProduct": "Gene", "OrganismTaxon": "Species"}
PREFIXES = {"Gene": "NCBIGene:", "Species": "NCBITaxon:", "CellLine": "Cellosaurus:"}


def examples(data: Path) -> Iterator[Document]:
    """Yield each document once, and none of a test set or of BioRED dev."""
    seen = set((data / "never-train.txt").read_text().split())
    seen |= {each.id for each in bioglean.read(data / "biored/dev.pubtator")}
    corpora = [data / "biored/train.pubtator", *sorted(data.glob("more-entities/*.pubtator"))]
    for document in bioglean.read(corpora):
        renamed = (
            replace(each, type=TYPES.get(each.type, each.type)) for each in document.mentions
        )
        # One corpus gives a cell line the id of its species.
        mentions = [
            each
            for each in renamed
            if each.type in PREFIXES
            and each.links
            and all(x.id.startswith(PREFIXES[each.type]) for x in each.links)
        ]
        if mentions and document.id not in seen:
            seen.add(document.id)
            yield replace(document, mentions=mentions, relations=[])


if __name__ == "__main__":
    bioglean.write(examples(Path(sys.argv[1])), sys.argv[2])
