"""Counting what a format cannot hold."""

from collections.abc import Callable, Iterable, Iterator

from bioglean.document import Document
from bioglean.formats.biored import implies_no_direction
from bioglean.runtime.tally import Tally


def _attributes(document: Document) -> Iterator[str]:
    for each in document.mentions:
        yield from (name for name in each.attributes if name != "parts")
    for relation in document.relations:
        yield from (name for name in relation.attributes if name != "novel")


def _scores(document: Document) -> Iterator[float | None]:
    for mention in document.mentions:
        yield mention.score
        yield from (link.score for link in mention.links)
    yield from (relation.score for relation in document.relations)


_COUNTERS: dict[str, Callable[[Document], int]] = {
    "ids": lambda doc: bool(doc.id),
    "metadata": lambda doc: bool(doc.meta or doc.labelled is not None),
    "sections": lambda doc: len(doc.sections),
    "given tokens": lambda doc: len(doc.tokens),
    "given sentences": lambda doc: len(doc.sentences),
    "scores": lambda doc: sum(score is not None for score in _scores(doc)),
    "links": lambda doc: sum(len(each.links) for each in doc.mentions),
    "names of concepts": lambda doc: sum(bool(a.name) for b in doc.mentions for a in b.links),
    "gaps in mentions": lambda doc: sum(bool(each.fragments) for each in doc.mentions),
    "attributes": lambda doc: sum(1 for _ in _attributes(doc)),
    "parts of mentions": lambda doc: sum("parts" in each.attributes for each in doc.mentions),
    "relations between mentions": lambda doc: sum(a.level == "mention" for a in doc.relations),
    "relations between concepts": lambda doc: sum(a.level == "concept" for a in doc.relations),
    "symmetry of relations": lambda doc: sum(
        each.directed == implies_no_direction(each.attributes) for each in doc.relations
    ),
    "evidence": lambda doc: sum(len(each.evidence) for each in doc.relations),
}


def lose(losses: Tally, what: str, document: Document, count: int = 1) -> None:
    losses.add(f"the format cannot hold {what}", f"document {document.id}", count)


def losing(documents: Iterable[Document], losses: Tally, *lost: str) -> Iterator[Document]:
    """Yield the documents that are not deletions, counting the parts of them named in `lost`."""
    counters = {what: _COUNTERS[what] for what in lost}
    for document in documents:
        if document.deleted:
            lose(losses, "deletions", document)
            continue
        for what, count in counters.items():
            lose(losses, what, document, count(document))
        yield document
