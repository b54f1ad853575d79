"""Checking the corpora, and saying what they hold, before any time is spent on them."""

import logging
from collections import Counter, defaultdict
from collections.abc import Sequence

from bioglean.runtime.tally import Tally
from bioglean.text.batch import analyse
from bioglean.training.corpus import Corpus, weights_of
from bioglean.training.tagger_examples import permitted_tags

log = logging.getLogger("bioglean")

_FEW = 20


def survey(corpora: Sequence[Corpus], dev: Corpus | None, *, inherited: Sequence[str]) -> None:
    """`inherited` are the base model's types, which a corpus may spell in another way."""
    for corpus in [*corpora, *filter(None, [dev])]:
        _survey_one(corpus)
    counts = sum((corpus.counts for corpus in corpora), Counter[str]())
    if rare := [f"{kind} ({count})" for kind, count in counts.items() if count < _FEW]:
        log.warning(
            "Too few examples to learn well: %s. Merge a type into another with --rename OLD=NEW, "
            "or drop it with --rename OLD=",
            ", ".join(rare),
        )
    spellings = defaultdict(list)
    for kind in dict.fromkeys([*inherited, *counts, *(dev.counts if dev else ())]):
        spellings[kind.casefold()].append(kind)
    for first, *others in spellings.values():
        for other in others:
            message = "The types %s and %s differ only in case. If they are one: --rename %s=%s"
            log.warning(message, first, other, other, first)
    if dev and (unseen := [kind for kind in dev.counts if kind not in counts]):
        log.warning("%s: types that no training corpus has: %s", dev.path, ", ".join(unseen))


def _survey_one(corpus: Corpus) -> None:
    corpus.describe()
    weights_of(corpus.documents)
    types, found = list(corpus.counts), Tally()
    first_with: dict[str, str] = {}
    for document in corpus.documents:
        if not document.mentions:
            found.add("documents with no annotations, taken to have no mentions", document.id)
        if document.text in first_with:
            instance = f"{document.id}, as {first_with[document.text]}"
            found.add("documents that repeat an earlier one's text", instance)
        first_with.setdefault(document.text, document.id)
        permitted_tags(analyse(document), types, found)
    found.report(corpus.path)
