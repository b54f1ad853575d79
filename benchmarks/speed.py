"""The whole pipeline beside the yardstick: spaCy's default `ner` component alone."""

import tempfile
from pathlib import Path

from measuring import compare, data_folder, print_table

import bioglean

ABSTRACTS = 2000
SENTENCE = "Amiodarone-induced thyrotoxicosis developed in two patients."
YARDSTICK = """
import json, spacy
nlp = spacy.blank("en")
ner = nlp.add_pipe("ner")
ner.add_label("Chemical"), ner.add_label("Disease")
nlp.initialize()
"""


def main():
    distinct = {
        each.text: each for each in bioglean.read(data_folder() / "text/abstracts.jsonl.gz")
    }
    sample = list(distinct.values())[:: len(distinct) // ABSTRACTS][:ABSTRACTS]
    with tempfile.TemporaryDirectory() as folder:
        source, target = str(Path(folder, "in.jsonl")), str(Path(folder, "out.jsonl"))
        bioglean.write(sample, source)
        ours, theirs, our_first, their_first = compare(
            (
                "import bioglean; pipeline = bioglean.load()",
                f"bioglean.write(pipeline.stream(bioglean.read({source!r})), {target!r})",
            ),
            (
                f"{YARDSTICK}texts = [json.loads(line)['text'] for line in open({source!r})]",
                "for _ in nlp.pipe(texts, batch_size=32): pass",
            ),
            (
                "from bioglean.cli.app import app",
                f"app(['extract', '--text', {SENTENCE!r}], standalone_mode=False)",
            ),
            (YARDSTICK, f"nlp({SENTENCE!r})"),
        )
    rates = [len(sample) / each.work_seconds for each in (ours, theirs)]
    firsts = [each.process_seconds for each in (our_first, their_first)]
    print_table(
        ["", "bioglean", "Yardstick", "Ratio"],
        ["Abstracts a second", *(f"{each:.0f}" for each in rates), f"{rates[0] / rates[1]:.1f}"],
        ["First result", *(f"{each:.2f} s" for each in firsts), f"{firsts[0] / firsts[1]:.2f}"],
        ["Peak memory", *(f"{each.peak_megabytes:.0f} MB" for each in (ours, theirs)), ""],
    )


if __name__ == "__main__":
    main()
