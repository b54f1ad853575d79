import pytest

import bioglean
from bioglean import CodedTerm, Link, MappedTerm
from bioglean.errors import InputError

GOUT = Link("M10", "痛风(急性)", other_ids=("M10.9",))


def scored(*rows):
    """Score rows of gold answers, links and a score. Those under 0.5 are for review."""
    return bioglean.evaluate_mapping(
        [CodedTerm(str(n), answers) for n, (answers, _, _) in enumerate(rows)],
        predicted=[
            MappedTerm(term=str(n), links=links, score=score, review=score < 0.5)
            for n, (_, links, score) in enumerate(rows)
        ],
    )


@pytest.mark.parametrize("answers", [("m10",), (" 痛风（急性）",)])
def test_an_answer_is_right_by_code_or_name(answers):
    assert scored((answers, [GOUT], 1)).accuracy == 1


def test_a_code_that_is_only_listed_beside_the_answer_is_not_right():
    assert scored((("M10.9",), [GOUT], 1)).accuracy == 0


def test_a_row_is_right_only_as_a_whole():
    scores = scored((("M10", "not in the list"), [GOUT], 0.9), ((), [], 0.9), ((), [GOUT], 0.2))
    assert scores.accuracy == pytest.approx(1 / 3)
    assert (scores.answers.precision, scores.answers.recall) == (0.5, 0.5)
    assert (scores.accepted.rows, scores.accepted.precision) == (2, 0.5)
    assert scores.calibration_error == pytest.approx((2 * 0.4 + 0.2) / 3)


def test_no_cut_falls_between_equal_scores():
    right, wrong = (("M10",), [GOUT]), (("J45",), [GOUT])
    scores = scored((*wrong, 1), *[(*right, 0.9)] * 49, (*right, 0.8), (*wrong, 0.8))
    assert (scores.acceptable.rows, scores.acceptable.precision, scores.threshold) == (
        50,
        0.98,
        0.9,
    )


def test_a_term_with_no_prediction_is_an_error():
    with pytest.raises(InputError, match="'gout' is not among the predictions"):
        bioglean.evaluate_mapping([CodedTerm("gout", ())], predicted=[])
