"""What a sweep measured, and its tables."""

import statistics
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import msgspec

from bioglean.formats.tables.writers import delimited_writer
from bioglean.formats.writing import open_output


class RunResult(msgspec.Struct, frozen=True):
    """One model's `measures`, each from 0 to 1, and the `scores` in full that they come from."""

    key: str
    seed: int
    fold: str
    seconds: float
    measures: dict[str, float]
    scores: dict[str, Any]


class Spread(NamedTuple):
    """`deviation` is the sample standard deviation, which one run does not have."""

    mean: float
    deviation: float | None
    values: list[float]


class SweepRow(msgspec.Struct, frozen=True):
    """The runs of one variant. `settings` are those that the sweep set, by their dotted names."""

    settings: dict[str, Any]
    runs: list[RunResult]

    @property
    def seconds(self) -> float:
        return statistics.fmean(run.seconds for run in self.runs)

    def spread(self, measure: str) -> Spread | None:
        values = [run.measures[measure] for run in self.runs if measure in run.measures]
        deviation = statistics.stdev(values) if len(values) > 1 else None
        return Spread(statistics.fmean(values), deviation, values) if values else None


class SweepResults(msgspec.Struct, frozen=True):
    rows: list[SweepRow]

    @property
    def measures(self) -> list[str]:
        return [*dict.fromkeys(x for row in self.rows for run in row.runs for x in run.measures)]

    @property
    def settings(self) -> list[str]:
        return [*dict.fromkeys(name for row in self.rows for name in row.settings)]

    def best(self, measure: str | None = None) -> SweepRow:
        """Return the row with the highest mean, by default of the first measure."""
        name = measure or self.measures[0]
        return max(self.rows, key=lambda row: own.mean if (own := row.spread(name)) else -1)

    def label(self, row: SweepRow) -> str:
        """Name a row, leaving out the table if all the settings are in one."""
        tables = {name.rpartition(".")[0] for name in self.settings if "." in name}
        shared = f"{min(tables)}." if len(tables) == 1 else ""
        return described({name.removeprefix(shared): x for name, x in row.settings.items()})


def described(settings: dict[str, Any]) -> str:
    return ", ".join(f"{name} = {_cell(value)}" for name, value in settings.items()) or "baseline"


def write_means(results: SweepResults, path: Path) -> None:
    def cells(row: SweepRow) -> list[object]:
        spreads = (row.spread(name) or (None, None) for name in results.measures)
        ratios = (_ratio(each) for spread in spreads for each in spread[:2])
        return [len(row.runs), *ratios, f"{row.seconds:.1f}"]

    measures = (f"{name} {part}" for name in results.measures for part in ("mean", "sd"))
    lines = ((row, cells(row)) for row in results.rows)
    _write(results.settings, ["runs", *measures, "seconds"], lines, path)


def write_runs(results: SweepResults, path: Path) -> None:
    measures = results.measures

    def cells(run: RunResult) -> list[object]:
        ratios = (_ratio(run.measures.get(name)) for name in measures)
        return [run.seed, run.fold, *ratios, f"{run.seconds:.1f}", run.key]

    lines = ((row, cells(run)) for row in results.rows for run in row.runs)
    _write(results.settings, ["seed", "fold", *measures, "seconds", "key"], lines, path)


def _write(
    settings: Sequence[str],
    headings: Sequence[str],
    lines: Iterable[tuple[SweepRow, list[object]]],
    path: Path,
) -> None:
    with open_output(path) as file, delimited_writer(file, "\t") as writer:
        writer.writerow([*settings, *headings])
        for row, cells in lines:
            writer.writerow([*(_cell(row.settings.get(name, "")) for name in settings), *cells])


def _cell(value: object) -> str:
    return value if isinstance(value, str) else msgspec.json.encode(value).decode()


def _ratio(value: float | None) -> str:
    return "" if value is None else f"{value:.4f}"
