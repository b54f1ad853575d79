"""Mapping one set of vectors onto another, after Newman-Griffis and Zirikly (2018)."""

import math
from collections.abc import Iterator
from itertools import pairwise

import numpy as np
import torch
from torch import Tensor, nn

from bioglean.arrays import Floats
from bioglean.training.config import MappingConfig
from bioglean.training.layers import Dropout
from bioglean.training.loop import Trainer, reproducible
from bioglean.vectors.alignment import (
    MappingReport,
    Pivots,
    align,
    judge,
    least_squares,
    procrustes,
)
from bioglean.vectors.table import Vectors

_ACTIVATIONS = {"relu": torch.relu, "tanh": torch.tanh}


def map_onto(
    source: Vectors, target: Vectors, config: MappingConfig, *, fill: bool, seed: int
) -> tuple[Vectors, MappingReport]:
    sources, targets, training, held_out, shared = align(
        source, target, choice=config.pivots, count=config.count, folds=config.folds, seed=seed
    )
    all_targets = targets.normalised(slice(None))
    with reproducible(seed):
        network = _Folds(config, source.width, target.width)
        task = _Mapping(training, np.delete(all_targets, held_out.rows, axis=0), config)
        Trainer(seed).fit(network, task, config)
    maps = (network.average, least_squares(training), procrustes(training))
    ours, linear, orthogonal = (judge(each, held_out, all_targets) for each in maps)
    report = MappingReport(shared, len(training.rows), len(held_out.rows), ours, linear, orthogonal)

    mapped = np.empty((len(source), target.width), np.float32)
    for rows, block in sources.blocks():
        mapped[rows] = targets.restored(network.average(block))
    if not fill:
        return Vectors(source.words, mapped), report
    lacking = np.flatnonzero(target.rows(source.words) < 0)
    words = target.words + [source.words[row] for row in lacking]
    return Vectors(words, np.concatenate([target.matrix, mapped[lacking]])), report


class _StackedLinear(nn.Module):
    """One linear layer for each fold, all applied in one batched product."""

    def __init__(self, folds: int, inputs: int, outputs: int) -> None:
        super().__init__()
        self.weights = nn.Parameter(torch.randn(folds, inputs, outputs) / math.sqrt(3 * inputs))
        self.biases = nn.Parameter(torch.zeros(folds, 1, outputs))

    def forward(self, values: Tensor) -> Tensor:
        return torch.baddbmm(self.biases, values, self.weights)


class _Folds(nn.Module):
    """A feed-forward network for each fold. Values are (folds, words, width)."""

    def __init__(self, config: MappingConfig, inputs: int, outputs: int) -> None:
        super().__init__()
        self._folds = config.folds
        self._scales = math.sqrt(inputs), 1 / math.sqrt(outputs)
        widths = [inputs, *[config.width or outputs] * config.layers]
        self.hidden = nn.ModuleList(
            _StackedLinear(config.folds, *pair) for pair in pairwise(widths)
        )
        self.output = _StackedLinear(config.folds, widths[-1], outputs)
        self.direct = _StackedLinear(config.folds, inputs, outputs) if config.linear_path else None
        self.activation = _ACTIVATIONS[config.activation]
        self.dropout, self.input_dropout = Dropout(config.dropout), Dropout(config.input_dropout)

    def forward(self, sources: Tensor) -> Tensor:
        # Vectors of unit length have tiny numbers; inside, they are scaled to unit variance.
        sources = values = self.input_dropout(sources * self._scales[0])
        for layer in self.hidden:
            values = self.dropout(self.activation(layer(values)))
        mapped: Tensor = self.output(values) + (self.direct(sources) if self.direct else 0)
        return mapped * self._scales[1]

    def average(self, sources: Floats) -> Floats:
        with torch.no_grad():
            mapped: Floats = (
                self(torch.from_numpy(sources).expand(self._folds, -1, -1)).mean(0).numpy()
            )
        return mapped


class _Mapping:
    """Network `k` trains on all the folds but fold `k`, which tells it when to stop."""

    name = "mapping"

    def __init__(self, pivots: Pivots, rivals: Floats, config: MappingConfig) -> None:
        self._config = config
        self._sources, self._targets = (
            torch.from_numpy(pivots.sources),
            torch.from_numpy(pivots.targets),
        )
        self._rivals = torch.from_numpy(rivals)
        size = len(pivots.rows) // config.folds
        self._own = np.arange(size * config.folds).reshape(config.folds, size)
        self._others = np.stack(
            [np.delete(np.arange(len(pivots.rows)), fold) for fold in self._own]
        )
        self._fixed_rivals = self._draw_rivals(np.random.default_rng(0))

    def batch_count(self) -> int:
        return math.ceil(len(self._others[0]) / self._config.batch_pivots)

    def losses(self, network: _Folds, random: np.random.Generator) -> Iterator[Tensor]:
        shuffled = random.permuted(self._others, axis=1)
        for pivots in np.array_split(shuffled, self.batch_count(), axis=1):
            yield self._losses(network, torch.from_numpy(pivots), self._draw_rivals(random)).mean()

    def score(self, network: _Folds) -> Tensor:
        return -self._losses(network, torch.from_numpy(self._own), self._fixed_rivals)

    def _draw_rivals(self, random: np.random.Generator) -> Tensor:
        count = min(self._config.rivals, len(self._rivals))
        return self._rivals[random.choice(len(self._rivals), count, replace=False)]

    def _losses(self, network: _Folds, pivots: Tensor, rivals: Tensor) -> Tensor:
        """Return each fold's loss on its (folds, words) pivots."""
        mapped, targets = network(self._sources[pivots]), self._targets[pivots]
        if self._config.loss == "mse":
            errors: Tensor = (mapped - targets).square().sum(dim=2).mean(dim=1)
            return errors
        # A word should be nearer to its own target vector than to those of other words.
        mapped = nn.functional.normalize(mapped, dim=2) / self._config.temperature
        own = (mapped * targets).sum(dim=2)
        others = (mapped @ rivals.T).logsumexp(dim=2)
        return (torch.logaddexp(own, others) - own).mean(dim=1)
