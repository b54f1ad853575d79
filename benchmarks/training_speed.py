"""How soon a tagger trained on BC5CDR passes the best that spaCy's default training reaches.

Usage: python training_speed.py

Both train on the training set, less 50 abstracts on which they may stop, and are scored on the
development set. Times are CPU seconds for the whole run.
"""

import contextlib
import io
import tempfile
import time
from pathlib import Path

import spacy
from measuring import print_table
from spacy.cli.init_config import init_config
from spacy.cli.train import train
from spacy.tokens import DocBin
from spacy.util import filter_spans
from tagging import corpus, f1, trained

import bioglean
from bioglean import Document, Mention

STOPPING = 50


def save_for_spacy(documents, path):
    blank, docs = spacy.blank("en"), DocBin()
    for document in documents:
        doc = blank(document.text)
        spans = (doc.char_span(each.start, each.end, each.type) for each in document.mentions)
        doc.ents = filter_spans(each for each in spans if each)
        docs.add(doc)
    docs.to_disk(path)
    return str(path)


def with_spacy(work, training, dev):
    init_config(lang="en", pipeline=["ner"]).to_disk(work / "spacy.cfg")
    paths = {
        "paths.train": save_for_spacy(training[:-STOPPING], work / "train.spacy"),
        "paths.dev": save_for_spacy(training[-STOPPING:], work / "stop.spacy"),
    }
    start = time.process_time()
    with contextlib.redirect_stdout(io.StringIO()):
        train(work / "spacy.cfg", work / "spacy", overrides=paths)
    seconds = time.process_time() - start
    nlp = spacy.load(work / "spacy" / "model-best")
    predicted = [
        Document(
            id=gold.id,
            text=gold.text,
            mentions=[Mention(start=x.start_char, end=x.end_char, type=x.label_) for x in doc.ents],
        )
        for gold, doc in zip(dev, nlp.pipe(each.text for each in dev), strict=True)
    ]
    return 100 * bioglean.evaluate(dev, predicted=predicted).mentions["all"].f1, seconds


def main():
    training, dev = corpus("bc5cdr", "train"), corpus("bc5cdr", "dev")
    with tempfile.TemporaryDirectory() as folder:
        results = {"spaCy, default settings": with_spacy(Path(folder), training, dev)}
        for name, settings in (
            ("default settings", ""),
            ("3 epochs", "epochs = 3\nmin_updates = 0"),
        ):
            model, seconds = trained(Path(folder), training, f"[entities]\n{settings}")
            results[f"bioglean, {name}"] = f1(dev, model), seconds
    rows = ([name, f"{score:.1f}", f"{seconds:.0f}"] for name, (score, seconds) in results.items())
    print_table(["", "F1", "CPU seconds"], *rows)


if __name__ == "__main__":
    main()
