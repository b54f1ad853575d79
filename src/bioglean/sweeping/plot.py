"""A sweep's results as a plot."""

from pathlib import Path
from textwrap import fill

import numpy as np

from bioglean.formats.writing import open_output
from bioglean.sweeping.results import SweepResults

_LABEL_CHARACTERS = 60


def plot_results(results: SweepResults, path: Path) -> None:
    """Draw a line for each variant and a panel for each measure, which suits any kind of value."""
    from matplotlib.figure import Figure

    rows, measures = results.rows, results.measures
    labels = [fill(results.label(row), _LABEL_CHARACTERS) for row in rows]
    lines = [label.splitlines() for label in labels]
    width = 0.6 + 0.08 * max(len(line) for own in lines for line in own) + 3.2 * len(measures)
    height = 1.2 + len(rows) * (0.12 + 0.2 * max(map(len, lines)))
    figure = Figure(figsize=(max(width, 6.5), height), layout="constrained")
    panels = figure.subplots(1, len(measures), sharey=True, squeeze=False)[0]
    for axes, measure in zip(panels, measures, strict=True):
        best = results.best(measure)
        for place, row in enumerate(rows):
            if place and row.settings.keys() != rows[place - 1].settings.keys():
                axes.axhline(place - 0.5, color="0.85", linewidth=0.8)
            if not (spread := row.spread(measure)):
                continue
            values, mean = 100 * np.array(spread.values), 100 * spread.mean
            axes.plot(values, np.full_like(values, place), "|", color="0.55", markersize=9)
            colour = "tab:orange" if row is best else "tab:blue"
            axes.errorbar(mean, place, xerr=100 * (spread.deviation or 0), fmt="o", color=colour)
            if not row.settings:
                axes.axvline(mean, color="0.55", linestyle="--", linewidth=0.8, zorder=0)
        axes.set_title(measure, fontsize="medium")
        axes.spines[["top", "right", "left"]].set_visible(False)
        axes.tick_params(left=False)
        axes.grid(axis="x", alpha=0.3)
    panels[0].set_yticks(range(len(rows)), labels, parse_math=False)
    panels[0].set_ylim(len(rows) - 0.5, -0.5)
    key = "Mean and standard deviation, in percent. Each tick is a run. The best mean is orange."
    figure.supxlabel(key, fontsize="small", color="0.3")
    with open_output(path) as file:
        figure.savefig(file, format="png", dpi=120)
