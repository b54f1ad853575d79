"""Add to the terminology what usage shows: short forms, and the ids that MeSH has retired.

Usage: python usage.py DATA_FOLDER TERMINOLOGY OUTPUT CORPUS...
"""

import re
import sys
from collections import Counter, defaultdict
from pathlib import Path

import msgspec
from unlabelled import unlabelled

import bioglean
from bioglean.concepts.names import key_of, words_of
from bioglean.concepts.terminology import Concept
from bioglean.text.abbreviations import find_abbreviations

BRACKETED = re.compile(r"((?:[\w,'-]+ ){1,5})\(([A-Z0-9][\w-]{1,10}(?: \d{3,6})?)[);]")
MIN_DOCUMENTS, MIN_SHARE = 2, 0.75


def key(name):
    return key_of(words_of(name))


def definitions(text, owners):
    """Yield each short form or code that follows a name, with its concept if it is a known one."""
    spelled = {text[slice(*short)]: text[slice(*long)] for short, long in find_abbreviations(text)}
    yield from ((short, owners.get(key(long))) for short, long in spelled.items())
    for before, short in BRACKETED.findall(text):
        words = before.split()
        if short not in spelled and short[1:] != short[1:].lower():
            known = (owners.get(key(" ".join(words[start:]))) for start in range(len(words)))
            concept = next(filter(None, known), None)
            # `zidovudine (AZT)`. A disease is as often followed by a scale or a trial.
            yield short, concept if concept and concept.type == "Chemical" else None


def add_short_forms(documents, owners):
    """Add the short forms that nearly always mean one concept."""
    meanings = defaultdict(Counter)
    by_id = {each.id: each for each in owners.values()}
    for document in documents:
        for short, code in {(a, b and b.id) for a, b in definitions(document.text, owners)}:
            meanings[short][code] += 1
    for short, counts in sorted(meanings.items()):
        # An unknown long form is often one more name of the same thing.
        doubt = counts.pop(None, 0) / 3
        code, count = max(counts.items(), key=lambda each: each[::-1], default=(None, 0))
        is_usual = count >= MIN_DOCUMENTS and count >= MIN_SHARE * (counts.total() + doubt)
        if is_usual and len(short) > 2 and key(short) not in owners:
            by_id[code].synonyms.append(short)


def add_retired_ids(documents, concepts, owners):
    """A supplementary concept that became a descriptor lost its id, but kept its name."""
    current = {each.id for each in concepts}
    for mention in (each for document in documents for each in document.mentions):
        concept = owners.get(key(mention.text))
        if len(mention.links) == 1 and concept and concept.type == mention.type:
            code = mention.links[0].id
            is_promoted = code.startswith("MESH:C") and re.fullmatch(r"MESH:D\d{9}", concept.id)
            if is_promoted and code not in current:
                concept.alternative_ids.append(code)
                current.add(code)


def main(data, terminology, output, *corpora):
    concepts = msgspec.json.Decoder(Concept).decode_lines(terminology.read_bytes())
    owners = {key(name): each for each in reversed(concepts) for name in each.synonyms}
    owners |= {key(each.name): each for each in reversed(concepts)}
    add_retired_ids(bioglean.read(corpora), concepts, owners)
    add_short_forms(unlabelled(data, "abstracts", "trials"), owners)
    output.write_bytes(msgspec.json.Encoder().encode_lines(concepts))


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
