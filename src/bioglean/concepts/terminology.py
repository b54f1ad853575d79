"""Concepts, as a terminology lists them."""

import msgspec


class Concept(msgspec.Struct, omit_defaults=True, gc=False):
    """`type` is the type of the mentions that may link to it.

    `alternative_ids` also stand for it: secondary ids, and those of the concepts that it replaced.
    A gene may have a `taxon`, which is its species' id, and be the `ortholog_of` another gene.
    """

    id: str
    name: str
    type: str
    synonyms: list[str] = []
    parents: list[str] = []
    alternative_ids: list[str] = []
    taxon: str = ""
    ortholog_of: str = ""

    @property
    def names(self) -> list[str]:
        return [self.name, *self.synonyms]
