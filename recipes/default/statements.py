"""Short documents made from the sentence frames in statements.toml."""

import re
import tomllib
from pathlib import Path

from bioglean import Document, Mention, Relation

RELATIONS = {
    "stated": ["CID", "Positive_Correlation"],
    "denied": [],
    "treated": ["Negative_Correlation"],
}


def statements(chemicals, diseases, count, chance):
    """Yield documents of one or two sentences, each about its own chemical.

    `chemicals` and `diseases` are mentions, whose text and links are used.
    """
    grammar = tomllib.loads(Path(__file__).with_name("statements.toml").read_text("utf-8"))
    for number in range(count):
        document = Document(id=f"statement-{number}", text="")
        disease = chance.choice(diseases)
        for _ in range(chance.choice([1, 1, 2])):
            chemical = chance.choice(chemicals)
            disease = chance.choice(diseases) if chance.random() < 0.6 else disease
            kind = chance.choice(list(grammar["frames"]))
            frame = "<opening>" + chance.choice(grammar["frames"][kind])
            sentence = expand(frame, grammar["phrases"], chance) + "." * (chance.random() < 0.8)
            others = {"B": chance.choice(chemicals), "E": chance.choice(diseases)}
            add_sentence(document, sentence, {"C": chemical, "D": disease, **others})
            if chemical.links:
                ends = chemical.links[0].id, disease.links[0].id
                document.relations += [relation(name, *ends) for name in RELATIONS[kind]]
        yield document


def relation(name, chemical, disease, score=None):
    return Relation(
        type=name, level="concept", head=chemical, tail=disease, directed=name == "CID", score=score
    )


def expand(frame, phrases, chance):
    """Make every choice in a frame, innermost first."""
    while choice := re.search(r"<(\w+)>|\(([^()]*)\)", frame):
        options = phrases[choice[1]] if choice[1] else choice[2].split("|")
        frame = frame[: choice.start()] + chance.choice(options) + frame[choice.end() :]
    return re.sub(" +", " ", frame).strip()


def add_sentence(document, sentence, slots):
    document.text += "\n\n" if document.text else ""
    opening = len(document.text)
    for piece in re.split(r"\b([BCDE])\b", sentence):
        start = len(document.text)
        if mention := slots.get(piece):
            piece = mention.text
            document.mentions.append(
                Mention(start=start, end=start + len(piece), type=mention.type, links=mention.links)
            )
        document.text += piece[:1].upper() + piece[1:] if start == opening else piece
