"""Write model-labelled training data for the relation classifier.

Usage: python relation_data.py DATA_FOLDER FIRST_MODEL OUTPUT_FOLDER

statements.jsonl fills the frames in statements.toml with names from BC5CDR's training set.
abstracts.jsonl is unlabelled text with the first model's scores, corrected by a few patterns.
"""

import random
import re
import sys
import tomllib
from pathlib import Path

from msgspec.structs import replace

import bioglean
from bioglean import Document, Mention, Relation
from bioglean.document import concepts_of

STATEMENTS = 4000
STATEMENT_WEIGHT, ABSTRACT_WEIGHT = 0.15, 0.1

GAP = r"(?: \([^()]{1,12}\))?"
CAUSED = r"(?:induced|caused|produced|provoked|triggered|precipitated)"
STATED = re.compile(
    rf"<C>{GAP}[- ](?:induced|associated|related|evoked) (?:(?:acute|chronic|severe|<D>,?|and) )*<D>"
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


def expand(frame, phrases, chance):
    """Make every choice in a frame, innermost first."""
    while choice := re.search(r"<(\w+)>|\(([^()]*)\)", frame):
        options = phrases[choice[1]] if choice[1] else choice[2].split("|")
        frame = frame[: choice.start()] + chance.choice(options) + frame[choice.end() :]
    return re.sub(" +", " ", frame).strip()


def statements(corpus, chance):
    """Yield documents of one or two sentences, each about its own chemical."""
    grammar = tomllib.loads(Path(__file__).with_name("statements.toml").read_text())
    mentions = {m.text: m for doc in corpus for m in doc.mentions if len(m.links) == 1}
    names = {
        kind[0]: [m for m in mentions.values() if m.type == kind]
        for kind in ("Chemical", "Disease")
    }
    for number in range(STATEMENTS):
        document = Document(id=f"statement-{number}", text="", labelled=["CID"])
        document.meta["weight"] = STATEMENT_WEIGHT
        chosen = {}
        for _ in range(chance.choice([1, 1, 2])):
            is_new = not chosen or chance.random() < 0.6
            chosen = {
                slot: chance.choice(names[slot]) if is_new or slot == "C" else chosen[slot]
                for slot in "CD"
            }
            kind = chance.choice(["stated", "denied", "treated"])
            frame = f"<opening>{chance.choice(grammar['frames'][kind])}{chance.choice('.... ')}"
            add_sentence(document, expand(frame, grammar["phrases"], chance), chosen)
            if kind == "stated":
                document.relations.append(cid(*(chosen[slot].links[0].id for slot in "CD")))
        yield document


def add_sentence(document, frame, chosen):
    document.text += "\n\n" if document.text else ""
    for piece in re.split(r"\b([CD])\b", frame):
        if mention := chosen.get(piece):
            start, piece = len(document.text), mention.text
            document.mentions.append(
                Mention(start=start, end=start + len(piece), type=mention.type, links=mention.links)
            )
        document.text += piece


def cid(chemical, disease, score=None):
    return Relation(type="CID", level="concept", head=chemical, tail=disease, score=score)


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


def opening(document):
    return re.sub(r"\W", "", document.text.lower())[:60]


def abstracts(data, model):
    """Yield the abstracts that have a candidate pair and are in no labelled corpus."""
    corpora = [*data.glob("*/*.pubtator"), *data.glob("chemprot/*.jsonl.gz")]
    excluded = set(map(opening, bioglean.read(corpora)))
    texts = (
        doc
        for doc in bioglean.read(data / "text/abstracts.jsonl.gz")
        if opening(doc) not in excluded
    )
    pipeline = bioglean.load(model)
    pipeline.stages[-1].settings.threshold = 1e-4
    for document in pipeline.stream(texts):
        if document.relations:
            scored = [
                cid(each.head, each.tail, corrected(document, each)) for each in document.relations
            ]
            yield replace(
                document, relations=scored, labelled=["CID"], meta={"weight": ABSTRACT_WEIGHT}
            )


def main(data, model, output):
    corpus = bioglean.read(data / "bc5cdr/train.pubtator")
    bioglean.write(statements(corpus, random.Random(0)), output / "statements.jsonl")
    bioglean.write(abstracts(data, model), output / "abstracts.jsonl")


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
