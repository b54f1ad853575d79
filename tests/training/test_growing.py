import pytest
from msgspec.structs import replace

import bioglean
from bioglean.runtime.manifest import ModelFolder


def facts(document, types):
    mentions = [replace(each, id="") for each in document.mentions if each.type in types]
    return mentions, [each for each in document.relations if each.type in types]


@pytest.fixture(scope="module")
def grown(train, work):
    train("grown", base="default", terms=None)
    return bioglean.load(work / "grown")


def test_a_base_forgets_nothing(grown, pipeline, examples):
    labels = {label for stage in bioglean.info().stages.values() for label in stage.labels}
    texts = [*bioglean.read(examples), "Eating fish gave her hepatitis that night."]
    for before, after in zip(pipeline.stream(texts), grown.stream(texts), strict=True):
        assert facts(after, labels) == facts(before, labels)


def test_the_new_types_are_found_linked_and_related_beside_the_old(grown):
    document = grown("Eating fish gave her nausea that night.")
    found = {(each.type, each.text, each.links[0].id) for each in document.mentions}
    assert found >= {
        ("Food", "fish", "fish"),
        ("Disease", "nausea", "MESH:D009325"),
        ("Sign", "nausea", "nausea"),
    }
    assert [each.id for each in document.mentions] == [f"T{n + 1}" for n in range(len(found))]
    assert "Triggers" in [each.type for each in document.relations]


def test_vectors_and_lexicon_are_stored_once(grown, work):
    files = ModelFolder.open(work / "grown").manifest.stages["entities"].files
    assert [name for name in files if name.endswith(("vectors.npy", "hashes.npy"))] == [
        "lexicon/hashes.npy",
        "vectors/vectors.npy",
    ]


def test_a_model_grows_again_and_keeps_a_type_that_is_not_bettered(train, work, manifest, file):
    options = {"stages": ["entities"], "terms": None}
    train("twice", base=work / "model", rename={"Food": "Dish"}, **options)
    config = file("new.toml", 'base_types = "new"\n' + (work / "quick.toml").read_text())
    train("twice", base=work / "twice", rename={"Food": "Meal"}, config=config, **options)
    document = bioglean.load(work / "twice")("Eating fish gave her hives that night.")
    assert [each.type for each in document.mentions] == ["Food", "Dish", "Meal", "Sign"]

    from bioglean.runtime.stack import members_of

    members = members_of(work / "twice/entities")
    assert [each.labels for each in members] == [["Food"], ["Dish"], ["Meal", "Sign"]]
