"""A model's scores on BC5CDR's test set, and how well its scores are calibrated.

Usage: python accuracy.py [MODEL]
"""

import sys

import numpy as np
from measuring import data_folder, print_table

import bioglean


def outcomes(gold, predicted):
    """Return each kind of prediction's (score, whether it is right)."""
    found = {"Mentions": [], "Links": [], "Relations": []}
    for truth, guess in zip(gold, predicted, strict=True):
        ids = {(m.start, m.end, m.type): {link.id for link in m.links} for m in truth.mentions}
        for mention in guess.mentions:
            right = ids.get((mention.start, mention.end, mention.type))
            found["Mentions"].append((mention.score, right is not None))
            found["Links"] += [(link.score, link.id in right) for link in mention.links if right]
        pairs = {(each.head, each.tail) for each in truth.relations}
        linked = (each for each in guess.relations if "text:" not in each.head + each.tail)
        found["Relations"] += [(each.score, (each.head, each.tail) in pairs) for each in linked]
    return found


def calibration_error(rows):
    """Return the mean gap between score and share right, over ten bins of equal width."""
    scores, are_right = np.array(rows, float).T
    gaps = np.bincount(np.minimum(scores * 10, 9).astype(int), scores - are_right)
    return np.abs(gaps).sum() / len(rows)


def main(model=None):
    gold = list(bioglean.read(data_folder() / "bc5cdr/test.pubtator"))
    pipeline = bioglean.load(model)
    predicted = list(pipeline.stream(gold))
    current = [*map(pipeline.linker.with_current_ids, gold)]
    raw = bioglean.evaluate(current, predicted=predicted)
    mentions, links = (
        bioglean.evaluate(gold, model=pipeline, given=x) for x in ("mentions", "links")
    )
    counts = {
        **{f"Mentions, {kind}": each for kind, each in raw.mentions.items()},
        **{f"(Document, id), {kind}": each for kind, each in raw.concepts.items()},
        "CID": raw.relations["CID"],
        "CID, given mentions and ids": links.relations["CID"],
    }
    print_table(
        ["", "Precision", "Recall", "F1"],
        *(
            [name, *(f"{100 * ratio:.1f}" for ratio in (each.precision, each.recall, each.f1))]
            for name, each in counts.items()
        ),
    )
    for kind, each in mentions.links.items():
        print(f"Link accuracy given mentions, {kind}: {100 * each.accuracy:.1f}")
    for kind, rows in outcomes(current, predicted).items():
        print(f"Calibration error, {kind}: {calibration_error(rows):.3f}")


if __name__ == "__main__":
    main(*sys.argv[1:])
