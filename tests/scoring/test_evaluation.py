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
