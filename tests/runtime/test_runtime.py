import json
import shutil

import numpy as np
import pytest

import bioglean
from bioglean.errors import ModelError
from bioglean.runtime.logistic import Logistic, sigmoid
from bioglean.runtime.manifest import ModelFolder
from bioglean.runtime.word_cache import WordCache


def test_the_word_cache_computes_a_word_once_and_stays_right_when_full():
    asked = []

    def lengths(words):
        asked.extend(words)
        return np.array([len(word) for word in words], int)

    cache = WordCache(lengths, capacity=3)
    assert cache(["a", "bb"]).tolist() == [1, 2]
    assert cache(["ccc", "a"]).tolist() == [3, 1]
    assert asked == ["a", "bb", "ccc"]
    assert cache(["dddd", "bb"]).tolist() == [4, 2]
    assert cache(["a", "bb", "ccc", "dddd"]).tolist() == [1, 2, 3, 4]


def test_a_logistic_fit_finds_the_true_weights_or_keeps_its_prior():
    random = np.random.default_rng(0)
    features = random.normal(size=(5000, 2))
    labels = random.random(5000) < sigmoid(features @ [2, -1] + 0.5)
    prior = Logistic((1.0, 0.0))
    fitted = prior.fitted(features, labels)
    assert (*fitted.weights, fitted.bias) == pytest.approx((2, -1, 0.5), abs=0.15)
    assert prior.fitted([], []) == prior


def test_a_damaged_model_names_the_file(tmp_path):
    folder = shutil.copytree(ModelFolder.open().path, tmp_path / "model")
    (folder / "entities/words.onnx").write_bytes(b"cut")
    with pytest.raises(ModelError, match=r"words\.onnx: is missing or damaged"):
        bioglean.load(folder)


def test_a_model_from_a_later_release_says_so(file):
    manifest = file("model/manifest.json", json.dumps({"format": 99, "stages": []}))
    with pytest.raises(ModelError, match="Upgrade bioglean"):
        bioglean.load(manifest.parent)


def test_the_bundled_model_is_small_and_credits_its_data():
    folder = ModelFolder.open()
    assert sum(each.stat().st_size for each in folder.path.parent.rglob("*")) < 50e6
    assert all(each.licence for stage in folder.manifest.stages.values() for each in stage.data)
