"""The one training loop."""

import copy
import logging
import math
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from functools import partial
from typing import Protocol, TypeVar

import numpy as np
import torch
from torch import Tensor, nn

from bioglean.runtime.progress import progress
from bioglean.training.config import Schedule

log = logging.getLogger("bioglean")

_WARM_UP = 0.1
_REPORTS = 40
_OPTIMISERS: dict[str, Callable[..., torch.optim.Optimizer]] = {
    "adamw": partial(torch.optim.AdamW, fused=True),
    "sgd": torch.optim.SGD,
    "adadelta": torch.optim.Adadelta,
}

Net = TypeVar("Net", bound=nn.Module, contravariant=True)


class Task(Protocol[Net]):
    """What a network is trained on."""

    name: str

    def losses(self, network: Net, random: np.random.Generator) -> Iterable[Tensor]:
        """Yield the loss of each batch of one epoch; the network is updated in between."""

    def batch_count(self) -> int:
        """Say about how many batches an epoch has."""

    def score(self, network: Net) -> float | Tensor:
        """Score on held-out data, higher being better.

        Networks that are stacked on the first axis of their weights get a score each.
        """


@contextmanager
def reproducible(seed: int) -> Iterator[None]:
    """Seed torch, and use one thread: these networks are too small to gain much from more."""
    threads = torch.get_num_threads()
    torch.set_num_threads(1)
    try:
        with torch.random.fork_rng(devices=[]):
            torch.manual_seed(seed)
            yield
    finally:
        torch.set_num_threads(threads)


def fit(network: Net, task: Task[Net], schedule: Schedule, *, seed: int) -> None:
    """Train, and leave in `network` a running average of its latest weights.

    With `patience`, stop when the score does not improve, and go back to the best weights.
    """
    random = np.random.default_rng(seed)
    epochs = max(schedule.epochs, math.ceil(schedule.min_updates / task.batch_count()))
    steps = epochs * task.batch_count()
    optimiser = _OPTIMISERS[schedule.optimiser](
        network.parameters(), schedule.learning_rate, weight_decay=schedule.weight_decay
    )
    rates = torch.optim.lr_scheduler.LambdaLR(
        optimiser, lambda step: _rate((step + 1) / steps) if schedule.anneal else 1
    )
    average = copy.deepcopy(network).eval()
    pull = 1 / max(schedule.averaged_share * steps, 1)
    best = _Best(average)
    network.train()
    with progress(f"Training {task.name}", steps) as advance:
        for epoch in range(1, epochs + 1):
            history = []
            for loss in task.losses(network, random):
                optimiser.zero_grad()
                loss.backward()
                nn.utils.clip_grad_norm_(network.parameters(), schedule.max_gradient_norm)
                optimiser.step()
                rates.step()
                _pull(average, network, max(pull, 1 / rates.last_epoch))
                history.append(loss.item())
                advance(1)
            if schedule.patience or (epochs - epoch) % math.ceil(epochs / _REPORTS) == 0:
                with torch.no_grad():
                    scores = torch.as_tensor(task.score(average))
                message = "%s: epoch %d of %d, loss %.4f, held-out score %.4f"
                log.info(message, task.name, epoch, epochs, np.mean(history), scores.mean())
                if schedule.patience and best.update(average, scores) >= schedule.patience:
                    break
    network.load_state_dict((best.network if schedule.patience else average).state_dict())
    network.eval()


class _Best:
    """The best weights so far, for each of a stack of networks or for a single one."""

    def __init__(self, network: nn.Module) -> None:
        self.network = copy.deepcopy(network)
        self._scores = torch.tensor(-torch.inf)
        self._idle_epochs = 0

    @torch.no_grad()
    def update(self, network: nn.Module, scores: Tensor) -> int:
        """Return for how many epochs none has improved."""
        improved = scores > self._scores
        self._scores = torch.maximum(scores, self._scores)
        for kept, weight in zip(self.network.parameters(), network.parameters(), strict=True):
            kept[improved] = weight[improved]
        self._idle_epochs = 0 if improved.any() else self._idle_epochs + 1
        return self._idle_epochs


@torch.no_grad()
def _pull(average: nn.Module, network: nn.Module, share: float) -> None:
    for mean, weight in zip(average.parameters(), network.parameters(), strict=True):
        mean.lerp_(weight, share)


def _rate(done: float) -> float:
    """Rise and then fall in straight lines."""
    return max(min(done / _WARM_UP, (1 - done) / (1 - _WARM_UP)), 0.02)
