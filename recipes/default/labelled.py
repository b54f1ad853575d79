"""Write the public corpora under the bundled types' names, and the documents to hold out.

Usage: python labelled.py DATA_FOLDER WORK_FOLDER

No corpus keeps a document that is in a public test set, in BioRED's dev set, or held out.
"""

import re
import sys
from pathlib import Path
from typing import NamedTuple

from msgspec.structs import replace

import bioglean
from bioglean import Mention

HELD_OUT = {"bc5cdr": 100, "biored": 40}
TYPES = {
    "Chemical": "Chemical ChemicalEntity",
    "Disease": "Disease DiseaseOrPhenotypicFeature SpecificDisease DiseaseClass Modifier "
    "CompositeMention",
    "Gene": "Gene GENE GeneOrGeneProduct FamilyName",
    "Species": "Species OrganismTaxon",
    "Variant": "SequenceVariant DNAMutation ProteinMutation SNP OtherMutation DNAAllele "
    "ProteinAllele AcidChange",
    "CellLine": "CellLine",
}
RENAMED = {old: new for new, names in TYPES.items() for old in names.split()}
BIORED_RELATIONS = [
    *("Association", "Positive_Correlation", "Negative_Correlation", "Bind", "Comparison"),
    *("Conversion", "Cotreatment", "Drug_Interaction"),
]
PEOPLE = re.compile(r"\b(?:[Pp]atients?|[Ww]om[ae]n|[Mm][ae]n|[Hh]umans?)\b")


class Source(NamedTuple):
    """BioRED's conventions are the model's, so corpora that differ from them weigh less."""

    files: str
    labelled: list[str]
    weight: float


SOURCES = {
    "bc5cdr": Source(
        "bc5cdr/train.pubtator bc5cdr/dev.pubtator", ["Chemical", "Disease", "CID"], 1
    ),
    "biored": Source("biored/train.pubtator", [*TYPES, *BIORED_RELATIONS], 2),
    "ncbi-disease": Source(
        "ncbi-disease/train.pubtator ncbi-disease/dev.pubtator", ["Disease"], 0.5
    ),
    "nlm-gene": Source("more-entities/nlm-gene.pubtator", ["Gene"], 0.8),
    "gnormplus": Source("more-entities/gnormplus-*", ["Gene"], 0.5),
    "tmvar": Source("more-entities/tmvar3-*", ["Variant"], 0.7),
    "species-800": Source("more-entities/species800.pubtator", ["Species"], 0.3),
    "linnaeus": Source("more-entities/linnaeus.pubtator", ["Species"], 0.1),
    "chemprot": Source("chemprot/train.jsonl.gz chemprot/dev.jsonl.gz", ["Chemical", "Gene"], 0.1),
    "bc2gm": Source("bc2gm/train.conll bc2gm/dev.conll", ["Gene"], 0.05),
}


def converted(document, source):
    renamed = (replace(each, type=RENAMED.get(each.type)) for each in document.mentions)
    return replace(
        document,
        mentions=[each for each in renamed if each.type in source.labelled],
        relations=[each for each in document.relations if each.type in source.labelled],
        labelled=source.labelled,
        meta={"weight": source.weight},
    )


def with_people(document):
    """BioRED takes `patients` for a mention of the human species, and Species-800 does not."""
    found = (
        Mention(start=x.start(), end=x.end(), type="Species")
        for x in PEOPLE.finditer(document.text)
    )
    new = [
        x for x in found if not any(m.start < x.end and x.start < m.end for m in document.mentions)
    ]
    return replace(document, mentions=[replace(each, id="") for each in document.mentions + new])


def main(data, work):
    banned = set((data / "never-train.txt").read_text().split())
    banned |= {each.id for each in bioglean.read(data / "biored/dev.pubtator")}
    corpora = {}
    for name, source in SOURCES.items():
        documents = bioglean.read(
            [x for each in source.files.split() for x in sorted(data.glob(each))]
        )
        corpora[name] = [converted(each, source) for each in documents if each.id not in banned]
    corpora["species-800"] = [*map(with_people, corpora["species-800"])]
    held_out = corpora["bc5cdr"][-HELD_OUT["bc5cdr"] :]
    held_out += corpora["biored"][:: len(corpora["biored"]) // HELD_OUT["biored"]]
    held_ids = {each.id for each in held_out}
    bioglean.write((replace(each, meta={}) for each in held_out), work / "held-out.jsonl")
    (work / "corpora").mkdir(exist_ok=True)
    for name, documents in corpora.items():
        kept = (each for each in documents if each.id not in held_ids)
        bioglean.write(kept, work / "corpora" / f"{name}.jsonl")
    # Its many pairs are soon learned by heart, so the relater sees them less often.
    lighter = (
        replace(x, meta={"weight": 0.3}) for x in bioglean.read(work / "corpora/biored.jsonl")
    )
    bioglean.write(lighter, work / "biored.jsonl")


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
