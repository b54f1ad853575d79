"""Cell lines from Cellosaurus, without the biobanks' catalogues and the engineered derivatives."""

import re
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from ontologies import ontology

from bioglean.concepts.terminology import Concept

QUALIFIER = re.compile(r" \[.*\]$| ATCC$|\([\d-]+\)$")
SUBLINE = re.compile(r"\S+ ([A-Z]+\d[\w-]{2,})")
LARGEST_SERIES, LONGEST_NAME = 30, 10


def cell_lines(wheels: Path, usage: Counter[str]) -> Iterator[Concept]:
    """Accessions that are all digits came first, and went to the lines in widest use."""
    terms = ontology(wheels, "CVCL-ontology-55.0")
    names = {code: QUALIFIER.sub("", term.label) for code, term in terms.items()}
    sizes = Counter(map(series, names.values()))
    for code in sorted(terms, key=lambda code: (not is_early(code), code)):
        name, label = names[code], terms[code].label
        is_plain = len(name) <= LONGEST_NAME and sizes[series(name)] <= LARGEST_SERIES
        is_used = usage[f"{name} cells"] or usage[f"{name} cell"]
        if (is_early(code) or is_plain or is_used) and re.search("[A-Za-z]", name):
            # `LNCaP C4-2B` is written `C4-2B`.
            subline = SUBLINE.fullmatch(name) if is_early(code) else None
            synonyms = {name, subline[1] if subline else name} - {label}
            yield Concept(f"Cellosaurus:{code}", label, "CellLine", sorted(synonyms))


def is_early(code: str) -> bool:
    return code.removeprefix("CVCL_").isdigit()


def series(name: str) -> str:
    """`GM12878` and `GM06990` are of one series."""
    return re.split(r"(?<=[A-Za-z])[\d\W]", name)[0]
