"""What the readers yield, and how it becomes one list of concepts."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from bioglean.concepts.terminology import Concept
from bioglean.runtime.tally import Tally

DEFAULT_TYPE = "Concept"
UNTYPED = ""


class Obsolete(NamedTuple):
    """An id that is no longer in use, and those that its terminology says to use instead."""

    id: str
    replaced_by: list[str]


Entry = Concept | Obsolete
Entries = Iterator[Entry]


def typed(entries: Iterable[Entry], wanted: str | None, dropped: Tally) -> list[Entry]:
    """Pick the concepts of the wanted type or, if a file has none, give it to all of them."""
    entries = list(entries)
    types = {each.type for each in entries if isinstance(each, Concept)}
    picked = {kind for kind in types if wanted and kind.casefold() == wanted.casefold()}
    kept = []
    for each in entries:
        if isinstance(each, Concept):
            if picked and each.type not in picked:
                dropped.add(f"concepts of types other than {wanted}, left out", each.id)
                continue
            if wanted and each.type and not picked:
                dropped.add(f"concepts of type {each.type}, now of type {wanted}", each.id)
            each.type = wanted or each.type or DEFAULT_TYPE
        kept.append(each)
    return kept


def merged(entries: Iterable[Entry]) -> list[Concept]:
    """Join the entries of each id and type. The first gives the name, and the others synonyms."""
    concepts: dict[tuple[str, str], Concept] = {}
    successors: dict[str, str] = {}
    for each in entries:
        if isinstance(each, Obsolete):
            # An id that was split stands for none of its parts.
            if len(set(each.replaced_by)) == 1:
                successors[each.id] = each.replaced_by[0]
        elif (first := concepts.setdefault((each.id, each.type), each)) is not each:
            first.synonyms += each.names
            first.parents += each.parents
            first.alternative_ids += each.alternative_ids
    replaced = _replaced_ids(successors, {code for code, _ in concepts} if successors else set())
    for each in concepts.values():
        each.synonyms = _distinct(each.synonyms, but=each.name)
        each.parents = _distinct(each.parents, but=each.id)
        each.alternative_ids += replaced.get(each.id, ())
        each.alternative_ids = _distinct(each.alternative_ids, but=each.id)
    return list(concepts.values())


def _replaced_ids(successors: dict[str, str], current: set[str]) -> dict[str, list[str]]:
    """Return the old ids of each current one. A replacement may itself have been replaced."""
    replaced: dict[str, list[str]] = {}
    for old in successors:
        new, seen = old, set()
        while new in successors and new not in current and new not in seen:
            seen.add(new)
            new = successors[new]
        replaced.setdefault(new, []).append(old)
    return replaced


def _distinct(texts: list[str], *, but: str) -> list[str]:
    return [text for text in dict.fromkeys(texts) if text and text != but] if texts else texts
