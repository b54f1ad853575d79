import random

import pytest

import bioglean
from bioglean import Document, Link, Mention, Relation
from bioglean.errors import InputError
from bioglean.scoring.counts import Counts


def document(mentions, relations=(), **fields):
    return Document(
        text="x" * 20,
        mentions=[
            Mention(start=start, end=end, type=kind, links=[*map(Link, ids)])
            for start, end, kind, *ids in mentions
        ],
        relations=[Relation(type="CID", level="concept", head=a, tail=b) for a, b in relations],
        **fields,
    )


def test_each_measure_counts_what_it_says():
    gold = document([(0, 2, "C", "a"), (3, 5, "C", "a"), (6, 9, "D", "b", "c")], [("a", "b")])
    guess = document(
        [(0, 2, "C", "z"), (3, 4, "C", "a"), (6, 9, "D", "c"), (10, 12, "Gene")],
        [("a", "b"), ("b", "a"), ("text:new", "b")],
    )
    scores = bioglean.evaluate([gold], predicted=[guess])
    assert scores.mentions == {"C": Counts(2, 2, 1), "D": Counts(1, 1, 1), "all": Counts(3, 3, 2)}
    assert scores.concepts["all"] == Counts(3, 3, 2)
    assert scores.relations["CID"] == Counts(1, 2, 1)
    assert (scores.links["C"].accuracy, scores.links["D"].accuracy) == (0, 1)
    assert scores.to_dict()["relations"]["CID"]["f1"] == 0.6667


def test_a_type_is_not_scored_where_it_is_not_labelled():
    gold = [document([(0, 2, "C")], id="1"), document([], id="2", labelled=["D"])]
    guesses = [document([(0, 2, "C")], id="2"), document([(0, 2, "C")], id="1")]
    assert bioglean.evaluate(gold, predicted=guesses).mentions["C"] == Counts(1, 1, 1)


def test_a_missing_prediction_is_an_error_and_not_a_low_score():
    with pytest.raises(InputError, match="document 1 is not among the predictions"):
        bioglean.evaluate([document([(0, 2, "C")], id="1")], predicted=[])


def test_scores_agree_with_seqeval(read):
    metrics = pytest.importorskip("seqeval.metrics")
    chance, tags = random.Random(0), ["O", "O", "O", "B-X", "I-X", "B-Y", "I-Y"]
    gold = [chance.choices(tags, k=12) for _ in range(80)]
    guess = [[x if chance.random() < 0.8 else chance.choice(tags) for x in row] for row in gold]
    ours, theirs = (
        read("a.conll", "\n".join("".join(f"w {tag}\n" for tag in row) for row in side))
        for side in (gold, guess)
    )
    scores = bioglean.evaluate(ours, predicted=theirs).mentions
    report = metrics.classification_report(gold, guess, output_dict=True)
    for kind, name in {"X": "X", "Y": "Y", "all": "micro avg"}.items():
        each = scores[kind]
        expected = [report[name][key] for key in ("precision", "recall", "f1-score", "support")]
        assert [each.precision, each.recall, each.f1, each.gold] == pytest.approx(expected)


def test_each_error_is_listed_once_with_its_kind(run, tmp_path):
    gold = [(0, 2, "C", "a"), (3, 5, "C"), (6, 9, "D"), (10, 11, "D"), (15, 16, "D", "b")]
    guess = [(0, 2, "C", "z"), (3, 5, "D"), (6, 8, "D"), (12, 13, "C"), (15, 16, "D", "b")]
    bioglean.write([document(gold, [("a", "b")], id="7")], tmp_path / "gold.jsonl")
    bioglean.write([document(guess, id="7")], tmp_path / "guess.jsonl")
    call = ["evaluate", tmp_path / "gold.jsonl", "--predicted", tmp_path / "guess.jsonl"]
    shown = run(*call, "--errors", "--errors-file", tmp_path / "errors.tsv").out
    assert "7  wrong boundary  D  gold: xxx; predicted: xx\n    xxxxxx[xxx]x" in shown
    rows = [line.split("\t") for line in (tmp_path / "errors.tsv").read_text().splitlines()]
    assert [row[1:5] for row in rows[1:]] == [
        ["wrong link", "C", "a", "z"],
        ["wrong type", "C", "xx (C)", "xx (D)"],
        ["wrong boundary", "D", "xxx", "xx"],
        ["missed", "D", "x", ""],
        ["spurious", "C", "", "x"],
        ["missed", "CID", "xx (a) → x (b)", ""],
    ]
