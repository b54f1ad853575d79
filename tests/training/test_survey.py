import logging

from bioglean import Document, Mention
from bioglean.training.corpus import Corpus
from bioglean.training.survey import survey


def test_all_that_is_amiss_in_a_corpus_is_named(caplog):
    caplog.set_level(logging.INFO, "bioglean")
    mentions = [
        Mention(start=0, end=13, text="renal failure", type="disease"),
        Mention(start=0, end=5, text="renal", type="Organ"),
        Mention(start=14, end=16, text="wo", type="Organ"),
        Mention(start=0, end=22, text="renal worsened", type="Organ", fragments=[(0, 5), (14, 22)]),
    ]
    text = "renal failure worsened"
    documents = [Document(id="1", text=text, mentions=mentions), Document(id="2", text=text)]
    survey([Corpus("a.jsonl", documents)], None, inherited=["Disease"])
    for said in (
        "a.jsonl: 2 documents with 1 disease, 3 Organ",
        "no annotations, taken to have no mentions: 1 (first: 2)",
        "repeat an earlier one's text: 1 (first: 2, as 1)",
        "discontinuous mentions, which are not learned: 1",
        "nested or overlapping mentions, which are not learned: 1 (first: 1, 'renal')",
        "off token boundaries, which are not learned: 1",
        "Too few examples to learn well: disease (1), Organ (3)",
        "--rename disease=Disease",
    ):
        assert said in caplog.text
