"""Logistic regression, which turns the stages' raw evidence into probabilities."""

from typing import Self

import msgspec
import numpy as np
from numpy.typing import ArrayLike

from bioglean.arrays import Floats

SCORE_DECIMALS = 4


def sigmoid(logits: ArrayLike) -> Floats:
    probabilities: Floats = 0.5 + 0.5 * np.tanh(np.asarray(logits, dtype=np.float64) / 2)
    return probabilities


def logit(probabilities: ArrayLike, *, margin: float = 1e-5) -> Floats:
    clipped = np.clip(np.asarray(probabilities, dtype=np.float64), margin, 1 - margin)
    logits: Floats = np.log(clipped / (1 - clipped))
    return logits


class Logistic(msgspec.Struct, frozen=True):
    weights: tuple[float, ...]
    bias: float = 0.0

    def __call__(self, features: ArrayLike) -> Floats:
        """Return a probability for each row of (rows, features), rounded as scores are."""
        rows = np.asarray(features, dtype=np.float64).reshape(-1, len(self.weights))
        return sigmoid((rows * self.weights).sum(axis=1) + self.bias).round(SCORE_DECIMALS)

    def fitted(self, features: ArrayLike, labels: ArrayLike, *, stiffness: float = 1.0) -> Self:
        """Fit by Newton's method with these weights as the prior, so few rows move them little."""
        rows = np.asarray(features, dtype=np.float64).reshape(-1, len(self.weights))
        rows = np.column_stack([rows, np.ones(len(rows))])
        targets = np.asarray(labels, dtype=np.float64)
        prior = np.array([*self.weights, self.bias], np.float64)
        weights = np.zeros_like(prior)
        for _ in range(30):
            predicted = sigmoid(rows @ weights)
            gradient = rows.T @ (predicted - targets) + stiffness * (weights - prior)
            curvature = (rows.T * (predicted * (1 - predicted))) @ rows
            weights -= np.linalg.solve(curvature + stiffness * np.eye(len(prior)), gradient)
        *slopes, bias = weights.round(6).tolist()
        return type(self)(tuple(slopes), bias)
