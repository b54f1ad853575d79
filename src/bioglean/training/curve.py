"""The learning curve, and its plot."""

from collections.abc import Mapping, Sequence
from pathlib import Path

import msgspec


class Point(msgspec.Struct, frozen=True):
    """An epoch's mean training loss, and the held-out score after it."""

    epoch: int
    loss: float
    score: float


Curve = list[Point]


def plot_curves(curves: Mapping[str, Sequence[Point]], path: Path) -> None:
    """Draw a column for each stage, with its score above its loss."""
    from matplotlib.figure import Figure
    from matplotlib.ticker import MaxNLocator

    figure = Figure(figsize=(1 + 4.5 * len(curves), 5), layout="constrained")
    columns = figure.subplots(2, len(curves), sharex="col", squeeze=False, height_ratios=(3, 2)).T
    for (name, curve), (above, below) in zip(curves.items(), columns, strict=True):
        epochs = [each.epoch for each in curve]
        above.plot(epochs, [100 * each.score for each in curve], ".-")
        above.set(title=f"{name}: {100 * curve[-1].score:.1f} at the end", ylabel="Held-out F1")
        below.plot(epochs, [each.loss for each in curve], ".-", color="tab:gray")
        below.set(xlabel="Epoch", ylabel="Training loss", ylim=(0, None))
        below.xaxis.set_major_locator(MaxNLocator(integer=True))
        for axes in (above, below):
            axes.spines[["top", "right"]].set_visible(False)
            axes.grid(axis="y", alpha=0.3)
    figure.savefig(path, dpi=120)
