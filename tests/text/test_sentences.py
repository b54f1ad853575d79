from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from bioglean import Document, Section
from bioglean.text.batch import analyse
from bioglean.text.sentences import MAX_SENTENCE_TOKENS


def spans(text, **fields):
    analysis = analyse(Document(text=text, **fields))
    return [analysis.offsets(*pair) for pair in pairwise(analysis.sentences)]


def test_sentences_leave_out_the_space_around_them():
    assert spans("   Lithium was stopped.\n\n  Tremor resolved.") == [(3, 23), (27, 43)]


@pytest.mark.parametrize(
    "sentences",
    [
        ["Author et al. [2016] saw less fibrosis (Fig. 3B).", "Survival was unchanged."],
        ["Rats got 5 mg/kg i.v. Taxol daily."],
        ["Rats got it i.p.", "The dose was low."],
        ["All had hepatitis C.", "Mean age was 54 +/- 9 years."],
        ["E. coli grew in St. John's wort, e.g. Sample 2 vs. Sample 3."],
        ["Levels fell by 2.5 mg.", "mRNA did not change.", "p53 was absent."],
        ["This was shown before.[12]", "It was not confirmed.13", "Why?"],
        ['He said "stop."', "They did."],
        ["The dose was\nreduced by half."],
    ],
)
def test_a_full_stop_is_judged_by_its_surroundings(sentences):
    text = " ".join(sentences)
    assert [text[start:end] for start, end in spans(text)] == sentences


def test_chinese_sentences_need_no_spaces():
    assert spans("患者发热。“好转了吗？”已出院。") == [(0, 5), (5, 12), (12, 16)]


def test_a_section_ends_a_sentence():
    assert spans("A title No stop", sections=[Section("title", 0, 7)]) == [(0, 7), (8, 15)]


def test_a_run_with_no_full_stop_is_divided_between_names():
    text = "acute renal failure, " * 300
    assert all(text[start:end].endswith("failure,") for start, end in spans(text))
    assert len(spans(text)) > 1


@given(st.text("aB1 .?\n。(", max_size=60), st.integers(1, 30))
def test_sentences_are_bounded_and_hold_every_token(text, repeats):
    analysis = analyse(Document(text=text * repeats))
    assert (analysis.sentences[0], analysis.sentences[-1]) == (0, len(analysis.tokens.words))
    assert all(0 < b - a <= MAX_SENTENCE_TOKENS for a, b in pairwise(analysis.sentences))
