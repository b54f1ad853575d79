"""The tagger on BC5CDR's dev set with each kind of word vectors and two amounts of training.

Usage: python transfer.py GENERAL IN_DOMAIN WORK_FOLDER

The first two are as for vectors.py. Finished runs in WORK_FOLDER are not repeated.
"""

import statistics
import sys
from pathlib import Path

import numpy as np
from measuring import data_folder, print_table

import bioglean

SIZES, SEEDS = (50, 500), (0, 1, 2)
# Half the default epochs. 50 abstracts get more anyway, to reach the least number of updates.
CONFIG = "[entities]\nepochs = 15\nbfloat16 = true\n"


def vector_sets(general_name, in_domain_name):
    """Return a way to make each set."""
    general, in_domain = map(bioglean.read_vectors, (general_name, in_domain_name))
    noise = np.random.default_rng(0).normal(size=in_domain.matrix.shape).astype(np.float32)
    return {
        "Random": lambda: bioglean.Vectors(in_domain.words, noise),
        "General": lambda: general,
        "In-domain": lambda: in_domain,
        "In-domain, filled": lambda: bioglean.map_vectors(general, in_domain, fill=True)[0],
    }


def f1(folder, size, seed):
    """Train on a sample of the training set, a tenth of which calibrates the scores."""
    result = folder / f"{size}-{seed}.txt"
    if not result.exists():
        documents = list(bioglean.read(data_folder() / "bc5cdr/train.pubtator"))
        chosen = np.random.default_rng(seed).permutation(len(documents))[:size]
        corpus, model, config = (folder / name for name in ("train.jsonl", "model", "config.toml"))
        bioglean.write([documents[place] for place in chosen], corpus)
        config.write_text(CONFIG)
        options = {"stages": ["entities"], "vectors": folder / "vectors", "config": config}
        bioglean.train(corpus, model, seed=seed, **options)
        scores = bioglean.evaluate(
            bioglean.read(data_folder() / "bc5cdr/dev.pubtator"), model=model
        )
        result.write_text(str(100 * scores.mentions["all"].f1))
    return float(result.read_text())


def main(general, in_domain, work):
    rows = [["Vectors", *(f"{size} abstracts" for size in SIZES)]]
    for name, make in vector_sets(general, in_domain).items():
        folder = Path(work, name)
        if not (folder / "vectors").exists():
            bioglean.write_vectors(make(), folder / "vectors")
        runs = ([f1(folder, size, seed) for seed in SEEDS] for size in SIZES)
        rows.append(
            [name, *(f"{statistics.mean(x):.1f} ± {statistics.stdev(x):.1f}" for x in runs)]
        )
    print_table(*rows)


if __name__ == "__main__":
    main(*sys.argv[1:])
