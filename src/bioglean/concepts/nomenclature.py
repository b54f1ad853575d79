"""How authors vary the names of genes, species and cell lines.

One letter parts two such names, so the rules that suit words (sounds, word order, learned swaps)
do not apply. These drop only what says nothing about which one is meant.
"""

import re
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from bioglean.document import Mention
from bioglean.text.folding import fold

_GENE_TRIMMINGS = re.compile(
    r"^(?:(?:human|mouse|murine|rat|recombinant|soluble|mutant|wild[ -]type|phospho|anti)[ -])+"
    r"|(?:[ -](?:genes?|proteins?|mRNA|cDNA|transcripts?|(?:proto-?)?oncogene|locus|enzyme))+$"
    r"| ?\(?[+-]/[+-]\)?$",
    re.IGNORECASE,
)
_GENE_PREFIX = re.compile(r"^(?:(?:r?h|[mrps])(?=[A-Z]\w\w)|[pc]-(?=[A-Za-z]{3})|hsa-|mmu-)")
_GREEK = re.compile("alpha|beta|gamma|delta|epsilon|kappa|zeta", re.IGNORECASE)
_MICRO_RNA = re.compile(r"^(?:micro-?RNA|miRNA|miR)[ -]?(\d+[a-z]?)(?:-[35]p)?$", re.IGNORECASE)
_CYTOCHROME = re.compile(r"^(?:cytochrome )?P-?450 ?(?:\(CYP\) ?)?(?=\d)", re.IGNORECASE)
_BRACKETED = re.compile(r" ?\([^()]*\)(?=[ -]|$)")
_SERIES_MARK = re.compile(r"/|,? (?:and|or) |, ?")
_SERIES_START = re.compile(r"(.*[A-Za-z][ -]?)(?:\d+|alpha|beta|gamma|(?<=[\d -])[A-Za-z])")
_SERIES_MEMBER = re.compile(r"-?(\d{1,2}|alpha|beta|gamma|delta|[A-Za-z])")

_STRAIN = re.compile(
    r"(?<=[a-z]{3}) (?:(?:strain|str\.|isolate) .*|spp?\.?|[A-Z]*[\d-]\S*|L\.|Linn\.?)$"
)
_STOCK = re.compile(
    r"^(?:(?:nude|transgenic|knock-?out|wild-type|(?:fe)?male|adult|Wistar|Sprague.Dawley"
    r"|\S*[/\d]\S*) )+(?=(?:mice|mouse|rats?)$)",
    re.IGNORECASE,
)
_BINOMIAL = re.compile(r"[A-Z](?:[a-z]+|\.) [a-z]{3,}(?<!virus)")
_SHORT_BINOMIAL = re.compile(r"([A-Z])\. ?([a-z]{3,})")
_CELLS = re.compile(r"[ -]cell(?:s|[ -]lines?)?$", re.IGNORECASE)
_SHORTENED = ("NCI-{}", "HEK{}", "{}MG")


class Nomenclature(NamedTuple):
    """`other_names` are tried in order. `parts` are the things that one name lists."""

    other_names: Callable[[str], Iterator[str]]
    parts: Callable[[str], list[str]] = lambda name: []


def gene_names(name: str) -> Iterator[str]:
    """`hTERT gene` is `TERT`, and `TGF-β1` is `TGFB1`."""
    name = _GENE_TRIMMINGS.sub("", fold(name))
    name = _CYTOCHROME.sub("CYP", _MICRO_RNA.sub(r"MIR\1", name))
    for form in dict.fromkeys((name, _BRACKETED.sub("", name), _GENE_PREFIX.sub("", name))):
        yield form
        yield _GREEK.sub(lambda letter: letter[0][0], form)


def gene_series(name: str) -> list[str]:
    """`BRCA1/2` lists `BRCA1` and `BRCA2`."""
    first, *rest = _SERIES_MARK.split(fold(name))
    if not rest:
        return []
    start, members = _SERIES_START.fullmatch(first), [*map(_SERIES_MEMBER.fullmatch, rest)]
    if start and all(members):
        return [first, *(start[1] + member[1] for member in members if member)]
    return []


def species_names(name: str) -> Iterator[str]:
    """A strain that the terminology lacks is still of its species. A virus's type is no strain."""
    yield _STOCK.sub("", name)
    plain = _STRAIN.sub("", name)
    if _BINOMIAL.fullmatch(plain) or name.endswith(("sp.", "spp.", "spp")):
        yield plain


def cell_line_names(name: str) -> Iterator[str]:
    """`H1299 cells` are `NCI-H1299`."""
    name = _CELLS.sub("", name)
    yield name
    yield from (full.format(name) for full in _SHORTENED)


NOMENCLATURES = {
    "Gene": Nomenclature(gene_names, gene_series),
    "Species": Nomenclature(species_names),
    "CellLine": Nomenclature(cell_line_names),
}


def is_binomial(name: str) -> bool:
    return bool(_BINOMIAL.fullmatch(name))


def full_binomials(text: str, mentions: Sequence[Mention]) -> dict[str, str]:
    """Map `E. coli` to `Entamoeba coli`, if that is how the document spells it out."""
    found = {}
    for name in {each.text for each in mentions if each.type == "Species"}:
        if short := _SHORT_BINOMIAL.fullmatch(name):
            initial, epithet = short.groups()
            before = (part[-30:].rpartition(initial) for part in text.split(f" {epithet}")[:-1])
            genus = next((a + b for _, a, b in before if a and b.isalpha() and b.islower()), "")
            if len(genus) > 2:
                found[name] = f"{genus} {epithet}"
    return found
