"""The ontologies in the cellxgene-ontology-guide package."""

import io
from pathlib import Path

import msgspec
import zstandard
from mesh import wheel_file


class Term(msgspec.Struct, gc=False):
    label: str
    deprecated: bool
    synonyms: list[str] = []


def ontology(wheels: Path, release: str) -> dict[str, Term]:
    packed = wheel_file(wheels, "cellxgene_ontology_guide", f"data/{release}.json.zst")
    terms = msgspec.json.decode(zstandard.open(io.BytesIO(packed)).read(), type=dict[str, Term])
    return {code: term for code, term in terms.items() if not term.deprecated}
