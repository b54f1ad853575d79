import pytest
from hypothesis import given
from hypothesis import strategies as st

from bioglean.text.folding import INVISIBLE, fold, vector_key
from bioglean.text.tokens import split_words, tokenise


@given(st.text())
def test_tokens_keep_exact_offsets_and_cover_all_that_is_visible(text):
    words, starts, ends = tokenise(text)
    assert [text[start:end] for start, end in zip(starts, ends, strict=True)] == words
    assert all(ends[:-1] <= starts[1:])

    def visible(characters):
        return [each for each in characters if not each.isspace() and each not in INVISIBLE]

    assert visible("".join(words)) == visible(text)


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("anti-D2-induced", ["anti", "-", "D", "2", "-", "induced"]),
        ("Ca²⁺ and B₁₂", ["Ca", "²", "⁺", "and", "B", "₁₂"]),
        ("Me\u0301nie\u0300re war\u00adfarin", ["Me\u0301nie\u0300re", "war\u00adfarin"]),
        ("Oral\u200c dosing\u200bof", ["Oral", "dosing", "of"]),
    ],
)
def test_letters_and_digits_are_apart(text, words):
    assert split_words(text) == words


def test_chinese_terms_fall_on_token_boundaries():
    _, starts, ends = tokenise("长期服用阿司匹林后出现2型糖尿病和HBV感染。")
    assert {4, 11, 17} <= set(starts)
    assert {8, 16, 22} <= set(ends)


@pytest.mark.parametrize(
    ("modern", "plain"),
    [("TNF‑α", "TNF-alpha"), ("TNFα", "TNFalpha"), ("Sjögren’s", "Sjogren's"), ("ＨＢＶ", "HBV")],
)
def test_unicode_behaves_as_its_ascii_spelling(modern, plain):
    assert [*map(fold, split_words(modern))] == split_words(plain)


def test_vectors_ignore_case_and_the_value_of_numbers():
    assert [*map(vector_key, ["Aspirin", "325", "IL12"])] == ["aspirin", "0", "il0"]
