"""The tagger's recipes, its ablations, and its steadiness over seeds.

Usage: python tagging.py recipe NAME [CONLL_FOLDER GENERAL_VECTORS]
       python tagging.py ablations GENERAL_VECTORS
       python tagging.py seeds

CONLL_FOLDER holds train.conll, testa.conll, testb.conll, and SENNA's four ner.*.lst files.
"""

import statistics
import sys
import tempfile
import time
from pathlib import Path

from measuring import data_folder, print_table

import bioglean

RECIPES = Path(__file__).parents[1] / "recipes" / "tagger"
ABLATIONS = {
    "Default": "",
    "No character CNN": "character_filters = 0",
    "No capitalisation": "capitalisation = false",
    "No lexicon": 'lexicon_matching = "none"',
    "Random word vectors": 'word_vectors = "random"',
    "General word vectors": "",
    "Tuned word vectors": 'word_vectors = "tuned"',
    "Repeats decided one by one": "consistent = false",
}


def trained(work, training, settings, **options):
    """Train a tagger, and return it with the CPU seconds that it took."""
    bioglean.write(training, work / "training.jsonl")
    (work / "config.toml").write_text(settings)
    start = time.process_time()
    options |= {"stages": ["entities"], "config": work / "config.toml"}
    bioglean.train(work / "training.jsonl", work / "model", **options)
    return bioglean.load(work / "model"), time.process_time() - start


def f1(gold, model):
    return 100 * bioglean.evaluate(gold, model=model).mentions["all"].f1


def corpus(name, *parts):
    documents = list(bioglean.read([data_folder() / name / f"{part}.pubtator" for part in parts]))
    for mention in (each for document in documents for each in document.mentions):
        mention.type = "Disease" if name == "ncbi-disease" else mention.type
    return documents


def recipe(work, name, conll=None, vectors=None):
    """Train on the training and development sets, and score on the test set."""
    if conll:
        training, test = (
            list(bioglean.read([Path(conll, f"{part}.conll") for part in parts]))
            for parts in (("train", "testa"), ("testb",))
        )
        with (work / "names.tsv").open("w", encoding="utf-8") as names:
            for kind in ("loc", "misc", "org", "per"):
                listed = Path(conll, f"ner.{kind}.lst").read_text("latin-1").splitlines()
                names.writelines(f"{each}\t{kind.upper()}\n" for each in listed if each.strip())
    else:
        training, test = corpus(name, "train", "dev"), corpus(name, "test")
    model, seconds = trained(
        work, training, (RECIPES / f"{name}.toml").read_text(), vectors=vectors
    )
    print(f"{name}: F1 {f1(test, model):.1f}, trained in {seconds:.0f} CPU seconds")


def ablations(work, general):
    training, dev = corpus("bc5cdr", "train"), corpus("bc5cdr", "dev")
    rows = []
    for name, setting in ABLATIONS.items():
        settings = f"[entities]\nepochs = 15\nbfloat16 = true\n{setting}"
        model, _ = trained(work, training, settings, vectors=general if "General" in name else None)
        rows.append([name, f"{f1(dev, model):.1f}"])
    print_table(["", "F1"], *rows)


def seeds(work):
    training, dev = corpus("bc5cdr", "train")[:50], corpus("bc5cdr", "dev")
    settings = "[entities]\nbfloat16 = true"
    scores = [f1(dev, trained(work, training, settings, seed=seed)[0]) for seed in range(10)]
    print(
        f"F1 {statistics.mean(scores):.1f} on average, from {min(scores):.1f} to {max(scores):.1f}"
    )


def main(task, *arguments):
    with tempfile.TemporaryDirectory() as work:
        {"recipe": recipe, "ablations": ablations, "seeds": seeds}[task](Path(work), *arguments)


if __name__ == "__main__":
    main(*sys.argv[1:])
