import gzip

import numpy as np
import pytest
from gensim.models import KeyedVectors

import bioglean
from bioglean import Vectors
from bioglean.errors import InputError

WORDS = ["the", "Sjögren", "痛", "#", "12", "a\u00a0b"]
VECTORS = Vectors(WORDS, np.random.default_rng(0).normal(size=(len(WORDS), 5)).astype(np.float32))


def same(vectors):
    return vectors.words == WORDS and np.array_equal(vectors.matrix, VECTORS.matrix)


@pytest.mark.parametrize("name", ["a", "a.txt", "a.vec.gz", "a.glove", "a.bin", "a.bin.gz"])
def test_each_format_round_trips_exactly(tmp_path, name):
    bioglean.write_vectors(VECTORS, tmp_path / name)
    assert same(bioglean.read_vectors(tmp_path / name))


@pytest.mark.parametrize(("name", "binary"), [("a.txt", False), ("a.bin", True)])
def test_gensim_reads_our_files_and_we_read_its(tmp_path, name, binary):
    bioglean.write_vectors(VECTORS, tmp_path / name)
    theirs = KeyedVectors.load_word2vec_format(tmp_path / name, binary=binary)
    theirs.save_word2vec_format(tmp_path / "theirs", binary=binary)
    assert same(bioglean.read_vectors(tmp_path / "theirs"))


def test_untidy_text_reads_as_clean_text_does(file, caplog):
    content = "\ufeffa 1 2 \r\n\r\n. . . 3 4\r\nb\t5\t6\r\na 7 8"
    vectors = bioglean.read_vectors(file("a.txt", content))
    assert (vectors.words, vectors.matrix.tolist()) == (
        ["a", ". . .", "b"],
        [[1, 2], [3, 4], [5, 6]],
    )
    assert "repeated words, whose first vector is kept: 1" in caplog.text


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("2 2\na 1 2\nb 3\n", "line 3: 'b' has 1 numbers, not 2"),
        ("a 1 2\nb 3 4 5\n", "line 2: 'b' has 3 numbers, not 2"),
        ("a 1 2\nb\n", "line 2: 'b' has 0 numbers"),
        ("a 1 2\nb NaN 4\n", "line 2: 'b' has 'NaN', which is not a finite number"),
        ("a 1 2\nb 3,5 4\n", "line 2: 'b' has '3,5'"),
        ("3 2\na 1 2\n", "line 1: the header says 3 vectors, but the file has 1"),
        ("1 3\na 1 2\n", "line 2: 'a' has 2 numbers, not 3"),
        ("some words here\n", "line 1: expected a header"),
        ("", "line 1: expected a header"),
        (b"2 1\na \0\0\x80?\nb \0\0", "vector 2 is incomplete"),
        (b"1 1\na \0\0\xc0\x7f\n", "vector 1, 'a', is not finite"),
        (b"999999999999 1\na \0\0\x80?\n", "line 1: the header says"),
        (gzip.compress(b"a 1 2\n" * 9, 0)[:-12], "line 9: the compressed file is cut off"),
    ],
)
def test_a_bad_file_names_its_line(file, content, message):
    with pytest.raises(InputError, match=message):
        bioglean.read_vectors(file("a.vec", content))


def test_a_spacy_model_lists_each_word_once(tmp_path):
    spacy = pytest.importorskip("spacy", reason="needs the spacy extra")
    nlp = spacy.blank("en")
    nlp.vocab.vectors = spacy.vectors.Vectors(data=np.eye(2, dtype=np.float32))
    for word, row in {"Rash": 0, "rash": 0, "hives": 0, "Paris": 1}.items():
        nlp.vocab.vectors.add(nlp.vocab.strings.add(word), row=row)
    nlp.to_disk(tmp_path / "model")
    vectors = bioglean.read_vectors(tmp_path / "model")
    assert (vectors.words, vectors.matrix.argmax(axis=1).tolist()) == (
        ["hives", "rash", "Paris"],
        [0, 0, 1],
    )


def test_any_set_is_keyed_as_the_tagger_looks_words_up():
    vectors = Vectors(["Rash", "rash", "Paris", "1999", "12", "x-ray"], np.arange(6.0)[:, None])
    keyed = vectors.for_tokens()
    assert (keyed.words, keyed.matrix.ravel().tolist()) == (["rash", "paris", "0"], [1, 2, 3])


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.tsv", "E11\t糖尿病\nI10\t高血压\n"),
        ("a.jsonl", '{"id": "E11", "name": "糖尿病", "synonyms": ["高血压"]}'),
    ],
)
def test_a_term_list_is_text_enough(file, name, content):
    vectors = bioglean.train_vectors(bioglean.read(file(name, content), term_lists=True), width=4)
    assert set("糖尿病高血压") <= set(vectors.words)
