"""Write the training data that is made from BC5CDR's.

Usage: python invented.py WORK_FOLDER

statements.jsonl  stated and denied side effects, and treatments, for the relation classifier
new-drugs.jsonl   texts with brand names, recent drugs and invented ones, for the tagger: few of
                  the corpus's drugs are missing from the lexicon, so it would come to trust that
"""

import random
import sys
from pathlib import Path

from labelled import BIORED_RELATIONS
from msgspec.structs import replace
from statements import statements

import bioglean
from bioglean import Document, Mention

STATEMENTS = 4000
NEVER_LABELLED = {"MESH:D003643", "MESH:D064420"}  # death, and toxicity in general
TYPES = ["Chemical", "Disease"]


def new_drug(generics, brands, chance):
    """Return a real name, or the start of one drug's with the stem of another's."""
    kind = chance.random()
    if kind < 0.4:
        return chance.choice(brands if kind < 0.25 else generics)
    start, end = chance.choice(brands + generics).lower(), chance.choice(generics)
    return start[: chance.randint(3, 5)] + end[-chance.randint(5, 7) :]


def with_new_drugs(document, generics, brands, chance):
    """Replace each drug of a document, the same way in all its mentions."""
    result, position, names = Document(id=f"{document.id}-new", text=""), 0, {}
    for mention in document.mentions:
        if mention.start < position:
            return None
        name = mention.text
        if name.lower() in generics:
            name = names.setdefault(name.lower(), new_drug(generics, brands, chance))
            name = name.title() if mention.text[0].isupper() else name
        result.text += document.text[position : mention.start]
        start, position = len(result.text), mention.end
        result.mentions.append(Mention(start=start, end=start + len(name), type=mention.type))
        result.text += name
    result.text += document.text[position:]
    return result if names else None


def write(documents, path, *, labelled, weight):
    marked = (replace(each, labelled=labelled, meta={"weight": weight}) for each in documents)
    bioglean.write(marked, path)


def main(work):
    chance = random.Random(0)
    training = list(bioglean.read(work / "corpora/bc5cdr.jsonl"))

    linked = {each.text: each for doc in training for each in doc.mentions if len(each.links) == 1}
    chemicals, diseases = ([m for m in linked.values() if m.type == kind] for kind in TYPES)
    harms = [each for each in diseases if each.links[0].id in NEVER_LABELLED]
    made = statements(chemicals, diseases + 8 * harms, STATEMENTS, chance)
    write(made, work / "statements.jsonl", labelled=["CID", *BIORED_RELATIONS], weight=0.2)

    drugs = (work / "drugs.txt").read_text("utf-8").split()
    generics, brands = (
        [each for each in drugs if each.islower() is kind] for kind in (True, False)
    )
    swapped = [with_new_drugs(each, generics, brands, chance) for each in training * 3]
    new = [replace(chemicals[0], text=new_drug(generics, brands, chance), links=[]) for _ in drugs]
    spelled_out = [replace(each, links=[]) for each in diseases if each.text.islower()]
    made = statements(new, spelled_out, STATEMENTS, chance)
    write([*filter(None, swapped), *made], work / "new-drugs.jsonl", labelled=TYPES, weight=0.06)


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
