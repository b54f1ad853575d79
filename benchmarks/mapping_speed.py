"""Terms mapped a second, beside scispaCy's candidate generator on the same terminology.

Usage: python mapping_speed.py SCISPACY_PYTHON [--rounds N]

SCISPACY_PYTHON is a Python 3.10 that has scispacy==0.6.2 and scipy<1.11. The terminology is the
first 20,000 names of MEDIC. The terms are its concepts' further synonyms: all distinct, and none
equal to an indexed name, whatever its case, punctuation or word order.
"""

import argparse
import json
import random
import re
import tempfile
from pathlib import Path
from unittest.mock import patch

from measuring import ROUNDS, compare, data_folder, print_table

import bioglean

NAMES = 20_000
NAMES_A_CONCEPT = 3
TERMS = 3000
CANDIDATES = 30

LOAD_TERMS = "import json; terms = json.load(open('{folder}/terms.json'))"
OURS = {
    "index": ("import bioglean", "bioglean.index('{folder}/ours.jsonl', '{folder}/model')"),
    "map": (
        LOAD_TERMS + "\nimport bioglean; pipeline = bioglean.load('{folder}/model')",
        "pipeline.map(terms)",
    ),
}
SCISPACY = """
from scispacy.candidate_generation import CandidateGenerator, create_tfidf_ann_index
from scispacy.linking_utils import KnowledgeBase
kb = KnowledgeBase('{folder}/theirs.jsonl')
"""
# The second call finds the stored index, and returns its aliases, vectoriser and graph.
GENERATOR = "generator = CandidateGenerator(*create_tfidf_ann_index('{folder}', kb)[::-1], kb)"
THEIRS = {
    "index": (SCISPACY, "create_tfidf_ann_index('{folder}', kb)"),
    "map": (LOAD_TERMS + SCISPACY + GENERATOR, f"generator(terms, {CANDIDATES})"),
}


def words(name):
    return tuple(sorted(word.removesuffix("s") for word in re.findall(r"[a-z0-9]+", name.lower())))


def write_inputs(folder):
    ours, theirs, indexed, held_out = [], [], [], []
    for concept in bioglean.read_terminology(data_folder() / "terminologies/CTD_diseases.tsv.gz"):
        if names := concept.names[: min(NAMES_A_CONCEPT, NAMES - len(indexed))]:
            ours.append({"id": concept.id, "name": names[0], "synonyms": names[1:]})
            theirs.append({"concept_id": concept.id, "canonical_name": names[0], "aliases": names})
            indexed += names
            held_out += concept.names[len(names) :]
    for name, rows in {"ours": ours, "theirs": theirs}.items():
        (folder / f"{name}.jsonl").write_text("".join(json.dumps(row) + "\n" for row in rows))
    known = {*map(words, indexed)}
    terms = {words(name): name for name in held_out if words(name) not in known}
    (folder / "terms.json").write_text(
        json.dumps(random.Random(0).sample([*terms.values()], TERMS))
    )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("scispacy_python")
    parser.add_argument("--rounds", type=int, default=ROUNDS)
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        write_inputs(Path(folder))

        def timed(job, rounds):
            ours, theirs = ([a.format(folder=folder) for a in b[job]] for b in (OURS, THEIRS))
            timings = compare(ours, rounds=rounds)
            with patch("sys.executable", arguments.scispacy_python):
                return timings + compare(theirs, rounds=rounds)

        builds, runs = timed("index", 1), timed("map", arguments.rounds)
    print_table(
        ["", f"CPU seconds to index {NAMES:,} names", "Terms a second", "Peak MB"],
        *(
            [name, f"{build.work_seconds:.1f}", f"{TERMS / run.work_seconds:,.0f}", round(run[2])]
            for name, build, run in zip(("bioglean", "scispaCy"), builds, runs, strict=True)
        ),
    )


if __name__ == "__main__":
    main()
