"""How well terms and mentions are linked, by the default ranker and by subwords alone.

Usage: python mapping.py
"""

import csv
import tempfile
import time
from pathlib import Path

from measuring import data_folder, print_table

import bioglean
from bioglean.concepts.names import words_of


def anatomy(data, work):
    """Hold out every fifth of the rows whose two terms differ."""
    with (data / "chinese/anatomy-synonyms.csv").open(encoding="utf-8-sig", newline="") as file:
        rows = list(csv.reader(file))[1:]
    held_out = [place for place, (term, synonym) in enumerate(rows) if term != synonym][::5]
    hidden = set(held_out)
    known = [(term, term if n in hidden else synonym) for n, (term, synonym) in enumerate(rows)]
    with (work / "anatomy.csv").open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows([("standard term", "synonym"), *known])
    gold = [bioglean.CodedTerm(rows[place][1], (rows[place][0],)) for place in held_out]
    return work / "anatomy.csv", [], gold


def coded(data, terminology, name):
    gold = bioglean.read_coded_terms(data / f"chinese/{name}-dev.tsv")
    return data / "chinese" / terminology, data / f"chinese/{name}-train.tsv", gold


def terms(data, work):
    tasks = {
        "Yidu-N7K": coded(data, "icd9-procedures.tsv", "yidu"),
        "CHIP-CDN": coded(data, "icd10.tsv", "cdn"),
        "Anatomy": anatomy(data, work),
    }
    for name, (terminology, examples, gold) in tasks.items():
        for method in ("ranker", "subwords"):
            bioglean.index(terminology, work / "model", examples=examples, method=method)
            scores = bioglean.evaluate_mapping(gold, model=work / "model")
            shares = scores.accuracy, scores.answers.f1, scores.accepted.share
            shares += scores.accepted.precision or 0, scores.acceptable.share
            yield [name, method, *map(percent, shares), f"{scores.calibration_error:.3f}"]


def mentions(name, model, training, gold):
    seen = {words_of(each.text) for document in training for each in document.mentions}
    everything = bioglean.evaluate(gold, model=model, given="mentions").links
    predicted = list(model.stream(gold, given="mentions"))
    as_given = bioglean.evaluate(gold, predicted=predicted).links
    for mention in (each for document in gold for each in document.mentions):
        if words_of(mention.text) in seen:
            mention.links = []
    unseen = bioglean.evaluate(gold, model=model, given="mentions").links
    for kind in sorted(everything.keys() - {"all"}):
        yield [
            f"{name}, {kind}",
            *(percent(x[kind].accuracy) for x in (everything, unseen, as_given)),
        ]


def corpora(data, work):
    training, gold = (
        list(bioglean.read([data / f"bc5cdr/{part}.pubtator" for part in parts]))
        for parts in (("train", "dev"), ("test",))
    )
    yield from mentions("BC5CDR", bioglean.load(), training, gold)
    training, gold = (
        list(bioglean.read([data / f"ncbi-disease/{part}.pubtator" for part in parts]))
        for parts in (("train", "dev"), ("test",))
    )
    for mention in (each for document in training + gold for each in document.mentions):
        mention.type = "Disease"
    bioglean.write(training, work / "ncbi.jsonl")
    start = time.process_time()
    medic = data / "terminologies/CTD_diseases.tsv.gz"
    bioglean.index(medic, work / "model", examples=work / "ncbi.jsonl")
    print(f"MEDIC indexed with its examples in {time.process_time() - start:.1f} CPU seconds")
    yield from mentions("NCBI Disease", bioglean.load(work / "model"), training, gold)


def percent(share):
    return f"{100 * share:.1f}"


def main():
    data = data_folder()
    with tempfile.TemporaryDirectory() as work:
        headings = ["Whole rows", "F1", "Accepted", "Right of those", "Best cut", "Calibration"]
        print_table(["", "Method", *headings], *terms(data, Path(work)))
        print_table(["", "Accuracy", "Unseen", "No alternative ids"], *corpora(data, Path(work)))


if __name__ == "__main__":
    main()
