"""From corpora to a model folder."""

import logging
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from pathlib import Path

import msgspec

from bioglean.concepts.building import build_linker
from bioglean.document import Document
from bioglean.errors import InputError, UsageError
from bioglean.formats.reading import PathName
from bioglean.pipeline import STAGES, Given, Pipeline
from bioglean.runtime.drafting import drafting, inherit
from bioglean.runtime.manifest import (
    STAGE_NAMES,
    Manifest,
    StageName,
    StageRecord,
    hash_files,
)
from bioglean.scoring.evaluation import ALL_TYPES, score
from bioglean.training.config import Config
from bioglean.training.corpus import Corpus, Split, split
from bioglean.training.loop import reproducible
from bioglean.training.relater import relation_labels, train_relater
from bioglean.training.resources import Resources
from bioglean.training.tagger import train_tagger

log = logging.getLogger("bioglean")


def train_model(
    output: PathName,
    corpora: list[Corpus],
    dev: Corpus | None,
    *,
    stages: Collection[str] | None,
    resources: Resources,
    config: Config,
    seed: int,
) -> Manifest:
    """Train some stages, and copy the others from the base model, if there is one."""
    data = split(corpora, dev, share=config.held_out_share, seed=seed)
    wanted = _stages_to_train(stages, data, has_terms=bool(resources.concepts))
    with drafting(output, config.description) as draft, reproducible(seed):
        run = _Run(draft.path, draft.manifest, corpora, data, resources, config, seed)
        trainers = {"entities": run.entities, "links": run.links, "relations": run.relations}
        for name in STAGE_NAMES:
            if name in wanted:
                trainers[name]()
            elif resources.base:
                inherit(draft, resources.base, name)
    return run.manifest


def _stages_to_train(named: Collection[str] | None, data: Split, *, has_terms: bool) -> set[str]:
    has_relations = bool(relation_labels(data.training))
    if named is None:
        if not has_terms and any(each.links for doc in data.training for each in doc.mentions):
            log.warning("Links are not trained, since no terminology is given with --terms.")
        if any(each.level == "mention" for doc in data.training for each in doc.relations):
            log.warning("Relations between mentions are not trained; those between concepts are.")
        possible = {"entities": True, "links": has_terms, "relations": has_relations}
        return {name for name in STAGE_NAMES if possible[name]}
    if unknown := set(named) - set(STAGE_NAMES):
        raise UsageError(
            f"There is no stage {min(unknown)!r}; choose from {', '.join(STAGE_NAMES)}."
        )
    if "links" in named and not has_terms:
        raise UsageError("Training links needs a terminology. Give one with --terms.")
    if "relations" in named and not has_relations:
        raise InputError("The corpus has no relations between the concepts of its mentions.")
    return set(named)


@dataclass
class _Run:
    """Trains each stage into `folder`, and records it in `manifest`."""

    folder: Path
    manifest: Manifest
    corpora: list[Corpus]
    data: Split
    resources: Resources
    config: Config
    seed: int

    def entities(self) -> None:
        found = (
            each.type
            for doc in self.data.training
            for each in doc.mentions
            if doc.is_labelled_for(each.type)
        )
        types = sorted(set(found))
        data = self._labelled_for(types)
        resources, config = self.resources, self.config.entities
        train_tagger(
            self.folder / "entities",
            *data,
            types=types,
            vectors=resources.vectors,
            lexicon=resources.lexicon,
            config=config,
            seed=self.seed,
        )
        counts = score(data.held_out, self._predict(data.held_out, "entities")).mentions
        files = [resources.vectors_file, config.lexicon or resources.terms_file]
        self._record(
            "entities", types, config, files, {kind: each.f1 for kind, each in counts.items()}
        )

    def links(self) -> None:
        concepts, config = self.resources.concepts, self.config.links
        types = list(dict.fromkeys(concept.type for concept in concepts))
        data = self.data.labelled_for(types)
        if not data.training:
            log.warning(
                "links: the corpus has no mentions of the terminology's type, %s. "
                "Name the type that it is for with --type.",
                ", ".join(types),
            )
        log.info("links: indexing %s concepts", f"{len(concepts):,}")
        build_linker(self.folder / "links", concepts, data.training, config=config)
        predicted = self._predict(data.held_out, "links", given="mentions")
        scores = {kind: each.f1 for kind, each in score(data.held_out, predicted).concepts.items()}
        self._record("links", types, config, [self.resources.terms_file], scores)

    def relations(self) -> None:
        labels = relation_labels(self.data.training)
        names = [label.name for label in labels]
        data = self._labelled_for(names)
        depends_on = {name: record.digest for name, record in self.manifest.stages.items()}
        has_both = len(depends_on) == 2
        predicted = self._predict(data.held_out, "entities", "links") if has_both else data.held_out
        train_relater(
            self.folder / "relations",
            *data,
            as_predicted=predicted,
            labels=labels,
            vectors=self.resources.vectors,
            concepts=self.resources.concepts,
            config=self.config.relations,
            seed=self.seed,
        )
        counts = score(
            data.held_out, self._predict(predicted, "relations", given="links")
        ).relations
        scores = {kind: each.f1 for kind, each in counts.items()}
        files = [self.resources.vectors_file, self.resources.terms_file]
        self._record("relations", names, self.config.relations, files, scores)
        self.manifest.stages["relations"].depends_on = depends_on if has_both else {}

    def _labelled_for(self, labels: Sequence[str]) -> Split:
        data = self.data.labelled_for(labels)
        if not (data.training and data.held_out):
            part = "held-out" if data.training else "training"
            raise InputError(
                f"No {part} document is labelled for {', '.join(labels) or 'any type'}."
            )
        return data

    def _predict(
        self, documents: list[Document], *stages: StageName, given: Given | None = None
    ) -> list[Document]:
        pipeline = Pipeline([STAGES[name](self.folder / name) for name in stages])
        return list(pipeline.stream(documents, given=given))

    def _record(
        self,
        name: StageName,
        labels: list[str],
        config: msgspec.Struct,
        files: list[PathName | None],
        scores: dict[str, float],
    ) -> None:
        used = [
            corpus.name
            for corpus in self.corpora
            if any(doc.is_labelled_for(label) for doc in corpus.documents for label in labels)
        ]
        settings = msgspec.json.decode(msgspec.json.encode(config)) | {"seed": self.seed}
        if settings.get("lexicon"):
            settings["lexicon"] = Path(settings["lexicon"]).name
        self.manifest.stages[name] = StageRecord(
            labels=labels,
            config=settings,
            data=self.config.credits_of([*used, *filter(None, files)]),
            scores={kind: round(f1, 4) for kind, f1 in scores.items()},
            files=hash_files(self.folder / name),
        )
        if ALL_TYPES in scores:
            log.info("%s: F1 %.1f on the held-out documents", name, 100 * scores[ALL_TYPES])
