"""Write abstracts as a first model labels them, with its relations corrected by patterns.

Usage: python self_label.py DATA_FOLDER MODEL OUTPUT
"""

import re
import sys
from pathlib import Path

from msgspec.structs import replace
from statements import cid
from unlabelled import unlabelled

import bioglean
from bioglean.document import concepts_of

WEIGHT = 0.04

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


def corrected(document, relation):
    sentences = sentences_with(document, relation.head, relation.tail)
    if any(STATED.search(each) and not DENIAL.search(each) for each in sentences):
        return 0.95
    if any(map(INDICATION.search, sentences[:2])) or not any(map(HARM.search, sentences)):
        return relation.score / 10
    return relation.score


def abstracts(data, model):
    texts = unlabelled(data, "abstracts")
    pipeline = bioglean.load(model)
    pipeline.stages[-1].settings.threshold = 1e-4
    for document in pipeline.stream(texts):
        scored = [
            cid(each.head, each.tail, corrected(document, each)) for each in document.relations
        ]
        yield replace(document, relations=scored, meta={"weight": WEIGHT})


if __name__ == "__main__":
    data, model, output = map(Path, sys.argv[1:])
    bioglean.write(abstracts(data, model), output)
