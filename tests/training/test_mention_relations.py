import random

import numpy as np
import pytest

import bioglean
from bioglean import Document, Mention
from bioglean.relations.labels import Label
from bioglean.relations.mentions.parses import Parses
from bioglean.relations.mentions.passages import Passages, Reach
from bioglean.text.batch import Batch

pytest.importorskip("torch", reason="needs the train extra")

THINGS = ["smoke", "fever", "rain", "cough", "water", "dust", "pain", "salt"]
FRAMES = {
    "The {} caused the {}.": "Cause-Effect(e1,e2)",
    "The {} was caused by the {}, we think.": "Cause-Effect(e2,e1)",
    "The {} is a part of the {}.": "Component-Whole(e1,e2)",
    "We saw {} and {}.": "Other",
}
SMALL = "epochs = 12\nmin_updates = 0\nlearning_rate = 0.01\nunits = 16\nmaps = 16\n"


def semeval(count):
    chance = random.Random(count)
    for number in range(count):
        frame, label = chance.choice(list(FRAMES.items()))
        first, second = chance.sample(THINGS, 2)
        yield f'{number}\t"{frame.format(f"<e1>{first}</e1>", f"<e2>{second}</e2>")}"\n{label}\n\n'


@pytest.fixture
def trained(file, tmp_path):
    def trained(settings, **options):
        config = file("config.toml", "[mention_relations]\n" + settings)
        corpus = file("train.txt", "".join(semeval(200)))
        bioglean.train(corpus, tmp_path / "model", stages=["relations"], config=config, **options)
        return bioglean.load(tmp_path / "model")

    return trained


@pytest.mark.parametrize(
    "settings",
    [
        'classifier = "bigru"',
        'classifier = "bigru"\nargument_states = false\nposition_width = 0\nl2 = 1e-5',
        'classifier = "cnn"\nword_vectors = "tuned"',
        'classifier = "cnn"\npooling = "max"\nactivation = "tanh"\nsigned_positions = false',
        'classifier = "cnn"\npooling = "mean"\nfilter_widths = [2, 4]\nmarks = false',
    ],
)
def test_each_classifier_learns_types_and_directions_whatever_the_padding(trained, read, settings):
    pipeline, gold = trained(SMALL + settings), read("test.txt", "".join(semeval(40)))
    assert bioglean.evaluate(gold, model=pipeline, given="mentions").relations["all"].f1 == 1

    [relater], batch = pipeline.stages, Batch(gold)
    passages, alone = relater.judge(batch)
    together = relater._network(*relater._encoding(batch, passages)(np.arange(len(gold))))
    assert np.allclose(alone, together, atol=1e-4)


def test_an_encoder_can_stand_in(trained, read):
    transformers = pytest.importorskip("transformers", reason="needs the encoder extra")
    name = "sentence-transformers/all-MiniLM-L6-v2"
    try:
        transformers.AutoModel.from_pretrained(name, use_kernels=False)
    except OSError as error:
        pytest.skip(f"{name} cannot be fetched: {error}")
    pipeline = trained("encoder = { epochs = 4, min_updates = 0 }", encoder=name)
    gold = read("test.txt", "".join(semeval(20)))
    assert bioglean.evaluate(gold, model=pipeline, given="mentions").relations["all"].f1 == 1


def passages_of(text, *names, reach, parses=None):
    starts = [text.index(each) for each in names]
    mentions = [
        Mention(start=a, end=a + len(b), type="X") for a, b in zip(starts, names, strict=True)
    ]
    batch = Batch([Document(text=text, mentions=mentions)])
    return Passages(batch, [Label("R", [("X", "X")])], reach, parses)


@pytest.mark.parametrize(
    ("heads", "kept"), [([1, 3, 3, 3, 5, 3], [1, 3, 5]), ([1, 1, 1, 3, 5, 3], range(6))]
)
def test_the_path_is_read_or_the_whole_sentence_where_there_is_none(heads, kept):
    parses = Parses(np.zeros(6, int), np.array(heads))
    reach = Reach(0, 100, path_only=True)
    passages = passages_of(
        "The smoke often caused a cough", "smoke", "cough", reach=reach, parses=parses
    )
    assert passages.layout(np.array([0]))[0].tolist() == [list(kept)]


def test_pairs_are_bounded_in_one_endless_sentence():
    def count(names):
        words = [f"w{number}x" for number in range(names)]
        return len(passages_of(" ".join(words), *words, reach=Reach(0, 5)))

    assert count(2000) < 11 * count(200)
