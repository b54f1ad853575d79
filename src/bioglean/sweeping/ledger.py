"""The folder of a sweep, which remembers each run that is done."""

import hashlib
import logging
import shutil
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, NamedTuple

import msgspec

from bioglean.errors import BiogleanError
from bioglean.runtime.atomic import check_replaceable, publishing, writing_to
from bioglean.runtime.manifest import write_json
from bioglean.sweeping.results import RunResult

log = logging.getLogger("bioglean")

Measured = tuple[dict[str, float], dict[str, Any]]
"""The measures for the table, and the scores in full."""


class Run(NamedTuple):
    """`key` changes with anything that decides the result. `perform` trains into a folder."""

    key: str
    name: str
    seed: int
    fold: str
    perform: Callable[[Path], Measured]


def key_of(*parts: object) -> str:
    return hashlib.sha256(msgspec.json.encode(parts, order="sorted")).hexdigest()[:16]


class Ledger:
    """Has `runs/KEY.json` for each finished run and, if they are kept, `models/KEY`."""

    def __init__(self, folder: Path, *, keep_models: bool) -> None:
        self._results, self._models = folder / "runs", folder / "models"
        self._keep_models = keep_models
        if not self._results.is_dir():
            check_replaceable(folder, own=set(), kind="a sweep")

    def complete(self, runs: Sequence[Run]) -> dict[str, RunResult]:
        """Perform, in order, the runs that are not done, and return every result by its key."""
        distinct: dict[str, Run] = {}
        for run in runs:
            distinct.setdefault(run.key, run)
        results = {key: done for key in distinct if (done := self._finished(key))}
        pending = [run for key, run in distinct.items() if key not in results]
        log.info("Runs: %d, of which %d are already done", len(distinct), len(results))
        with writing_to(self._results):
            self._results.mkdir(parents=True, exist_ok=True)
        warned: set[object] = set()
        spent = 0.0
        for number, run in enumerate(pending):
            left = spent / max(number, 1) * (len(pending) - number)
            note = f" (about {_duration(left)} left)" if number else ""
            log.info("Run %d of %d: %s%s", number + 1, len(pending), run.name, note)
            with _only_new_warnings(warned):
                result = results[run.key] = self._perform(run)
            spent += result.seconds
            measures = (f"{name} {100 * value:.1f}" for name, value in result.measures.items())
            log.info("  %s, in %s", ", ".join(measures), _duration(result.seconds))
        with suppress(OSError):  # It is empty unless models are kept or unfinished.
            self._models.rmdir()
        return results

    def _finished(self, key: str) -> RunResult | None:
        if self._keep_models and not (self._models / key).is_dir():
            return None
        path = self._results / f"{key}.json"
        try:
            return msgspec.json.decode(path.read_bytes(), type=RunResult)
        except FileNotFoundError:
            return None
        except (OSError, msgspec.DecodeError):
            log.warning("%s is damaged, so that run is done again.", path)
            return None

    def _perform(self, run: Run) -> RunResult:
        model, started = self._models / run.key, time.monotonic()
        try:
            measured = run.perform(model)
        except BiogleanError as error:
            error.add_note(f"That was in the run with {run.name}. Finished runs are kept.")
            raise
        seconds = round(time.monotonic() - started, 2)
        result = RunResult(run.key, run.seed, run.fold, seconds, *measured)
        with publishing(self._results / f"{run.key}.json") as path:
            write_json(result, path)
        if not self._keep_models:
            shutil.rmtree(model)
        return result


@contextmanager
def _only_new_warnings(earlier: set[object]) -> Iterator[None]:
    """Hush a run, which has much the same to say of the data as the one before it."""
    own = set()

    def is_shown(record: logging.LogRecord) -> bool:
        own.add(record.msg)
        return record.levelno >= logging.WARNING and record.msg not in earlier

    log.addFilter(is_shown)
    try:
        yield
    finally:
        log.removeFilter(is_shown)
        earlier |= own


def _duration(seconds: float) -> str:
    return f"{seconds:.0f} s" if seconds < 100 else f"{seconds / 60:,.0f} min"
