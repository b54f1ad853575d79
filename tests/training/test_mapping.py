import json
from pathlib import Path

import numpy as np
import pytest

import bioglean
from bioglean import MappingConfig, Vectors
from bioglean.errors import BiogleanError
from bioglean.training.config import Schedule

torch = pytest.importorskip("torch", reason="needs the train extra")

QUICK = MappingConfig(folds=3, width=64, rivals=256, dropout=0, input_dropout=0)
PUBLISHED = Path(__file__).parents[2] / "recipes/vector-mapping.toml"


@pytest.fixture(scope="module")
def sets():
    """Return a source, and a narrower target that lacks 100 words and is no linear map of it."""
    random = np.random.default_rng(0)
    source = random.normal(size=(1000, 12))
    source /= np.linalg.norm(source, axis=1, keepdims=True)
    target = 5 + np.abs(source) @ random.normal(size=(12, 8)) + 0.3 * source[:, :8]
    words = [f"w{number}" for number in range(1000)]
    return Vectors(words, source.astype(np.float32)), Vectors(
        words[:900], target[:900].astype(np.float32)
    )


def test_the_network_beats_linear_maps_where_the_map_is_not_linear(sets):
    mapped, report = bioglean.map_vectors(*sets, config=QUICK)
    assert (report.shared_words, report.training_pivots, report.held_out_pivots) == (900, 750, 150)
    assert report.network.retrieval > 3 * max(
        report.least_squares.retrieval, report.procrustes.retrieval
    )
    assert (mapped.words, mapped.width) == (sets[0].words, 8)
    assert (
        np.abs(mapped.matrix[:900] - sets[1].matrix).mean()
        < 0.5 * sets[1].matrix.std(axis=0).mean()
    )


def test_a_rotation_is_found_exactly_by_both_linear_maps(sets):
    source = sets[0]
    rotated = Vectors(source.words, source.matrix @ np.linalg.qr(source.matrix[:12])[0])
    _, report = bioglean.map_vectors(source, rotated, config=QUICK)
    assert (report.procrustes.retrieval, report.least_squares.error) == (1, 0)


def test_words_that_only_the_source_has_do_not_handicap_the_linear_maps(sets):
    source = sets[0]
    rotated = Vectors(source.words, source.matrix @ np.linalg.qr(source.matrix[:12])[0])
    rare = [f"rare{number}" for number in range(len(source))]
    larger = Vectors(source.words + rare, np.concatenate([source.matrix, source.matrix + 3]))
    _, report = bioglean.map_vectors(larger, rotated, config=QUICK)
    assert (report.procrustes.retrieval, report.least_squares.error) == (1, 0)


def test_filling_keeps_the_targets_own_vectors(sets):
    filled, _ = bioglean.map_vectors(*sets, fill=True, config=QUICK)
    assert filled.words == sets[0].words
    assert np.array_equal(filled.matrix[:900], sets[1].matrix)


def test_the_published_recipe_runs_from_the_command(sets, run, tmp_path):
    for name, vectors in zip(("a.bin", "b.txt"), sets, strict=True):
        bioglean.write_vectors(vectors, tmp_path / name)
    call = ["vectors", "map", tmp_path / "a.bin", tmp_path / "b.txt", "-o", tmp_path / "out"]
    out = run(*call, "--config", PUBLISHED, "--pivots", "random", "--count", 120, "--json").out
    assert json.loads(out)["held_out_pivots"] == 20
    assert bioglean.read_vectors(tmp_path / "out").matrix.shape == (1000, 8)
    assert run(*call, "--folds", 1).status == 2


def test_too_few_shared_words_is_a_clear_error(sets):
    with pytest.raises(BiogleanError, match="only 5 pivots"):
        bioglean.map_vectors(sets[0], sets[1].subset(range(5)))


def test_each_stacked_network_goes_back_to_its_own_best_weights():
    from bioglean.training.loop import Trainer

    class Climbing:
        """Both weights rise by 1 an epoch; the first is best at 2 and the second at 5."""

        name, epochs = "climbing", 0

        def batch_count(self):
            return 1

        def losses(self, network, random):
            self.epochs += 1
            yield -network.weight.sum()

        def score(self, network):
            return -(network.weight[:, 0] - torch.tensor([2, 5])).abs()

    network, task = torch.nn.Linear(1, 2, bias=False), Climbing()
    torch.nn.init.zeros_(network.weight)
    schedule = Schedule(learning_rate=1, weight_decay=0, averaged_share=0, anneal=False, patience=2)
    Trainer(seed=0).fit(network, task, schedule)
    assert network.weight.ravel().tolist() == pytest.approx([2, 5], abs=0.01)
    assert task.epochs == 7
