"""What BioRED's files leave unsaid."""

from collections.abc import Mapping


def implies_no_direction(attributes: Mapping[str, object]) -> bool:
    """BioRED's relations are unordered. Its mark of novelty tells them from any other corpus's."""
    return attributes.get("novel") in ("Novel", "No")
