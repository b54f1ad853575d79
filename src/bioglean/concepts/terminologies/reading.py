"""From paths to one list of concepts."""

import logging
from collections import Counter
from collections.abc import Collection, Iterable
from pathlib import Path

from bioglean.concepts.terminologies import ctd, jsonl, mesh, obo, obo_graphs, tables, umls
from bioglean.concepts.terminologies.entries import Entries, Entry, merged, typed
from bioglean.concepts.terminology import Concept
from bioglean.errors import InputError, UsageError
from bioglean.formats import pubtator, xml
from bioglean.formats.reading import PathName, each_path, file_at
from bioglean.formats.source import ReadOptions, Source, known_encoding, open_source
from bioglean.runtime.tally import Tally

log = logging.getLogger("bioglean")

_FORMATS = "a table, OBO, OBO Graphs JSON, MRCONSO.RRF, a CTD vocabulary, MeSH XML or JSON Lines"


def read_terminology(
    paths: PathName | Iterable[PathName],
    *,
    type: str | None = None,
    encoding: str | None = None,
    sheet: str | None = None,
    sources: Collection[str] = (),
    languages: Collection[str] = (),
    semantic_types: Collection[str] = (),
) -> list[Concept]:
    """Read terminologies of any known format as one, in which entries with the same id are joined.

    `type` picks that type from a file that has it, and otherwise names all the file's concepts.
    `sources`, `languages` and `semantic_types` choose among the names of UMLS.
    """
    options = ReadOptions(known_encoding(encoding), sheet=sheet)
    filters = (sources, languages, semantic_types)
    subset = umls.Subset(*([each] if isinstance(each, str) else each for each in filters))
    entries: list[Entry] = []
    mesh_records: list[mesh.Record] = []
    has_umls = False
    for path in each_path(paths):
        with open_source(_file(path), options) as source:
            has_umls |= bool(umls.START.match(source.head))
            if xml.root_name(source.head) in mesh.ROOTS:
                # A supplementary record takes its type from descriptors, in another file.
                mesh_records += mesh.read_records(source)
            else:
                entries += _counted(_entries(source, subset), type, source.name, source.repairs)
    if mesh_records:
        dropped = Tally()
        entries += _counted(mesh.concepts(mesh_records, type, dropped), type, "MeSH", dropped)
    if any(subset) and not has_umls:
        raise UsageError("--source, --language and --semantic-type apply only to MRCONSO.RRF.")
    if not entries:
        raise InputError("The terminology holds no concepts.")
    return merged(entries)


def _file(name: PathName) -> Path | None:
    """A folder of UMLS files stands for the one that holds the names."""
    path = file_at(name)
    if path and path.is_dir():
        return min(path.glob("MRCONSO.RRF*"), default=path)
    return path


def _entries(source: Source, subset: umls.Subset) -> Entries:
    head, ending = source.head, source.ending
    if head.startswith("{") and ending != ".jsonl" and obo_graphs.START.match(head):
        return obo_graphs.read_obo_graphs(source)
    if head.startswith("{") or ending in (".json", ".jsonl", ".ndjson"):
        return jsonl.read_jsonl(source)
    if head.startswith(("<?xml", "<rdf:", "@prefix")) or ending in (".xml", ".owl", ".ttl"):
        raise source.bad_file(1, f"this is not {_FORMATS}. For OWL, use the .obo or .json release.")
    if ending == ".obo" or obo.START.search(head):
        return obo.read_obo(source)
    if umls.START.match(head):
        return umls.read_umls(source, subset)
    if ending == ".rrf":
        raise source.bad_file(1, "this is not MRCONSO.RRF. Give that; it brings the other files.")
    if pubtator.TEXT_LINE.match(head):
        raise source.bad_file(1, "this is a corpus, not a terminology. Give it with --examples.")
    if header := ctd.HEADER.search(head):
        return ctd.read_ctd(source, header)
    return tables.read_table(source)


def _counted(entries: Entries, wanted: str | None, place: str, dropped: Tally) -> list[Entry]:
    """Settle the types of one file's concepts, and say what it held."""
    kept = typed(entries, wanted, dropped)
    dropped.report(place)
    counts = Counter(kind for kind, _ in {(a.type, a.id) for a in kept if isinstance(a, Concept)})
    if not counts:
        raise InputError(f"{place}: holds no concepts.")
    found = ", ".join(f"{count:,} of type {kind}" for kind, count in sorted(counts.items()))
    log.info("%s: concepts: %s", place, found)
    return kept
