"""Reading sequence variants by rule: rs numbers, and substitutions into HGVS notation."""

import re
from collections.abc import Iterable, Iterator
from functools import lru_cache

from bioglean.concepts.index import Result
from bioglean.document import Link
from bioglean.text.folding import fold

RULES_FILE = "variants.json"
"""Stands in a type's folder in place of an index."""

_RESIDUES = """
    A Ala alanine, R Arg arginine, N Asn asparagine, D Asp aspartic-acid aspartate, C Cys cysteine,
    E Glu glutamic-acid glutamate, Q Gln glutamine, G Gly glycine, H His histidine,
    I Ile isoleucine, L Leu leucine, K Lys lysine, M Met methionine, F Phe phenylalanine,
    P Pro proline, S Ser serine, T Thr threonine, W Trp tryptophan, Y Tyr tyrosine, V Val valine,
    X Ter * stop term termination
"""
_CODES = {
    name.lower(): names[1] for names in map(str.split, _RESIDUES.split(",")) for name in names
}
_BASES = {"adenine": "A", "cytosine": "C", "guanine": "G", "thymine": "T", "thymidine": "T"}
# Of the amino acids that are also written A, C, G or T, those that one base change can swap.
_NEIGHBOURS = ({"A", "G"}, {"A", "T"}, {"C", "G"})
_LIKELY_RESIDUE = 100
_LONGEST = 150
_STATED, _ASSUMED, _GUESSED = 0.99, 0.9, 0.7

_RS = re.compile(r"(?:dbSNP:? ?|SNP )?rs[ #]?(\d+)", re.IGNORECASE)
_SEQUENCE = re.compile(r"(?<![A-Za-z])(?:([cgmnp])\. ?|([cgp])(?=[A-Z]|\d+[ACGT]))")
_ARROW = re.compile(r"-*>|[→⟶/]|-?\bto\b-?")
_CODON = re.compile(r"\([ACGT]{3}\)")
_TOKEN = re.compile(
    r"(?P<place>(?:IVS ?|(?<![a-z\d])[-*]|(?<=[a-z] )-)?\d+(?: ?[-+] ?\d+)?)"
    r"|(?P<word>(?:[Aa]spartic|[Gg]lutamic) acid|[A-Za-z]+|\*)|(?P<other>[_=])"
)
_FILLER = re.compile(
    "an?|the|at|of|in|on|to|from|by|with|for|was|is|position|nucleotide|nt|bp|base|codon|residue"
    "|amino|acid|substitut(?:ion|ed)|trans(?:it|vers)ion|(?:ex)?change|replace(?:ment|d)|mutation"
    "|[mn](?:is|on)sense|point|polymorphism|variant|single|premature"
)


def link_variants(names: Iterable[str]) -> dict[str, Result]:
    """Link the names of one document, in which `Ala118Gly` shows what `A118G` means."""
    readings = {name: _readings(name) for name in names}
    plain = {links[0].id for links in readings.values() if len(links) == 1}
    chosen = {
        name: next((each for each in links if each.id in plain), links[0])
        for name, links in readings.items()
        if links
    }
    return {
        name: Result((link,), link.score or 0, "exact") if (link := chosen.get(name)) else Result()
        for name in readings
    }


@lru_cache(maxsize=10_000)
def _readings(name: str) -> tuple[Link, ...]:
    """Return what a name may mean, the likeliest first."""
    if number := _RS.fullmatch(name):
        return (Link(f"dbSNP:rs{number[1]}", f"rs{number[1]}", _STATED, "exact"),)
    found = _substitutions(fold(name)) if len(name) <= _LONGEST else ()
    return tuple(Link(f"HGVS:{change}", change, score, "exact") for change, score in found)


def _substitutions(name: str) -> Iterator[tuple[str, float]]:
    stated = _SEQUENCE.search(name)
    sequence = stated[stated.lastindex or 0] if stated else ""
    if not (parsed := _parse(_SEQUENCE.sub(" ", name))):
        return
    old, place, new = parsed
    bases = [_BASES.get(each.lower(), each) for each in (old, new)]
    residues = [_CODES.get(each.lower().replace(" ", "-")) for each in (old, new)]
    is_dna = {*bases} <= {*"ACGT"} and old != new and sequence != "p" and "codon" not in name
    is_protein = all(residues) and place.isdigit() and sequence in ("p", "")
    dna = f"{sequence or 'c'}.{place}{bases[0]}>{bases[1]}"
    protein = f"p.{residues[0]}{place}{'=' if residues[0] == residues[1] else residues[1]}"
    if not (is_dna and is_protein):
        if is_dna or is_protein:
            yield (dna, _STATED if sequence else _ASSUMED) if is_dna else (protein, _STATED)
    elif not name.isalnum() or {old, new} not in _NEIGHBOURS:
        yield dna, _ASSUMED
    else:
        # `G12C` and `A118G` are written alike, but low numbers are mostly residues.
        order = (protein, dna) if int(place) < _LIKELY_RESIDUE else (dna, protein)
        yield from ((each, _GUESSED) for each in order)


def _parse(name: str) -> tuple[str, str, str] | None:
    """Return the old letter or word, its place and the new one, if a name says nothing else."""
    places, units = [], []
    for token in _TOKEN.finditer(_ARROW.sub(" ", _CODON.sub("", name))):
        if token["place"]:
            places.append(token[0].replace(" ", ""))
        elif token[0] == "A" or not _FILLER.fullmatch(token[0].lower()):
            units.append(token[0])
    if len(units) > 2:
        # `Arginine (R) to glycine (G)` says each twice.
        units = [*{_CODES.get(each.lower().replace(" ", "-"), each): 0 for each in units}]
    if len(places) != 1 or len(units) != 2 or any(len(x) == 1 and x.islower() for x in units):
        return None
    old, new = units[::-1] if " for " in name else units
    return old, places[0], old if new == "=" else new
