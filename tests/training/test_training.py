import numpy as np
import pytest

import bioglean
from bioglean import Document, Mention
from bioglean.arrays import bounds_of
from bioglean.errors import BiogleanError
from bioglean.runtime.tally import Tally
from bioglean.text.batch import analyse

torch = pytest.importorskip("torch", reason="needs the train extra")


def test_all_three_stages_learn_a_new_domain(work, manifest):
    pipeline = bioglean.load(work / "model")
    stated, denied = pipeline.stream(
        ["Eating fish gave her hives that night.", "She ate fish with no hives afterwards."]
    )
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


def test_a_corpus_with_ids_gets_a_linker_of_its_own(train, work, caplog):
    manifest = train("own", terms=None, stages=["links"])
    assert manifest.stages["links"].scores["all"] == 1
    assert "know only the concepts in the corpus" in caplog.text
    assert bioglean.load(work / "own").map(["Peanuts"])[0].links[0].id == "peanuts"


def test_the_folder_has_the_scores_and_the_curve(work, manifest):
    scores, curve = (
        (work / "model" / name).read_text().splitlines()
        for name in ("held-out-scores.tsv", "learning-curve.tsv")
    )
    assert "entities\tFood\t1.0000\t1.0000\t1.0000\t12\t12\t12" in scores
    assert curve[-1].startswith("relations\t12\t")
    assert (work / "model/learning-curve.png").read_bytes().startswith(b"\x89PNG")


@pytest.mark.parametrize("seed", [1, 2, 3])
def test_every_seed_converges(train, seed):
    manifest = train(f"seed-{seed}", stages=["entities"], seed=seed)
    assert manifest.stages["entities"].scores["all"] > 0.95


def test_only_a_base_lends_its_other_stages(train, work, manifest):
    assert list(train("alone", stages=["links"]).stages) == ["links"]
    mixed = train("mixed", stages=["links"], base=work / "model")
    assert mixed.stages["entities"] == manifest.stages["entities"]
    assert list(train("relater", stages=["relations"]).stages) == ["relations"]
    with pytest.raises(BiogleanError, match="--given mentions"):
        bioglean.load(work / "relater")("fish")


def test_training_refuses_to_replace_other_files(work, file):
    notes = file("mine/notes.txt", "keep")
    with pytest.raises(BiogleanError, match="is not just a model"):
        bioglean.train(work / "meals.jsonl", notes.parent)
    assert notes.read_text() == "keep"


def test_a_misspelt_setting_is_named(train, file):
    with pytest.raises(BiogleanError, match=r"bad\.toml: .*`epoch`"):
        train("bad", config=file("bad.toml", "[entities]\nepoch = 3"))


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
    from bioglean.training.crf import path_loss

    torch.manual_seed(0)
    permitted = np.eye(5, dtype=bool)[[1, 3, 0, 4, 0]]
    permitted[2] = True
    forbidden = torch.from_numpy(~allowed_transitions(1))

    def loss(emissions, transitions):
        transitions = transitions.masked_fill(forbidden, -torch.inf)
        return path_loss(emissions, transitions, permitted, bounds_of([3, 2]))

    inputs = [torch.randn(5, 5, dtype=torch.float64, requires_grad=True) for _ in range(2)]
    assert torch.autograd.gradcheck(loss, inputs)
