"""The texts that are in no labelled corpus, so that no test text is among them."""

import re

import bioglean


def opening(document):
    return re.sub(r"\W", "", document.text.lower())[:60]


def unlabelled(data, *names):
    corpora = [*data.glob("*/*.pubtator"), *data.glob("chemprot/*.jsonl.gz")]
    excluded = set(map(opening, bioglean.read(corpora)))
    documents = bioglean.read([data / f"text/{name}.jsonl.gz" for name in names])
    return (each for each in documents if opening(each) not in excluded)
