import json
import random

import pytest

import bioglean
from bioglean import Document, Link, Mention, Relation

FOODS = ["bread", "cheese", "fish", "rice", "milk", "eggs", "peanuts", "soy"]
SIGNS = ["hives", "cramps", "wheezing", "nausea", "itching", "swelling"]
FRAMES = {"Eating {} gave her {} that night.": True, "She ate {} with no {} afterwards.": False}
QUICK = """
[entities]
epochs = 12
min_updates = 0
learning_rate = 0.01
batch_tokens = 100
units = 24
word_width = 24
[relations]
epochs = 12
batch_pairs = 8
"""


def meal(number, chance):
    frame, food, sign = chance.choice(list(FRAMES)), chance.choice(FOODS), chance.choice(SIGNS)
    text = frame.format(food, sign) + f" Day {number}."
    mentions = [
        Mention(start=(at := text.index(name)), end=at + len(name), type=kind, links=[Link(name)])
        for name, kind in ((food, "Food"), (sign, "Sign"))
    ]
    relations = [Relation(type="Triggers", level="concept", head=food, tail=sign)] * FRAMES[frame]
    return Document(id=str(number), text=text, mentions=mentions, relations=relations)


@pytest.fixture(scope="session")
def work(tmp_path_factory):
    """A folder with a small corpus of meals, its terminology and settings that train quickly."""
    pytest.importorskip("torch", reason="needs the train extra")
    folder, chance = tmp_path_factory.mktemp("training"), random.Random(0)
    bioglean.write((meal(number, chance) for number in range(120)), folder / "meals.jsonl")
    terms = [(name, "Food") for name in FOODS] + [(name, "Sign") for name in SIGNS]
    lines = (json.dumps({"id": name, "name": name, "type": kind}) for name, kind in terms)
    (folder / "terms.jsonl").write_text("\n".join(lines))
    (folder / "quick.toml").write_text(QUICK)
    return folder


@pytest.fixture(scope="session")
def train(work):
    def train(name, **options):
        options = {"terms": work / "terms.jsonl", "config": work / "quick.toml", **options}
        return bioglean.train(work / "meals.jsonl", work / name, **options)

    return train


@pytest.fixture(scope="session")
def manifest(train):
    return train("model")


@pytest.fixture(scope="session")
def tiny_encoder(work):
    """A folder with an untrained encoder that reads bytes, and few of them at a time."""
    transformers = pytest.importorskip("transformers", reason="needs the encoder extra")
    from tokenizers.pre_tokenizers import ByteLevel

    pieces = ["<s>", "<pad>", "</s>", "<unk>", "<mask>", *sorted(ByteLevel.alphabet())]
    vocabulary = {piece: number for number, piece in enumerate(pieces)}
    config = transformers.RobertaConfig(
        vocab_size=len(pieces),
        hidden_size=16,
        num_hidden_layers=1,
        num_attention_heads=2,
        intermediate_size=16,
        max_position_embeddings=34,
    )
    transformers.RobertaModel(config).save_pretrained(work / "tiny")
    transformers.RobertaTokenizer(vocab=vocabulary, merges=[]).save_pretrained(work / "tiny")
    return work / "tiny"
