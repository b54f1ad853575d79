"""Which stages a run trains, and what its linker is made from."""

import logging
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable
from typing import NamedTuple

from bioglean.concepts.names import words_of
from bioglean.concepts.terminology import Concept
from bioglean.document import Document
from bioglean.errors import InputError, UsageError
from bioglean.runtime.manifest import STAGE_NAMES, StageName
from bioglean.training.relation_labels import relation_labels, relation_level
from bioglean.training.resources import Resources

log = logging.getLogger("bioglean")


class Plan(NamedTuple):
    stages: list[StageName]
    concepts: list[Concept]


def plan(named: Collection[str] | None, training: list[Document], resources: Resources) -> Plan:
    """Take the stages that are named, or else all that there are labels for."""
    if unknown := set(named or ()) - set(STAGE_NAMES):
        raise UsageError(
            f"There is no stage {min(unknown)!r}; choose from {', '.join(STAGE_NAMES)}."
        )
    concepts = resources.concepts
    if not concepts and (named is None or "links" in named):
        concepts = _not_linked_by_base(concepts_in(training), resources.inherited("links"))
    level = relation_level(training)
    possible = {
        "entities": True,
        "links": bool(concepts),
        "relations": bool(relation_labels(training, level)),
    }
    if named is None:
        if any(each.level != level for doc in training for each in doc.relations):
            log.warning("Only the relations between %ss are trained, as most are such.", level)
        named = [name for name in possible if possible[name]]
    if "links" in named and not concepts:
        raise UsageError("Training links needs a terminology. Give one with --terms.")
    if "relations" in named and not possible["relations"]:
        raise InputError("The corpus has no relations between its mentions, or their concepts.")
    stages = [name for name in STAGE_NAMES if name in named]
    log.info("Stages to train: %s", ", ".join(stages))
    return Plan(stages, concepts)


def concepts_in(documents: Iterable[Document]) -> list[Concept]:
    """Make a terminology of a corpus's own ids, each under the name that it has most often."""
    names: dict[tuple[str, str], Counter[str]] = defaultdict(Counter)
    for mention in (each for document in documents for each in document.mentions):
        # Links with scores were made by a model.
        if len(mention.links) == 1 and mention.links[0].score is None and words_of(mention.text):
            names[mention.type, mention.links[0].id][mention.text] += 1
    ranked = ((*key, [name for name, _ in each.most_common()]) for key, each in names.items())
    return [Concept(code, own[0], kind, synonyms=own[1:]) for kind, code, own in ranked]


def _not_linked_by_base(concepts: list[Concept], linked: Collection[str]) -> list[Concept]:
    """A whole terminology is worth more than the few of its concepts that a corpus has."""
    types = sorted({each.type for each in concepts})
    if kept := [kind for kind in types if kind in linked]:
        log.info(
            "Links for %s stay the base model's. To teach them your ids, give --terms.",
            ", ".join(kept),
        )
    if own := [kind for kind in types if kind not in linked]:
        log.warning(
            "Links for %s will know only the concepts in the corpus. For more, give --terms.",
            ", ".join(own),
        )
    return [each for each in concepts if each.type in own]
