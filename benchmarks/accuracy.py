"""A model's scores on BC5CDR's test set and BioRED's development set, and their calibration.

Usage: python accuracy.py [MODEL]
"""

import sys

from measuring import data_folder, print_table
from msgspec.structs import replace

import bioglean
from bioglean.scoring.counts import Counts
from bioglean.scoring.mapping import calibration_error

HARMS = ("MESH:D003643", "MESH:D064420")
BIORED_TYPES = {
    "ChemicalEntity": "Chemical",
    "DiseaseOrPhenotypicFeature": "Disease",
    "GeneOrGeneProduct": "Gene",
    "OrganismTaxon": "Species",
    "SequenceVariant": "Variant",
}


def outcomes(gold, predicted):
    """Return each kind of prediction's (score, whether it is right)."""
    found = {"Mentions": [], "Links": [], "Relations": []}
    for truth, guess in zip(gold, predicted, strict=True):
        ids = {(m.start, m.end, m.type): {link.id for link in m.links} for m in truth.mentions}
        for mention in (x for x in guess.mentions if x.type in ("Chemical", "Disease")):
            right = ids.get((mention.start, mention.end, mention.type))
            found["Mentions"].append((mention.score, right is not None))
            found["Links"] += [(link.score, link.id in right) for link in mention.links if right]
        pairs = {(each.head, each.tail) for each in truth.relations}
        linked = (
            each
            for each in guess.relations
            if each.type == "CID" and "text:" not in each.head + each.tail
        )
        found["Relations"] += [(each.score, (each.head, each.tail) in pairs) for each in linked]
    return found


def print_counts(counts):
    print_table(
        ["", "Precision", "Recall", "F1"],
        *(
            [name, *(f"{100 * ratio:.1f}" for ratio in (each.precision, each.recall, each.f1))]
            for name, each in counts.items()
        ),
    )


def bc5cdr(pipeline):
    gold = list(bioglean.read(data_folder() / "bc5cdr/test.pubtator"))
    predicted = list(pipeline.stream(gold))
    current = [*map(pipeline.linker.with_current_ids, gold)]
    raw = bioglean.evaluate(current, predicted=predicted)
    specific = (
        replace(x, relations=[y for y in x.relations if y.tail not in HARMS]) for x in predicted
    )
    as_labelled = bioglean.evaluate(current, predicted=specific)
    mentions, links = (
        bioglean.evaluate(gold, model=pipeline, given=x) for x in ("mentions", "links")
    )
    counts = {
        **{f"Mentions, {kind}": each for kind, each in raw.mentions.items()},
        **{f"(Document, id), {kind}": each for kind, each in raw.concepts.items()},
        "CID": raw.relations["CID"],
        "CID, without death and toxicity": as_labelled.relations["CID"],
        "CID, given mentions and ids": links.relations["CID"],
    }
    print_counts(counts)
    for kind, each in mentions.links.items():
        print(f"Link accuracy given mentions, {kind}: {100 * each.accuracy:.1f}")
    for kind, rows in outcomes(current, predicted).items():
        print(f"Calibration error, {kind}: {calibration_error(rows):.3f}")


def biored(pipeline):
    gold = list(bioglean.read(data_folder() / "biored/dev.pubtator"))
    for mention in (each for document in gold for each in document.mentions):
        mention.type = BIORED_TYPES.get(mention.type, mention.type)
    mentions = bioglean.evaluate(gold, model=pipeline).mentions
    pairs, typed = Counts(), Counts()
    for truth, guess in zip(gold, pipeline.stream(gold, given="links"), strict=True):
        facts = [
            {
                (frozenset([x.head, x.tail]), "Positive_Correlation" if x.type == "CID" else x.type)
                for x in document.relations
                if "text:" not in x.head + x.tail
            }
            for document in (truth, guess)
        ]
        typed.add(*facts)
        pairs.add(*({pair for pair, _ in each} for each in facts))
    counts = {f"Mentions, {kind}": each for kind, each in mentions.items()}
    print_counts(counts | {"Pairs, given mentions and ids": pairs, "Those with their types": typed})


def main(model=None):
    pipeline = bioglean.load(model)
    bc5cdr(pipeline)
    biored(pipeline)


if __name__ == "__main__":
    main(*sys.argv[1:])
