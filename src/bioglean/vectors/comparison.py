"""How the words' neighbours differ between two sets, such as before and after a mapping."""

from itertools import pairwise
from pathlib import Path

import msgspec
import numpy as np

from bioglean.arrays import Bools, Floats, Ints
from bioglean.errors import InputError, UsageError
from bioglean.formats.reading import PathName
from bioglean.runtime.atomic import publishing
from bioglean.vectors.search import nearest
from bioglean.vectors.table import Vectors

_BAND_EDGES = (1000, 3000, 10_000, 30_000, 100_000)
_PLOT_FORMATS = ("png", "svg", "pdf")


class Band(msgspec.Struct):
    """Counts for the words from one rank to another. The last three need a target set.

    `changed` words have another nearest neighbour afterwards, and `changed_to_target` of those now
    have the target's. `overlap` is the mean share of the top neighbours that stay.
    """

    ranks: str
    words: int
    changed: int
    overlap: float
    changed_to_target: int | None = None
    agreed_before: int | None = None
    agreed_after: int | None = None


def compare_neighbours(
    before: Vectors,
    after: Vectors,
    target: Vectors | None = None,
    *,
    top: int = 10,
    limit: int = 30_000,
) -> list[Band]:
    """Compare on the first `limit` words that all the sets have, as queries and as neighbours.

    Words are ranked by the target's order, or else by that of `before`. The last band is all words.
    """
    sets = [before, after] if target is None else [before, after, target]
    ranked = (before if target is None else target).words
    words = [word for word in ranked if all(word in each.index for each in sets)][:limit]
    if len(words) < 2:
        raise InputError("The sets have fewer than two words in common, so nothing to compare.")
    old, new, *goal = (_neighbour_rows(each.lookup(words), top) for each in sets)
    changed: Bools = old[:, 0] != new[:, 0]
    repeats = np.diff(np.sort(np.hstack([old, new]), axis=1), axis=1) == 0
    overlap = repeats.sum(axis=1) / old.shape[1]

    def band(name: str, own: slice) -> Band:
        counts = Band(name, len(words[own]), int(changed[own].sum()), float(overlap[own].mean()))
        if goal:
            agreed, agrees = (each[own, 0] == goal[0][own, 0] for each in (old, new))
            counts.changed_to_target = int((changed[own] & agrees).sum())
            counts.agreed_before, counts.agreed_after = int(agreed.sum()), int(agrees.sum())
        return counts

    edges = [0, *(edge for edge in _BAND_EDGES if edge < len(words)), len(words)]
    bands = [band(f"{start + 1:,}–{end:,}", slice(start, end)) for start, end in pairwise(edges)]
    return [*bands[: len(bands) * (len(bands) > 1)], band("all", slice(None))]


def plot_format(path: PathName) -> str:
    format = Path(path).suffix[1:].lower()
    if format not in _PLOT_FORMATS:
        raise UsageError(f"{path}: a plot's name must end in .{', .'.join(_PLOT_FORMATS)}.")
    return format


def plot_comparison(bands: list[Band], path: PathName) -> None:
    from matplotlib.figure import Figure

    format = plot_format(path)
    series: dict[str, list[int | None]] = {
        "Nearest neighbour changed": [each.changed for each in bands],
        "Changed, to the target's": [each.changed_to_target for each in bands],
        "Agreed with the target before": [each.agreed_before for each in bands],
        "Agrees with the target after": [each.agreed_after for each in bands],
    }
    shown = {name: counts for name, counts in series.items() if None not in counts}
    figure = Figure(figsize=(8, 4.5), layout="constrained")
    axes = figure.subplots()
    width = 0.8 / len(shown)
    for number, (name, counts) in enumerate(shown.items()):
        shares = 100 * np.array(counts) / [each.words for each in bands]
        places = np.arange(len(bands)) + (number - (len(shown) - 1) / 2) * width
        axes.bar_label(axes.bar(places, shares, width, label=name), fmt="%.0f", fontsize=8)
    axes.set_xticks(range(len(bands)), [each.ranks for each in bands])
    axes.set(xlabel="Rank of the word", ylabel="Share of words (%)")
    axes.spines[["top", "right"]].set_visible(False)
    figure.legend(loc="outside upper center", ncols=2, frameon=False)
    with publishing(Path(path)) as unfinished:
        figure.savefig(unfinished, format=format, dpi=150)


def _neighbour_rows(matrix: Floats, top: int) -> Ints:
    return nearest(matrix, matrix, top=top, own_rows=np.arange(len(matrix)))[0]
