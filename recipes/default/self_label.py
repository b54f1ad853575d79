"""Write unlabelled text as a first model labels it.

Usage: python self_label.py DATA_FOLDER MODEL WORK_FOLDER

tagged.jsonl   abstracts and some full texts, for the tagger
related.jsonl  the abstracts with their relations, corrected by patterns
"""

import re
import sys
from itertools import islice
from pathlib import Path

from msgspec.structs import replace
from statements import relation
from unlabelled import unlabelled

import bioglean
from bioglean.document import concepts_of

TAGGED_WEIGHT, RELATED_WEIGHT = 0.11, 0.04
FULL_TEXTS = 200

GAP = r"(?: \([^()]{1,12}\))?"
CAUSED = r"(?:induced|caused|produced|provoked|triggered|precipitated)"
MODIFIERS = r"(?:(?:acute|chronic|severe|<D>,?|and) )*"
STATED = re.compile(
    rf"<C>{GAP}[- ](?:induced|associated|related|evoked) {MODIFIERS}<D>"
    rf"|<D>{GAP} (?:{CAUSED} (?:in \w+ )?by|due to|secondary to) (?:\w+ of )?<C>"
    rf"|<C>{GAP} (?:can |may )?(?:causes?|induces|caused|produced) <D>"
)
DENIAL = re.compile(r"\b(?:no|not|none|neither|nor|never|without)\b", re.IGNORECASE)
HARM = re.compile(
    r"induc|caus|toxic|adverse|side.effect|complicat|associat|risk|develop|occur|produc|due to"
    r"|related|expos|incidence|frequen|common|report|experienc|after|following|withdraw|overdos",
    re.IGNORECASE,
)
INDICATION = re.compile(
    r"(?:(?:treatment|management|therapy|prevention|prophylaxis) (?:of|for)|treating|to treat"
    r"|against|(?:patients|subjects|children|adults|women|men) with|\bfor) (?:[\w-]+ ){0,2}<D>",
    re.IGNORECASE,
)


def sentences_with(document, chemical, disease):
    """Return the sentences that name a disease, with it as <D> and the chemical as <C>."""
    text = document.text
    for mention in reversed(document.mentions):
        slots = {chemical: "<C>", disease: "<D>"}
        if slot := next(filter(None, map(slots.get, concepts_of(mention))), None):
            text = text[: mention.start] + slot + text[mention.end :]
    return [sentence for sentence in re.split(r"(?<=[.?]) (?=[A-Z<])", text) if "<D>" in sentence]


def corrected(document, guess):
    sentences = sentences_with(document, guess.head, guess.tail)
    if any(STATED.search(each) and not DENIAL.search(each) for each in sentences):
        return 0.95
    if any(map(INDICATION.search, sentences[:2])) or not any(map(HARM.search, sentences)):
        return guess.score / 10
    return guess.score


def related(document):
    scored = [relation("CID", x.head, x.tail, corrected(document, x)) for x in document.relations]
    return replace(document, relations=scored, labelled=["CID"], meta={"weight": RELATED_WEIGHT})


def main(data, model, work):
    pipeline = bioglean.load(model)
    pipeline.stages[-1].settings.families[0].threshold = 1e-4
    abstracts = list(pipeline.stream(unlabelled(data, "abstracts")))
    bioglean.write(map(related, abstracts), work / "related.jsonl")
    full_texts = pipeline.stream(islice(unlabelled(data, "trials"), FULL_TEXTS))
    tagged = (
        replace(each, relations=[], meta={"weight": TAGGED_WEIGHT})
        for each in (*abstracts, *full_texts)
    )
    bioglean.write(tagged, work / "tagged.jsonl")


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
