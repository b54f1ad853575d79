"""How the time to index grows with the number of names.

Usage: python indexing.py [NAMES]...

The names are those of the shared terminologies. Past those, they recur with made-up words added.
"""

import random
import resource
import sys
import tempfile
import time
from itertools import count
from pathlib import Path

import msgspec
from measuring import data_folder, print_table
from msgspec.structs import replace

import bioglean

FILES = ("CTD_diseases.tsv.gz", "hp-2015.obo")


def concepts(real, names):
    chance = random.Random(0)
    for turn in count():
        for concept in real:
            word = "".join(chance.choices("bdklmnrstaeiou", k=6)) + " " if turn else ""
            first, *others = (word + name for name in concept.names)
            yield replace(concept, id=f"{concept.id}-{turn}", name=first, synonyms=others)
            if (names := names - len(concept.names)) <= 0:
                return


def row(real, names, work):
    (work / "terms.jsonl").write_bytes(msgspec.json.Encoder().encode_lines(concepts(real, names)))
    start = time.process_time()
    bioglean.index(work / "terms.jsonl", work / "model")
    seconds = time.process_time() - start
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1e6
    return [f"{names:,}", f"{seconds:.1f}", f"{1e6 * seconds / names:.0f}", f"{peak:.1f}"]


def main(*sizes):
    paths = [data_folder() / "terminologies" / name for name in FILES]
    real = bioglean.read_terminology(paths, type="Disease")
    with tempfile.TemporaryDirectory() as work:
        rows = [row(real, int(size), Path(work)) for size in sizes or (97_000, 1e6, 3e6)]
    print_table(["Names", "CPU seconds", "Microseconds a name", "Peak GB"], *rows)


if __name__ == "__main__":
    main(*sys.argv[1:])
