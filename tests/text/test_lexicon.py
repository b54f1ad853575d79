import pytest

from bioglean import Document
from bioglean.text.batch import Batch
from bioglean.text.lexicon import Lexicon


def positions(entries, *texts, **options):
    matches = Lexicon.build(((entry, "Disease") for entry in entries), **options).match(
        Batch(Document(text=text) for text in texts)
    )
    return "".join("OBIES"[position] for position in matches[:, 0])


@pytest.mark.parametrize(
    ("entries", "text", "expected"),
    [
        (["Renal Failure", "failure"], "acute renal failures", "OBE"),
        (["Crohn disease"], "Crohn's disease", "BIIE"),
        (["α synuclein"], "alpha-synuclein", "BIE"),
        (["a b", "b c d"], "a b c d", "OBIE"),
        (["a b", "b c", "c d"], "a b c d", "BEBE"),
        (["pain"], "no pain", "OS"),
    ],
)
def test_longer_matches_win_and_then_earlier_ones(entries, text, expected):
    assert positions(entries, text) == expected


@pytest.mark.parametrize(
    ("entries", "text", "expected"),
    [
        (["a b c d"], "x a b", "OBI"),
        (["a b c d"], "c d x", "IEO"),
        (["a b c d e"], "a b", "OO"),
        (["a b"], "a x b", "OOO"),
        (["a b c d e", "b"], "a b c", "OSO"),
    ],
)
def test_half_an_entry_matches_in_part_unless_an_exact_match_is_there(entries, text, expected):
    assert positions(entries, text, partial=True) == expected


def test_one_word_is_a_partial_match_only_of_a_persons_name():
    assert positions(["a b"], "a x b", partial=True, persons=["Disease"]) == "BOE"


def test_a_match_does_not_run_into_the_next_document():
    assert positions(["renal failure"], "renal", "failure") == "OO"


def test_categories_are_matched_apart_and_survive_saving(tmp_path):
    Lexicon.build([("lead", "Chemical"), ("lead poisoning", "Disease")]).save(tmp_path / "lexicon")
    matches = Lexicon.open(tmp_path / "lexicon").match(Batch([Document(text="lead poisoning")]))
    assert matches.tolist() == [[4, 1], [0, 3]]
