"""The one training loop."""

import copy
import logging
from collections.abc import Iterable
from typing import Protocol, TypeVar

import numpy as np
import torch
from torch import Tensor, nn

from bioglean.runtime.progress import progress
from bioglean.training.config import Schedule

log = logging.getLogger("bioglean")

_WARM_UP = 0.1


Net = TypeVar("Net", bound=nn.Module, contravariant=True)


class Task(Protocol[Net]):
    """What a network is trained on."""

    name: str

    def losses(self, network: Net, random: np.random.Generator) -> Iterable[Tensor]:
        """Yield the loss of each batch of one epoch; the network is updated in between."""

    def batch_count(self) -> int:
        """Say about how many batches an epoch has."""

    def score(self, network: Net) -> float:
        """Return the F1 on the held-out documents."""


def fit(network: Net, task: Task[Net], schedule: Schedule, *, seed: int) -> None:
    """Train with AdamW, and leave in `network` a running average of its latest weights."""
    random = np.random.default_rng(seed)
    steps = schedule.epochs * task.batch_count()
    optimiser = torch.optim.AdamW(
        network.parameters(), schedule.learning_rate, weight_decay=schedule.weight_decay, fused=True
    )
    rates = torch.optim.lr_scheduler.LambdaLR(optimiser, lambda step: _rate((step + 1) / steps))
    average = copy.deepcopy(network).eval()
    pull = min(1.0, 1 / (schedule.averaged_share * steps + 1e-9))
    network.train()
    with progress(f"Training {task.name}", steps) as advance:
        for epoch in range(1, schedule.epochs + 1):
            history = []
            for loss in task.losses(network, random):
                optimiser.zero_grad()
                loss.backward()
                nn.utils.clip_grad_norm_(network.parameters(), schedule.max_gradient_norm)
                optimiser.step()
                rates.step()
                with torch.no_grad():
                    for mean, weight in zip(
                        average.parameters(), network.parameters(), strict=True
                    ):
                        mean.lerp_(weight, max(pull, 1 / rates.last_epoch))
                history.append(loss.item())
                advance(1)
            with torch.no_grad():
                score = task.score(average)
            message = "%s: epoch %d of %d, loss %.4f, held-out F1 %.1f"
            log.info(message, task.name, epoch, schedule.epochs, np.mean(history), 100 * score)
    network.load_state_dict(average.state_dict())
    network.eval()


def _rate(done: float) -> float:
    """Rise and then fall in straight lines."""
    return max(min(done / _WARM_UP, (1 - done) / (1 - _WARM_UP)), 0.02)
