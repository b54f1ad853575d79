import json
import random

import numpy as np
import pytest

import bioglean
from bioglean import Document, Link, Mention, Relation
from bioglean.arrays import bounds_of
from bioglean.errors import BiogleanError
from bioglean.runtime.tally import Tally
from bioglean.text.batch import analyse

torch = pytest.importorskip("torch", reason="needs the train extra")

FOODS = ["bread", "cheese", "fish", "rice", "milk", "eggs", "peanuts", "soy"]
SIGNS = ["hives", "cramps", "wheezing", "nausea", "itching", "swelling"]
FRAMES = {"Eating {} gave her {} that night.": True, "She ate {} with no {} afterwards.": False}
QUICK = """
[entities]
epochs = 12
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


@pytest.fixture(scope="module")
def work(tmp_path_factory):
    folder, chance = tmp_path_factory.mktemp("training"), random.Random(0)
    bioglean.write((meal(number, chance) for number in range(120)), folder / "meals.jsonl")
    terms = [(name, "Food") for name in FOODS] + [(name, "Sign") for name in SIGNS]
    lines = (json.dumps({"id": name, "name": name, "type": kind}) for name, kind in terms)
    (folder / "terms.jsonl").write_text("\n".join(lines))
    (folder / "quick.toml").write_text(QUICK)
    return folder


def train(work, name, **options):
    options = {"terms": work / "terms.jsonl", "config": work / "quick.toml", **options}
    return bioglean.train(work / "meals.jsonl", work / name, **options)


@pytest.fixture(scope="module")
def manifest(work):
    return train(work, "model")


def test_all_three_stages_learn_a_new_domain(work, manifest):
    pipeline = bioglean.load(work / "model")
    stated, denied = pipeline.stream(frame.format("fish", "hives") for frame in FRAMES)
    assert [(m.type, m.links[0].id) for m in stated.mentions] == [
        ("Food", "fish"),
        ("Sign", "hives"),
    ]
    assert [(each.type, each.head, each.tail) for each in stated.relations] == [
        ("Triggers", "fish", "hives")
    ]
    assert denied.relations == []
    assert manifest.stages["relations"].depends_on["entities"] == manifest.stages["entities"].digest
    assert str(work) not in (work / "model/manifest.json").read_text()


def test_one_seed_gives_one_model(work, manifest):
    assert train(work, "again") == manifest


def test_only_a_base_lends_its_other_stages(work, manifest):
    assert list(train(work, "alone", stages=["links"]).stages) == ["links"]
    mixed = train(work, "mixed", stages=["links"], base=work / "model")
    assert mixed.stages["entities"] == manifest.stages["entities"]
    assert list(train(work, "relater", stages=["relations"]).stages) == ["relations"]
    with pytest.raises(BiogleanError, match="--given mentions"):
        bioglean.load(work / "relater")("fish")


def test_training_refuses_to_replace_other_files(work, file):
    notes = file("mine/notes.txt", "keep")
    with pytest.raises(BiogleanError, match="is not just a model"):
        bioglean.train(work / "meals.jsonl", notes.parent)
    assert notes.read_text() == "keep"


def test_a_misspelt_setting_is_named(work, file):
    with pytest.raises(BiogleanError, match=r"bad\.toml: .*`epoch`"):
        train(work, "bad", config=file("bad.toml", "[entities]\nepoch = 3"))


def test_what_is_not_labelled_or_cannot_be_tagged_is_left_open():
    from bioglean.training.tagger_examples import permitted_tags

    mentions = [Mention(start=0, end=2, type="A"), Mention(start=6, end=7, text="e", type="A")]
    tally = Tally()
    document = Document(text="ab cd ef", mentions=mentions, labelled=["A"])
    permitted = permitted_tags(analyse(document), ["A", "B"], tally)
    assert [np.flatnonzero(row).tolist() for row in permitted] == [
        [4],
        [0, 5, 6, 7, 8],
        [*range(9)],
    ]
    assert tally.counts == {"mentions off token boundaries, which are not learned": 1}


def test_the_loss_has_the_gradient_that_it_claims():
    from bioglean.entities.tags import allowed_transitions
    from bioglean.training.tagger_network import path_loss

    torch.manual_seed(0)
    permitted = np.eye(5, dtype=bool)[[1, 3, 0, 4, 0]]
    permitted[2] = True
    forbidden = torch.from_numpy(~allowed_transitions(1))

    def loss(emissions, transitions):
        transitions = transitions.masked_fill(forbidden, -torch.inf)
        return path_loss(emissions, transitions, permitted, bounds_of([3, 2]))

    inputs = [torch.randn(5, 5, dtype=torch.float64, requires_grad=True) for _ in range(2)]
    assert torch.autograd.gradcheck(loss, inputs)
