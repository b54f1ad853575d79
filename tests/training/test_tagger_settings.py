import pytest

import bioglean

pytest.importorskip("torch", reason="needs the train extra")

SMALL = "[entities]\nepochs = 12\nmin_updates = 0\nbatch_tokens = 100\nunits = 16\n"


@pytest.mark.parametrize(
    "settings",
    [
        'character_filters = 0\ncapitalisation = false\nlexicon_matching = "none"',
        'word_vectors = "random"\ncharacter_types = true\nword_width = 0\nconsistent = false',
        'word_vectors = "tuned"\nlexicon_matching = "partial"\noptimiser = "sgd"\n'
        "learning_rate = 1\nweight_decay = 0",
    ],
)
def test_a_tagger_learns_and_runs_with_its_parts_changed(train, work, settings):
    (work / "changed.toml").write_text(SMALL + settings)
    train("changed", stages=["entities"], config=work / "changed.toml")
    mentions = bioglean.load(work / "changed")("Eating fish gave her hives that night.").mentions
    assert [(each.text, each.type) for each in mentions] == [("fish", "Food"), ("hives", "Sign")]
