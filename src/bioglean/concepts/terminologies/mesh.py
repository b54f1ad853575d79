"""NLM's MeSH XML: descriptors, and the supplementary records that are filed under them."""

from collections.abc import Iterator
from typing import NamedTuple

from bioglean.concepts.terminologies.entries import UNTYPED, Entries
from bioglean.concepts.terminology import Concept
from bioglean.formats import xml
from bioglean.formats.source import Source
from bioglean.runtime.tally import Tally

ROOTS = ("DescriptorRecordSet", "SupplementalRecordSet")
TREES = {"Disease": ("C", "F03"), "Chemical": ("D",)}

_PREFIXES = {"DescriptorRecord": "Descriptor", "SupplementalRecord": "SupplementalRecord"}
_HEADINGS = "HeadingMappedToList/HeadingMappedTo/DescriptorReferredTo/DescriptorUI"
_CLASSES = {"1": "Chemical", "3": "Disease"}


class Record(NamedTuple):
    """A descriptor has tree numbers. A supplementary record has headings, and a type by class."""

    id: str
    name: str
    terms: list[str]
    tree_numbers: list[str]
    headings: list[str]
    type: str | None


def read_records(source: Source) -> Iterator[Record]:
    for element in xml.records(source, _PREFIXES):
        prefix = _PREFIXES[str(element.tag)]
        code = xml.text_of(element.find(f"{prefix}UI"))
        name = xml.text_of(element.find(f"{prefix}Name/String"))
        if not (code and name):
            raise source.bad_file(element.sourceline, f"this {element.tag!s} has no id or no name.")
        yield Record(
            f"MESH:{code}",
            name,
            _texts(element, "ConceptList/Concept/TermList/Term/String"),
            _texts(element, "TreeNumberList/TreeNumber"),
            [f"MESH:{each.lstrip('*')}" for each in _texts(element, _HEADINGS)],
            _CLASSES.get(element.get("SCRClass", "")),
        )


def concepts(records: list[Record], wanted: str | None, dropped: Tally) -> Entries:
    """Yield the chemicals and diseases or, for any other `wanted` type, every record."""
    trees = {each.id: each.tree_numbers for each in records if each.tree_numbers}
    owners = {number: code for code, numbers in trees.items() for number in numbers}
    is_by_tree = wanted is None or wanted.title() in TREES
    for each in records:
        numbers = each.tree_numbers or [n for code in each.headings for n in trees.get(code, ())]
        types = [kind for kind, roots in TREES.items() if any(n.startswith(roots) for n in numbers)]
        if each.type and not numbers:
            types = [each.type]  # Its descriptors are in a file that was not given.
        if is_by_tree and not types:
            dropped.add("records that are neither chemicals nor diseases, left out", each.id)
        above = (owners.get(number.rpartition(".")[0]) for number in each.tree_numbers)
        parents = each.headings or [*filter(None, above)]
        for kind in types if is_by_tree else [UNTYPED]:
            yield Concept(each.id, each.name, kind, list(each.terms), list(parents))


def _texts(element: xml.Element, path: str) -> list[str]:
    return [*map(xml.text_of, element.iterfind(path))]
