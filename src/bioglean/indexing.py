"""From terminologies and examples to a model folder. Nothing here needs torch."""

import logging
from collections.abc import Collection, Iterable
from functools import partial
from pathlib import Path
from typing import Literal

import msgspec
from msgspec.structs import replace

from bioglean.concepts.building import build_linker
from bioglean.concepts.terminologies.reading import read_terminology
from bioglean.document import CodedTerm, Document
from bioglean.errors import InputError
from bioglean.formats import reading
from bioglean.formats.reading import PathName, each_path
from bioglean.formats.tables.headings import Column
from bioglean.formats.terms.coded import holds_terms, read_coded_terms
from bioglean.runtime.drafting import (
    check_model_path,
    drafting,
    inherit,
    keep_other_links,
)
from bioglean.runtime.manifest import (
    Manifest,
    ModelFolder,
    StageRecord,
    hash_files,
)
from bioglean.training.config import Config, read_config
from bioglean.training.corpus import read_corpus

log = logging.getLogger("bioglean")


def index(
    terminologies: PathName | Iterable[PathName],
    output: PathName,
    *,
    examples: PathName | Iterable[PathName] = (),
    type: str | None = None,
    base: PathName | None = None,
    method: Literal["ranker", "subwords"] | None = None,
    config: PathName | None = None,
    encoding: str | None = None,
    sheet: str | None = None,
    column: Column | None = None,
    answer_column: Column | None = None,
    header: bool | None = None,
    sources: Collection[str] = (),
    languages: Collection[str] = (),
    semantic_types: Collection[str] = (),
) -> Manifest:
    """Make a model that links to some terminologies, and learns from coded terms or a corpus.

    `base` gives the other stages, and the linkers of the types that are not indexed here.
    `column`, `answer_column` and `header` are of the examples; the rest is `read_terminology`'s.
    """
    check_model_path(output)
    settings = read_config(config) if config else Config()
    if method:
        settings = replace(settings, links=replace(settings.links, method=method))
    inherited = ModelFolder.open(base) if base else None
    terminologies, examples = each_path(terminologies), each_path(examples)
    concepts = read_terminology(
        terminologies,
        type=_as_spelled_in(inherited, type),
        encoding=encoding,
        sheet=sheet,
        sources=sources,
        languages=languages,
        semantic_types=semantic_types,
    )
    types = list(dict.fromkeys(concept.type for concept in concepts))
    coded: list[CodedTerm] = []
    corpus: list[Document] = []
    for path in examples:
        if holds_terms(path, encoding=encoding):
            own = read_coded_terms(
                path, column=column, answer_column=answer_column, header=header, encoding=encoding
            )
            log.info("%s: coded terms: %s", path, f"{len(own):,}")
            coded += own
        else:
            corpus += _linked_documents(path, types, encoding)
    if inherited:
        _warn_if_never_tagged(types, inherited)

    names = sum(1 + len(concept.synonyms) for concept in concepts)
    log.info("Indexing %s concepts with %s names", f"{len(concepts):,}", f"{names:,}")
    files = [Path(each).name for each in terminologies]
    with drafting(output, settings.description or f"Links to {', '.join(files)}.") as draft:
        if inherited:
            inherit(draft, inherited, "entities")
        folder = draft.path / "links"
        linked = build_linker(folder, concepts, corpus, coded=coded, config=settings.links)
        record = draft.manifest.stages["links"] = StageRecord(
            labels=linked,
            config=msgspec.json.decode(msgspec.json.encode(settings.links)),
            data=settings.credits_of([*terminologies, *examples]),
            scores={},
            files={},
        )
        if inherited:
            keep_other_links(inherited, folder, record)
            inherit(draft, inherited, "relations")
        record.files = hash_files(folder)
    return draft.manifest


def _linked_documents(path: PathName, types: list[str], encoding: str | None) -> list[Document]:
    documents = read_corpus(path, partial(reading.read, encoding=encoding)).documents
    linked = {each.type for document in documents for each in document.mentions if each.links}
    if not linked:
        raise InputError(f"{path}: its mentions have no concept ids to learn from.")
    if linked.isdisjoint(types):
        raise InputError(
            f"{path}: its linked mentions are of type {', '.join(sorted(linked))}, and the "
            f"terminology is of type {', '.join(types)}. Name the type to index with --type."
        )
    return documents


def _labels(model: ModelFolder | None) -> list[str]:
    """Return the types of mention that a model finds."""
    tagger = model.manifest.stages.get("entities") if model else None
    return tagger.labels if tagger else []


def _as_spelled_in(model: ModelFolder | None, kind: str | None) -> str | None:
    return next((each for each in _labels(model) if kind and each.lower() == kind.lower()), kind)


def _warn_if_never_tagged(types: list[str], base: ModelFolder) -> None:
    if (tagged := _labels(base)) and not set(tagged) & set(types):
        log.warning(
            "The base model finds mentions of type %s, and this terminology is of type %s, so "
            "`extract` will never link to it. Give --type with the type that it is for.",
            ", ".join(tagged),
            ", ".join(types),
        )
