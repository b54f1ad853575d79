"""Mapping en_core_web_lg onto vectors of the abstracts, and neighbours beside gensim.

Usage: python vectors.py GENERAL IN_DOMAIN

GENERAL is en_core_web_lg, by name or folder. IN_DOMAIN is the output of
`bioglean vectors train $BIOGLEAN_DATA/text/abstracts.jsonl.gz`.
"""

import json
import sys
import tempfile
from pathlib import Path

import numpy as np
from measuring import compare, print_table

PUBLISHED = Path(__file__).parents[1] / "recipes/vector-mapping.toml"
SEARCH_SET_UP = """
import atexit, json, bioglean
vectors = bioglean.read_vectors({name!r})
words = vectors.words[:: len(vectors) // {count}][:{count}]
atexit.register(lambda: json.dump(found, open({answers!r}, "w")))
"""
GENSIM_SET_UP = """
from gensim.models import KeyedVectors
theirs = KeyedVectors(vectors.width)
theirs.add_vectors(vectors.words, vectors.matrix)
theirs.fill_norms()
"""


def mapping(general, in_domain, folder):
    rows = [["Settings", "Network", "Least squares", "Procrustes", "Ratio", "Time", "Peak memory"]]
    report = folder / "report.json"
    for name, options in {"Default": [], "Published": ["--config", str(PUBLISHED)]}.items():
        call = ["vectors", "map", general, in_domain, "--json", "-o", str(folder / name), *options]
        work = (
            f"with open({str(report)!r}, 'w') as file, contextlib.redirect_stdout(file):\n"
            f"    app({call!r}, standalone_mode=False)"
        )
        [timing] = compare(("import contextlib; from bioglean.cli.app import app", work), rounds=1)
        found = json.loads(report.read_text())
        maps = [found[each] for each in ("network", "least_squares", "procrustes")]
        ratio = maps[0]["retrieval"] / max(each["retrieval"] for each in maps[1:])
        cells = (f"{100 * each['retrieval']:.1f} ({each['error']:.2f})" for each in maps)
        costs = f"{timing.process_seconds:.0f} s", f"{timing.peak_megabytes:,.0f} MB"
        rows.append([name, *cells, f"{ratio:.2f}", *costs])
    print_table(*rows)


def search(sets, folder):
    rows = [["Set", "Queries", "bioglean", "gensim", "Ratio", "Same ten words", "Gap in cosine"]]
    files = [str(folder / name) for name in ("ours.json", "theirs.json")]
    for label, (name, count) in sets.items():
        our_set_up, their_set_up = (
            SEARCH_SET_UP.format(name=name, count=count, answers=file) for file in files
        )
        ours, theirs = compare(
            (our_set_up, "found = [each for _, each in bioglean.neighbours(vectors, words)]"),
            (their_set_up + GENSIM_SET_UP, "found = [theirs.most_similar(each) for each in words]"),
            rounds=1,
        )
        answers = [json.loads(Path(file).read_text()) for file in files]
        words = [[{word for word, _ in row} for row in each] for each in answers]
        cosines = np.array([[[cosine for _, cosine in row] for row in each] for each in answers])
        rows.append(
            [
                label,
                f"{count:,}",
                *(f"{each.work_seconds:.1f} s" for each in (ours, theirs)),
                f"{theirs.work_seconds / ours.work_seconds:.1f}",
                f"{sum(a == b for a, b in zip(*words, strict=True)):,}",
                f"{np.nanmax(np.abs(cosines[0] - cosines[1])):.0e}",
            ]
        )
    print_table(*rows)


def main(general, in_domain):
    with tempfile.TemporaryDirectory() as folder:
        mapping(general, in_domain, Path(folder))
        search({"In-domain": (in_domain, 10_000), "General": (general, 2_000)}, Path(folder))


if __name__ == "__main__":
    main(*sys.argv[1:])
