"""Precision, recall and F1, pooled over documents."""

from collections.abc import Collection, Hashable, Set
from statistics import fmean

import msgspec

RATIOS = ("precision", "recall", "f1")


class Counts(msgspec.Struct):
    gold: int = 0
    predicted: int = 0
    correct: int = 0

    def add(self, gold: Set[Hashable], predicted: Set[Hashable]) -> None:
        self.gold += len(gold)
        self.predicted += len(predicted)
        self.correct += len(gold & predicted)

    @property
    def precision(self) -> float:
        return self.correct / self.predicted if self.predicted else 0.0

    @property
    def recall(self) -> float:
        return self.correct / self.gold if self.gold else 0.0

    @property
    def f1(self) -> float:
        return 2 * self.correct / (self.gold + self.predicted) if self.correct else 0.0


class Macro(msgspec.Struct, frozen=True):
    """Each ratio's mean over the types. As in SemEval's scorer, `f1` is the mean of their F1s."""

    precision: float
    recall: float
    f1: float


def macro(types: Collection[Counts]) -> Macro:
    return Macro(*(fmean(getattr(each, name) for each in types) for name in RATIOS))
