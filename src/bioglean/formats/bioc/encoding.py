"""From a document to BioC's model, with nothing lost."""

from bisect import bisect_right
from itertools import pairwise

import msgspec

from bioglean.document import Document, Link, Mention, Relation, Section, text_at
from bioglean.formats.bioc.decoding import OWN_FIELDS
from bioglean.formats.bioc.model import (
    Annotation,
    BiocDocument,
    BiocRelation,
    Infons,
    Location,
    Node,
    Passage,
    pack,
)
from bioglean.formats.biored import implies_no_direction
from bioglean.formats.concept_ids import DocumentIds, join_ids


def from_document(document: Document) -> BiocDocument:
    fields = ["tokens", "sentences", "deleted"]
    own = {name: value for name in fields if (value := getattr(document, name))}
    if document.labelled is not None:
        own["labelled"] = document.labelled
    sections = document.sections
    if not _can_be_passages(document):
        own["sections"], sections = sections, [Section("passage", 0, len(document.text))]
    passages, end = [], 0
    for section in sections:
        infons = {"type": section.kind, **section.attributes}
        infons |= {"heading": section.heading} if section.heading else {}
        infons |= (
            {"preceded_by": gap} if (gap := document.text[end : section.start]) not in " " else {}
        )
        passages.append(
            Passage(section.start, pack(infons), document.text[section.start : section.end])
        )
        end = section.end
    starts = [passage.offset for passage in passages]
    for mention in document.mentions:
        passages[bisect_right(starts, mention.start) - 1].annotations.append(
            _annotation(mention, document.text)
        )
    return BiocDocument(
        id=document.id,
        infons=pack(document.meta | ({OWN_FIELDS: own} if own else {})),
        passages=passages,
        relations=[_relation(f"R{n}", each) for n, each in enumerate(document.relations, 1)],
    )


def _can_be_passages(document: Document) -> bool:
    """Say whether the sections follow each other and hold all the text and each whole mention."""
    text, sections = document.text, document.sections
    if not sections or sections[-1].end != len(text) or text[: sections[0].start].strip():
        return False
    starts = [section.start for section in sections]
    return (
        all(each.start < each.end for each in sections)
        and all(
            a.end <= b.start and not text[a.end : b.start].strip() for a, b in pairwise(sections)
        )
        and all(
            starts[0] <= each.start
            and each.end <= sections[bisect_right(starts, each.start) - 1].end
            for each in document.mentions
        )
    )


def _annotation(mention: Mention, text: str) -> Annotation:
    infons: Infons = {**mention.attributes, "type": mention.type}
    if mention.links:
        infons["identifier"] = join_ids(mention.links)
        read_back: list[Link] = DocumentIds().links(infons["identifier"], mention.type)
        if read_back != mention.links:
            infons["links"] = msgspec.to_builtins(mention.links)
    if mention.score is not None:
        infons["score"] = str(mention.score)
    return Annotation(
        mention.id,
        pack(infons),
        text_at(text, mention.spans),
        [Location(start, end - start) for start, end in mention.spans],
    )


def _relation(name: str, relation: Relation) -> BiocRelation:
    infons: Infons = {**relation.attributes, "type": relation.type}
    nodes = []
    if relation.level == "concept":
        infons |= {"entity1": relation.head, "entity2": relation.tail}
    else:
        nodes = [Node(relation.head, "head"), Node(relation.tail, "tail")]
    if not relation.directed or implies_no_direction(infons):
        infons["directed"] = relation.directed
    if relation.score is not None:
        infons["score"] = str(relation.score)
    if relation.evidence:
        infons["evidence"] = relation.evidence
    return BiocRelation(name, pack(infons), nodes)
