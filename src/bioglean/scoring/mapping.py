"""Scoring mapped terms against the answers that a person gave."""

import unicodedata
from collections.abc import Iterable, Sequence
from itertools import groupby
from operator import itemgetter

import msgspec

from bioglean.document import CodedTerm, Link, MappedTerm
from bioglean.errors import InputError
from bioglean.formats.concept_ids import as_curie
from bioglean.scoring.counts import RATIOS, Counts

TARGET_PRECISION = 0.98
CALIBRATION_BINS = 10

Outcome = tuple[float, bool]
"""A row's score, and whether its whole answer is right."""


class Acceptance(msgspec.Struct):
    """Rows that are taken unread: their share of all rows, and the share of them that are right."""

    rows: int
    share: float
    precision: float | None


class MappingScores(msgspec.Struct):
    """`accuracy` is of whole rows. `accepted` are those not marked for review.

    `acceptable` is the most that a cut on the score, at `threshold`, could accept at 98% precision.
    """

    rows: int
    accuracy: float
    answers: Counts
    calibration_error: float | None
    accepted: Acceptance
    acceptable: Acceptance
    threshold: float | None

    def to_dict(self) -> dict[str, object]:
        """Return the counts with their ratios, as plain data."""
        report: dict[str, object] = msgspec.to_builtins(self)
        ratios = {name: getattr(self.answers, name) for name in RATIOS}
        return report | {"answers": ratios | msgspec.structs.asdict(self.answers)}


def score_mapping(gold: Sequence[CodedTerm], predicted: Iterable[MappedTerm]) -> MappingScores:
    """Score predictions, which are matched to the gold rows by their terms."""
    by_term = {each.term.strip(): each for each in predicted}
    answers = Counts()
    outcomes: list[Outcome] = []
    accepted: list[bool] = []
    right = 0
    for row in gold:
        if not (mapped := by_term.get(row.term.strip())):
            raise InputError(f"The gold term {row.term!r} is not among the predictions.")
        expected = {_resolved(answer, mapped.links) for answer in row.answers}
        given = set(range(len(mapped.links)))
        answers.add(expected, given)
        right += (is_right := expected == given)
        if mapped.score is not None:
            outcomes.append((mapped.score, is_right))
        if not mapped.review:
            accepted.append(is_right)
    best = _most_acceptable(outcomes)
    return MappingScores(
        rows=len(gold),
        accuracy=right / len(gold),
        answers=answers,
        calibration_error=calibration_error(outcomes) if outcomes else None,
        accepted=_acceptance(accepted, len(gold)),
        acceptable=_acceptance([is_right for _, is_right in best], len(gold)),
        threshold=best[-1][0] if best else None,
    )


def calibration_error(outcomes: Sequence[Outcome]) -> float:
    """Return the gap between mean score and accuracy in bins of equal width, weighted by rows."""
    gaps = [0.0] * CALIBRATION_BINS
    for score, is_right in outcomes:
        gaps[min(max(int(score * CALIBRATION_BINS), 0), CALIBRATION_BINS - 1)] += score - is_right
    return sum(map(abs, gaps)) / len(outcomes)


def _resolved(answer: str, links: list[Link]) -> int | str:
    """Return the place of the link that a gold answer names or, if none does, the answer."""
    keys = {_key(answer), _key(as_curie(answer.strip()))}
    by_code = (n for n, link in enumerate(links) if _key(link.id) in keys)
    by_name = (n for n, link in enumerate(links) if _key(link.name or "") in keys)
    return next(by_code, next(by_name, _key(answer)))


def _key(text: str) -> str:
    return unicodedata.normalize("NFKC", text).casefold().strip()


def _most_acceptable(outcomes: list[Outcome]) -> list[Outcome]:
    """Return the longest run of top scores that is precise enough. No cut can part equal scores."""
    ranked = sorted(outcomes, reverse=True)
    rows = right = best = 0
    for _, tied in groupby(ranked, itemgetter(0)):
        for _, is_right in tied:
            rows, right = rows + 1, right + is_right
        if right / rows >= TARGET_PRECISION:
            best = rows
    return ranked[:best]


def _acceptance(outcomes: list[bool], total: int) -> Acceptance:
    rows = len(outcomes)
    return Acceptance(rows, rows / total, sum(outcomes) / rows if rows else None)
