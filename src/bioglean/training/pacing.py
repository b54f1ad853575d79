"""The learning rate over a run, and when the run ends."""

import math
from collections.abc import Sequence

import msgspec

from bioglean.training.config import Schedule
from bioglean.training.curve import Point

_WARM_UP = 0.1
_LEAST_RATE = 0.02
_REPORTS = 40

# As shares of the planned epochs: the least that are run, the stretch that must bring a gain, and
# the cool-down.
_LEAST_RUN, _STRETCH, _COOL_DOWN = 0.4, 0.25, 0.1
_LEAST_STRETCH = 3
_GAIN = 0.001


class Pace(msgspec.Struct):
    """A run of `planned` epochs. If it stalls, it cools down after the epoch `stalled_at`.

    Much of an annealed run's gain comes as the rate falls, so it is never simply broken off.
    """

    schedule: Schedule
    batches: int
    stalled_at: int | None = None

    @property
    def planned(self) -> int:
        return max(self.schedule.epochs, math.ceil(self.schedule.min_updates / self.batches))

    @property
    def epochs(self) -> int:
        return self.planned if self.stalled_at is None else self.stalled_at + self._cool_down

    def rate(self, step: int) -> float:
        """Return the share of the highest rate for a step, counted from 1."""
        if self.stalled_at is None:
            return self._planned_rate(step)
        start = self.stalled_at * self.batches
        left = 1 - (step - start) / (self._cool_down * self.batches)
        return max(self._planned_rate(start) * left, _LEAST_RATE)

    def pull(self, step: int) -> float:
        """Return how far the running average moves towards the weights after a step."""
        return 1 / min(max(self.schedule.averaged_share * (self.epochs * self.batches), 1), step)

    def is_scored(self, epoch: int) -> bool:
        return (self.epochs - epoch) % math.ceil(self.planned / _REPORTS) == 0

    def has_stalled(self, curve: Sequence[Point]) -> bool:
        """Say whether it is time to cool down. Stretches are compared, so one dip means nothing."""
        epoch = curve[-1].epoch
        is_possible = _LEAST_RUN * self.planned <= epoch < self.planned - self._cool_down
        if not (self.schedule.early_stopping and is_possible and self.stalled_at is None):
            return False
        since = epoch - max(_STRETCH * self.planned, _LEAST_STRETCH)
        before = max((each.score for each in curve if each.epoch <= since), default=0)
        lately = max(each.score for each in curve if each.epoch > since)
        # A network that scores nothing has not stopped learning, but has yet to start.
        return before > 0 and lately < before + _GAIN

    @property
    def _cool_down(self) -> int:
        return math.ceil(_COOL_DOWN * self.planned)

    def _planned_rate(self, step: int) -> float:
        """Rise and then fall in straight lines."""
        if not self.schedule.anneal:
            return 1
        done = step / (self.planned * self.batches)
        return max(min(done / _WARM_UP, (1 - done) / (1 - _WARM_UP)), _LEAST_RATE)
