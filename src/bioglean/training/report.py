"""What a model folder says of its own training: the scores and the learning curve."""

from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path

from bioglean.formats.tables.writers import delimited_writer
from bioglean.runtime.drafting import CURVE_PLOT, CURVE_TABLE, SCORES_TABLE
from bioglean.runtime.manifest import StageName
from bioglean.training.checkpoint import Finished
from bioglean.training.curve import plot_curves


def write_report(stages: Mapping[StageName, Finished], folder: Path) -> None:
    scores = [
        (name, kind, x.precision, x.recall, x.f1, x.gold, x.predicted, x.correct)
        for name, stage in stages.items()
        for kind, x in stage.counts.items()
    ]
    headings = ("stage", "type", "precision", "recall", "f1", "gold", "predicted", "correct")
    _write_table(headings, scores, folder / SCORES_TABLE)
    if curves := {str(name): stage.curve for name, stage in stages.items() if stage.curve}:
        points = ((name, x.epoch, x.loss, x.score) for name in curves for x in curves[name])
        _write_table(("stage", "epoch", "loss", "f1"), points, folder / CURVE_TABLE)
        plot_curves(curves, folder / CURVE_PLOT)


def _write_table(headings: Sequence[str], rows: Iterable[Sequence[object]], path: Path) -> None:
    with path.open("wb") as file, delimited_writer(file, "\t") as writer:
        writer.writerow(headings)
        writer.writerows([f"{x:.4f}" if isinstance(x, float) else x for x in row] for row in rows)
