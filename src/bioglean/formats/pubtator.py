"""PubTator: a title line, an abstract line, then a line for each mention and relation."""

import re
from collections.abc import Iterable, Iterator
from typing import BinaryIO

from bioglean.document import Document, Mention, Relation, Section
from bioglean.errors import RecordError
from bioglean.formats.biored import implies_no_direction
from bioglean.formats.checks import complete, settle
from bioglean.formats.concept_ids import DocumentIds, join_ids
from bioglean.formats.losses import lose, losing
from bioglean.formats.source import Records, Source
from bioglean.runtime.tally import Tally

TEXT_LINE = re.compile(r"([^|\t\n]+)\|([ta])\|(.*)")
_BREAKS = re.compile(r"[\t\n\v\f\r\x1c-\x1e\x85\u2028\u2029]")
_LOST = (
    "metadata",
    "given tokens",
    "given sentences",
    "scores",
    "names of concepts",
    "gaps in mentions",
    "attributes",
    "relations between mentions",
    "symmetry of relations",
    "evidence",
)

Lines = list[tuple[int, str]]


def read_pubtator(source: Source) -> Records:
    for lines in _records(source):
        try:
            yield _document(lines, source)
        except RecordError as error:
            yield error


def write_pubtator(documents: Iterable[Document], file: BinaryIO, losses: Tally) -> None:
    for number, document in enumerate(losing(documents, losses, *_LOST), 1):
        name = re.sub(r"[|\s]", "_", document.id) or str(number)
        lose(losses, "ids with a space or a bar", document, name != (document.id or name))
        lose(losses, "tabs and line breaks", document, len(_BREAKS.findall(document.text)))
        plain = [("title", None), ("abstract", None)]
        kinds = [(section.kind, section.heading) for section in document.sections]
        lose(losses, "sections", document, 0 if kinds == plain[: len(kinds)] else len(kinds))
        file.write("".join(f"{name}{line}\n" for line in _lines(document)).encode() + b"\n")


def _records(source: Source) -> Iterator[Lines]:
    """Group the lines by document. Some files have no blank line between two documents."""
    record: Lines = []
    size = 0
    for number, line in source.lines():
        if line.isspace():
            continue
        if record and (match := TEXT_LINE.match(line)) and match[2] == "t":
            yield record
            record, size = [], 0
        size += len(line)
        source.check_size(size, number)
        record.append((number, line.rstrip("\n")))
        if not line.endswith("\n") and number > 2 and _looks_cut_off(line):
            raise source.bad_file(
                number, "the file is cut off within this line. If it is not, end the line."
            )
    if record:
        yield record


def _looks_cut_off(last_line: str) -> bool:
    if text := TEXT_LINE.match(last_line):
        return text[2] == "t" or (len(text[3]) > 60 and text[3][-1].isalnum())
    return last_line.count("\t") < 3


def _document(lines: Lines, source: Source) -> Document:
    number, first = lines[0]
    title = TEXT_LINE.match(first)
    if not title or title[2] != "t":
        raise source.bad_record(number, "a PubTator record must start with `ID|t|title`.")
    document = Document(id=title[1].strip(), text=title[3])
    if title[3]:
        document.sections.append(Section("title", 0, len(title[3])))
    rest = lines[1:]
    if rest and rest[0][1].startswith(prefix := f"{title[1]}|a|"):
        if abstract := rest[0][1].removeprefix(prefix):
            document.text += " " + abstract
            document.sections.append(Section("abstract", len(title[3]) + 1, len(document.text)))
        rest = rest[1:]
    ids = DocumentIds()
    try:
        for number, line in rest:  # noqa: B007
            _add_annotation(document, line.split("\t"), ids, source.repairs)
        number = lines[0][0]
        for relation in document.relations:
            relation.head, relation.tail = ids.argument(relation.head), ids.argument(relation.tail)
        return complete(document)
    except ValueError as error:
        raise source.bad_record(number, f"document {document.id}: {error}") from None


def _add_annotation(document: Document, cells: list[str], ids: DocumentIds, repairs: Tally) -> None:
    name, *cells = cells
    if len(cells) < 3:
        raise ValueError("this line is neither a mention nor a relation; their columns need tabs.")
    if name.strip() != document.id:
        raise ValueError(f"this line belongs to document {name}.")
    if not cells[0].strip().lstrip("-").isdigit():
        kind, head, tail, *extra = cells
        attributes = {"novel": note} if (note := "\t".join(extra).strip()) else {}
        relation = Relation(type=kind, level="concept", head=head, tail=tail, attributes=attributes)
        relation.directed = not implies_no_direction(attributes)
        document.relations.append(relation)
        return
    if len(cells) < 4 or not (cells[0].strip().isdigit() and cells[1].strip().isdigit()):
        raise ValueError("a mention needs a start, an end, its text and a type.")
    start, end, text, kind, *extra = cells
    mention = Mention(start=int(start), end=int(end), text=text, type=kind.strip())
    if extra:
        mention.links = ids.links(extra[0], mention.type)
    if parts := "\t".join(extra[1:]).strip():
        mention.attributes["parts"] = parts
    if not settle(mention, document, repairs).text or mention.end > len(document.text):
        raise ValueError(
            f"a mention at {start}-{end} does not fit {len(document.text)} characters."
        )
    document.mentions.append(mention)


def _lines(document: Document) -> Iterator[str]:
    """Yield a document's lines, less the id that starts each."""
    text = _BREAKS.sub(" ", document.text)
    cut = _title_end(document, text)
    yield f"|t|{text[:cut]}"
    yield f"|a|{text[cut + 1 :]}"
    for mention in document.mentions:
        start, end = mention.start, mention.end
        cells = [start, end, text[start:end], mention.type, join_ids(mention.links) or "-1"]
        yield _row(*cells, mention.attributes.get("parts"))
    for relation in document.relations:
        if relation.level == "concept":
            yield _row(
                relation.type, relation.head, relation.tail, relation.attributes.get("novel")
            )


def _title_end(document: Document, text: str) -> int:
    """Find a space to stand between title and abstract, so that no offset moves."""
    first = document.sections[0] if document.sections else None
    if first and first.kind == "abstract" and first.start == 1 and text[0] == " ":
        return 0
    end = first.end if first else document.text.find("\n")
    return end if text[end : end + 1] == " " and 0 <= end < len(text) - 1 else len(text)


def _row(*cells: object) -> str:
    return "".join(f"\t{_BREAKS.sub(' ', str(cell))}" for cell in cells if cell is not None)
