import copy
import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from itertools import islice

import pytest
from hypothesis import given
from hypothesis import strategies as st

import bioglean
from bioglean import Document, Link, Mention, Pipeline
from bioglean.errors import InputError, UsageError

WORDS = [
    "aspirin",
    "asthma",
    "(",
    "AS",
    ")",
    "-induced ",
    " ",
    ". ",
    "\n\n",
    "α",
    "痛",
    "\u200b",
    "5",
]
TEXTS = st.lists(st.sampled_from(WORDS) | st.text(max_size=3), max_size=25).map("".join)


def test_empty_texts_keep_their_places(pipeline):
    texts = ["", "Asthma worsened.", " \n", "It rained."]
    documents = list(pipeline.stream(texts))
    assert [each.text for each in documents] == texts
    assert [len(each.mentions) for each in documents] == [0, 1, 0, 0]


@given(st.lists(TEXTS, max_size=4))
def test_offsets_hold_and_no_result_depends_on_its_neighbours(pipeline, texts):
    together = list(pipeline.stream(texts))
    assert together == [pipeline(text) for text in texts]
    assert all(doc.text[m.start : m.end] == m.text for doc in together for m in doc.mentions)


def test_real_abstracts_do_not_depend_on_order_caches_or_threads(data):
    documents = list(islice(bioglean.read(data / "bc5cdr/dev.pubtator"), 200))
    together = list(bioglean.load().stream(documents))
    with ThreadPoolExecutor(2) as pool:
        assert list(pool.map(bioglean.load(), documents[::-1]))[::-1] == together


def test_given_annotations_are_kept_only_when_asked_for(pipeline):
    mention = Mention(id="mine", start=0, end=9, type="Chemical", links=[Link("X:1")])
    document = Document(text="Clozapine-induced neutropenia.", mentions=[mention])
    before = copy.deepcopy(document)

    def summary(given):
        return [(each.id, each.links[0].id) for each in pipeline(document, given=given).mentions]

    assert summary(None) == [("T1", "MESH:D003024"), ("T2", "MESH:D009503")]
    assert summary("mentions") == [("mine", "MESH:D003024")]
    assert summary("links") == [("mine", "X:1")]
    assert document == before


def test_what_came_before_an_error_is_still_processed(pipeline):
    def texts():
        yield "Asthma worsened."
        raise InputError("cut off")

    results = pipeline.stream(texts())
    assert next(results).mentions[0].text == "Asthma"
    with pytest.raises(InputError, match="cut off"):
        next(results)


def test_a_wrong_order_of_stages_fails_when_it_is_built(pipeline):
    with pytest.raises(UsageError, match="links cannot follow relations"):
        Pipeline(pipeline.stages[::-1])


def test_extraction_needs_no_torch_and_turns_telemetry_off_first():
    script = """
import os, sys
class Watcher:
    def find_spec(self, name, path, target=None):
        assert name not in ("torch", "onnx", "gensim", "scipy", "pyarrow"), name
        assert name != "onnxruntime" or os.environ["ORT_DISABLE_TELEMETRY"] == "1"
sys.meta_path.insert(0, Watcher())
from bioglean.cli.app import main
main(["extract", "--text", "Asthma worsened."])
"""
    environment = {**os.environ, "ORT_DISABLE_TELEMETRY": "0"}
    done = subprocess.run([sys.executable, "-c", script], env=environment, capture_output=True)
    assert b"MESH:D001249" in done.stdout, done.stderr


def test_the_bundled_model_clears_its_floors(data):
    scores = bioglean.evaluate(bioglean.read(data / "bc5cdr/test.pubtator"))
    assert scores.mentions["all"].f1 >= 0.88
    assert scores.concepts["all"].f1 >= 0.85
    assert scores.relations["CID"].f1 >= 0.50
