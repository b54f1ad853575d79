"""Write the tagger's lexicon: MeSH's names, and those of genes, species and cell lines.

Usage: python lexicon.py MESH_LEXICON ORGANISMS OUTPUT
"""

import sys
from pathlib import Path

import bioglean


def category(concept, name):
    """Symbols are often words too, and spelled-out names seldom are, so they are kept apart."""
    is_symbol = concept.type == "Gene" and " " not in name and not name.islower()
    return "Gene symbol" if is_symbol else concept.type


def main(mesh, organisms, output):
    concepts = bioglean.read_terminology(organisms)
    lines = {f"{name}\t{category(each, name)}\n": None for each in concepts for name in each.names}
    output.write_text(mesh.read_text("utf-8") + "".join(lines), encoding="utf-8")


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
