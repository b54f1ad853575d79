"""MEDLINE text (`.nbib`) and RIS: citations as lines that each start with a tag."""

import re
from collections import defaultdict
from collections.abc import Iterator

from bioglean.document import Document
from bioglean.formats.citation import citation_document, citation_meta
from bioglean.formats.source import Records, Source

MEDLINE_START = re.compile(r"^PMID- *\d", re.MULTILINE)
RIS_START = re.compile(r"^TY {1,2}- ", re.MULTILINE)

# A word processor may have changed the spaces and the hyphen.
_MEDLINE_LINE = re.compile(r"(?=.{4}[-–—])([A-Z][A-Z0-9]{1,3})\s*[-–—]\s?(.*)")
_RIS_LINE = re.compile(r"([A-Z][A-Z0-9])\s{1,2}[-–—](?:\s(.*)|$)")
_PUBMED_ADDRESS = re.compile(r"(?:pubmed\.ncbi\.nlm\.nih\.gov|/pubmed)/(\d+)")
_RIS_TYPES = {"JOUR": "Journal Article", "BOOK": "Book", "CHAP": "Book Chapter"}


class _Record:
    def __init__(self, line: int) -> None:
        self.line = line
        self.size = 0
        self.values: dict[str, list[str]] = defaultdict(list)

    def first(self, *tags: str) -> str:
        return next((value for tag in tags for value in self.values[tag] if value), "")


def read_medline(source: Source) -> Records:
    record = None
    for record in _records(source, _MEDLINE_LINE, "PMID"):
        if not record.first("PMID").isdigit():
            yield source.bad_record(record.line, "a MEDLINE record must start with `PMID- `.")
            continue
        dois = (each for each in record.values["AID"] + record.values["LID"] if "[doi]" in each)
        meta = citation_meta(
            title=record.first("TI", "TT", "BTI"),
            date=record.first("DP"),
            journal=record.first("JT", "TA", "BTI"),
            doi=next(dois, "").removesuffix("[doi]").strip(),
            pmcid=record.first("PMC"),
            publication_types=record.values["PT"],
            mesh=[heading.partition("/")[0].lstrip("*") for heading in record.values["MH"]],
            retracted=bool(record.first("RIN")),
        )
        yield citation_document(
            record.first("PMID"), meta, record.values["AB"], record.values["OAB"]
        )
    # PubMed's own records all have an entry date, and a source line after it.
    if record and record.first("OWN") and not record.first("SO", "EDAT"):
        raise source.bad_file(record.line, "the file is cut off in the record that starts here.")


def read_ris(source: Source) -> Records:
    for record in _records(source, _RIS_LINE, "TY", last_tag="ER"):
        if "ER" not in record.values or "TY" not in record.values:
            yield source.bad_record(record.line, "a RIS record must run from `TY  - ` to `ER  -`.")
        else:
            yield _ris_document(record, default_id=f"{source.stem}-{record.line}")


def _ris_document(record: _Record, *, default_id: str) -> Document:
    pmids = _PUBMED_ADDRESS.findall(" ".join(record.values["UR"] + record.values["L2"]))
    pmids += [each for tag in ("PM", "C2", "AN") for each in record.values[tag] if each.isdigit()]
    kind = record.first("TY")
    meta = citation_meta(
        title=record.first("TI", "T1", "CT", "BT"),
        date=record.first("PY", "Y1", "DA"),
        journal=record.first("JF", "T2", "JO", "JA", "J2"),
        doi=re.sub(r"^https?://(dx\.)?doi\.org/", "", record.first("DO")),
        publication_types=[_RIS_TYPES.get(kind, kind), *record.values["M3"]],
    )
    if keywords := record.values["KW"]:
        meta["keywords"] = keywords
    identifier = pmids[0] if pmids else record.first("AN", "ID", "DO") or default_id
    return citation_document(identifier, meta, record.values["AB"] or record.values["N2"])


def _records(
    source: Source, pattern: re.Pattern[str], first_tag: str, *, last_tag: str | None = None
) -> Iterator[_Record]:
    """Yield each record. A line with no tag continues a value, or else is an export's banner."""
    record, values = None, None
    for number, line in source.lines():
        tagged = pattern.match(line.lstrip("\ufeff"))
        if tagged and (record is None or tagged[1] == first_tag):
            if record:
                yield record
            record = _Record(number)
        if record is None:
            continue
        record.size += len(line)
        source.check_size(record.size, record.line)
        if tagged:
            values = record.values[tagged[1]]
            values.append((tagged[2] or "").strip())
            if tagged[1] == last_tag:
                yield record
                record = None
        elif values and not line.isspace():
            values[-1] = f"{values[-1]} {line.strip()}".lstrip()
    if record and last_tag:
        raise source.bad_file(record.line, "the file is cut off in the record that starts here.")
    if record:
        yield record
