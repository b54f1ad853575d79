"""The types of relation that a model knows."""

from collections.abc import Sequence

import msgspec
import numpy as np

from bioglean.arrays import Floats

_THRESHOLDS = (0.25, 0.45)


class Label(msgspec.Struct, frozen=True):
    """A relation type, and the types of mention that can be its (head, tail).

    Those of an undirected one are in alphabetical order. Labels of one `family` exclude each other.
    """

    name: str
    arguments: list[tuple[str, str]]
    directed: bool = True
    family: int = 0

    def takes(self, head: str, tail: str) -> bool:
        return (head, tail) in self.arguments or (
            not self.directed and (tail, head) in self.arguments
        )


def argument_types(labels: Sequence[Label]) -> list[str]:
    return sorted({kind for label in labels for pair in label.arguments for kind in pair})


def families_of(labels: Sequence[Label]) -> list[list[int]]:
    """Return the places of each family's labels."""
    count = 1 + max(label.family for label in labels)
    return [[n for n, each in enumerate(labels) if each.family == x] for x in range(count)]


def best_threshold(scores: Floats, are_right: Floats, gold: float) -> float:
    """Return half the best F1, where true probabilities are best cut. It is steady on few rows."""
    order = (-scores).argsort()
    f1s = 2 * are_right[order].cumsum() / (gold + np.arange(1, len(order) + 1))
    return round(min(max(float(f1s.max(initial=0)) / 2, _THRESHOLDS[0]), _THRESHOLDS[1]), 2)
