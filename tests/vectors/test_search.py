import json

import numpy as np
import pytest
from gensim.models import KeyedVectors

import bioglean
from bioglean import Vectors
from bioglean.errors import InputError
from bioglean.vectors import search


def random_vectors(count, seed=0):
    matrix = np.random.default_rng(seed).normal(size=(count, 8)).astype(np.float32)
    return Vectors([f"w{number}" for number in range(count)], matrix)


@pytest.mark.parametrize(("count", "top"), [(100, 5), (100, 30), (4, 10)])
def test_blocks_give_gensims_answers(monkeypatch, count, top):
    monkeypatch.setattr(search, "_ROWS_A_BLOCK", 16)
    monkeypatch.setattr(search, "_QUERIES_A_BLOCK", 7)
    vectors, theirs = random_vectors(count), KeyedVectors(8)
    theirs.add_vectors(vectors.words, vectors.matrix)
    for word, found in bioglean.neighbours(vectors, top=top):
        words, cosines = zip(*theirs.most_similar(word, topn=top), strict=True)
        assert tuple(each.word for each in found) == words
        assert [each.similarity for each in found] == pytest.approx(cosines, abs=1e-5)


def test_ties_go_to_the_earlier_word_and_zeros_are_no_error():
    vectors = Vectors(["a", "zero", "b", "c"], np.array([[1.0, 0], [0, 0], [2, 0], [3, 0]]))
    [(_, found)] = bioglean.neighbours(vectors, ["A"])
    assert found == [("b", 1), ("c", 1), ("zero", 0)]
    with pytest.raises(InputError, match="no vector for 'd'"):
        next(bioglean.neighbours(vectors, ["d"]))


def on_a_circle(*degrees):
    angles = np.radians(degrees)
    return Vectors(list("abcd"), np.column_stack([np.cos(angles), np.sin(angles)]))


def test_changed_neighbours_are_counted_and_drawn(run, tmp_path):
    sets = {
        "before": on_a_circle(0, 10, 90, 100),  # a-b, c-d
        "after": on_a_circle(0, 85, 90, 100),  # a→b, b-c, d→c
        "target": on_a_circle(0, 90, 95, 10),  # a-d, b-c
    }
    for name, vectors in sets.items():
        bioglean.write_vectors(vectors, tmp_path / name)
    before, after, target, plot = (tmp_path / name for name in (*sets, "plot.png"))
    call = ("vectors", "neighbours", before, "--compare", after, "--top", 1)
    [band] = json.loads(run(*call, "--target", target, "--plot", plot, "--json").out)
    assert band == {
        "ranks": "all",
        "words": 4,
        "changed": 2,
        "overlap": 0.5,
        "changed_to_target": 2,
        "agreed_before": 0,
        "agreed_after": 2,
    }
    assert plot.read_bytes().startswith(b"\x89PNG")
    assert "50%" in run(*call).out
    listed = json.loads(run(*call, "b").out)
    assert [listed[key][0]["word"] for key in ("neighbours", "compared")] == ["a", "c"]
