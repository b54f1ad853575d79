"""What bibliographic formats have in common, under the same names in `meta`."""

import re
from collections.abc import Iterable, Sequence
from typing import Any

from bioglean.document import Document
from bioglean.formats.layout import Part, join_parts

_YEAR = re.compile(r"(?<!\d)(?:1[5-9]|2\d)\d\d(?!\d)")


def citation_meta(
    *,
    title: str = "",
    date: str = "",
    journal: str = "",
    doi: str = "",
    pmcid: str = "",
    publication_types: Sequence[str] = (),
    mesh: Sequence[str] = (),
    retracted: bool = False,
) -> dict[str, Any]:
    """Return the fields that have a value."""
    year = _YEAR.search(date)
    meta = {
        "title": title,
        "year": int(year[0]) if year else None,
        "journal": journal,
        "doi": doi,
        "pmcid": f"PMC{pmcid}" if pmcid.isdigit() else pmcid,
        "publication_types": list(publication_types),
        "mesh": list(mesh),
        "retracted": retracted or "Retracted Publication" in publication_types,
    }
    return {key: value for key, value in meta.items() if value}


def citation_document(
    identifier: str, meta: dict[str, Any], abstracts: Iterable[str], others: Iterable[str] = ()
) -> Document:
    """Join the title in `meta` and the abstracts. `others` are translations and lay summaries."""
    parts = [
        Part("title", meta.get("title", "")),
        *(Part("abstract", text) for text in abstracts),
        *(Part("other_abstract", text) for text in others),
    ]
    document = join_parts(identifier, parts)
    document.meta = meta
    return document
