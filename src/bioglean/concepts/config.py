"""The settings of the linker."""

from typing import Annotated, Literal

import msgspec

_Count = Annotated[int, msgspec.Meta(ge=0)]


class LinkerConfig(msgspec.Struct, kw_only=True, frozen=True, forbid_unknown_fields=True):
    """`strict_types` are never linked to a name that is merely similar.

    `variant_types` need no terminology: their mentions are read as sequence variants, by rule.

    Subwords are merged `merges` times, or until no pair occurs `min_count` times. The ranker
    learns from at most `max_examples` examples and `max_synonyms` of the terminology's synonyms.
    """

    strict_types: tuple[str, ...] = ("Chemical", "Gene", "Species", "CellLine")
    variant_types: tuple[str, ...] = ()
    method: Literal["ranker", "subwords"] = "ranker"
    merges: _Count = 5000
    min_count: Annotated[int, msgspec.Meta(ge=1)] = 3
    max_examples: _Count = 20_000
    max_synonyms: _Count = 3000
