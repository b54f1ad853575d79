import pytest

from bioglean.training.config import Schedule, read_config
from bioglean.training.curve import Point
from bioglean.training.pacing import Pace


def run(score_of, **settings):
    pace, curve = Pace(Schedule(**{"early_stopping": True, **settings}), batches=10), []
    while len(curve) < pace.epochs:
        curve.append(Point(epoch := len(curve) + 1, 0, score_of(epoch)))
        if pace.has_stalled(curve):
            pace.stalled_at = epoch
    return pace


def test_a_run_that_stalls_cools_down_before_it_ends():
    pace = run(lambda epoch: min(epoch / 10, 0.8))
    assert (pace.stalled_at, pace.epochs) == (16, 19)
    assert [pace.rate(step) for step in (160, 175, 190)] == pytest.approx([0.52, 0.26, 0.02], 0.01)


@pytest.mark.parametrize(
    "score_of",
    [lambda epoch: epoch / 100 - 0.1 * (13 < epoch < 19), lambda epoch: 0],
    ids=["a dip", "a late start"],
)
def test_noise_does_not_stop_a_run(score_of):
    assert run(score_of).epochs == 30


def test_a_number_of_epochs_is_kept_to_unless_stopping_is_asked_for(file):
    def stops(settings):
        return read_config(file("a.toml", "[entities]\n" + settings)).entities.early_stopping

    assert stops("units = 8")
    assert not stops("epochs = 9")
    assert not stops("early_stopping = false")
    assert stops("epochs = 9\nearly_stopping = true")
    assert run(lambda epoch: 0.5, early_stopping=False).epochs == 30
