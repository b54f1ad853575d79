"""A recipe for relations between mentions, scored on a corpus's test set with gold mentions.

Usage: python relations.py semeval RECIPE.toml GENERAL_VECTORS
       python relations.py chemprot RECIPE.toml
"""

import statistics
import sys
import tempfile
import time
from pathlib import Path

from measuring import data_folder

import bioglean

CORPORA = {
    "semeval": (["TRAIN_FILE.TXT"], "TEST_FILE_FULL.TXT"),
    "chemprot": (["train.jsonl.gz", "dev.jsonl.gz"], "test.jsonl.gz"),
}


def main(corpus, recipe, vectors=None):
    folder, (training, test) = data_folder() / corpus, CORPORA[corpus]
    with tempfile.TemporaryDirectory() as work:
        model, start = Path(work, "model"), time.process_time()
        paths = [folder / each for each in training]
        bioglean.train(paths, model, stages=["relations"], config=recipe, vectors=vectors)
        seconds = time.process_time() - start
        counts = bioglean.evaluate(
            bioglean.read(folder / test), model=model, given="mentions"
        ).relations
    micro, macro = counts.pop("all").f1, statistics.mean(each.f1 for each in counts.values())
    scores = f"micro F1 {100 * micro:.1f}, macro F1 {100 * macro:.1f}"
    print(f"{Path(recipe).stem}: {scores}, trained in {seconds:.0f} CPU seconds")


if __name__ == "__main__":
    main(*sys.argv[1:])
