"""`MODEL.checkpoint`, the folder from which an interrupted run carries on."""

import hashlib
import logging
import shutil
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path

import msgspec
from filelock import FileLock, Timeout

from bioglean.errors import OutputError
from bioglean.runtime.atomic import check_replaceable, partial_path, publishing, writing_to
from bioglean.runtime.manifest import STAGE_NAMES, StageName, StageRecord, hash_files, write_json
from bioglean.scoring.counts import Counts
from bioglean.training.curve import Curve

log = logging.getLogger("bioglean")

_PROGRESS, _LOCK = "progress.json", "progress.lock"


class Finished(msgspec.Struct):
    """A trained stage, with its counts on the held-out documents."""

    record: StageRecord
    counts: dict[str, Counts]
    curve: Curve


class _Progress(msgspec.Struct):
    """`inputs` has a hash of each thing that decides the model."""

    inputs: dict[str, str] = {}
    finished: dict[StageName, Finished] = {}


class Checkpoint:
    """Has a folder for each stage that is done, and the loop's state for the one that is not."""

    def __init__(self, folder: Path, inputs: Mapping[str, object]) -> None:
        self.folder = folder
        hashes = {name: _hash(value) for name, value in inputs.items()}
        self._progress = self._read()
        if self._progress.inputs != hashes:
            if earlier := self._progress.inputs:
                changed = ", ".join(name for name in hashes if hashes[name] != earlier.get(name))
                log.warning("Starting afresh. Changed since the interrupted run: %s.", changed)
            for stage in STAGE_NAMES:
                self.loop_state(stage).unlink(missing_ok=True)
            self._progress = _Progress(hashes)
            self._write()

    def finished(self, stage: StageName) -> Finished | None:
        """Return a stage if it is whole, and otherwise clear away what there is of it."""
        done = self._progress.finished.get(stage)
        if done and hash_files(self.folder / stage) == done.record.files:
            log.info("%s: already trained, in the interrupted run", stage)
            return done
        shutil.rmtree(self.folder / stage, ignore_errors=True)
        return None

    def finish(self, stage: StageName, done: Finished) -> Finished:
        self._progress.finished[stage] = done
        self._write()
        self.loop_state(stage).unlink(missing_ok=True)
        return done

    def loop_state(self, stage: StageName) -> Path:
        return self.folder / f"{stage}.pt"

    def _read(self) -> _Progress:
        try:
            return msgspec.json.decode((self.folder / _PROGRESS).read_bytes(), type=_Progress)
        except FileNotFoundError:
            return _Progress()
        except msgspec.DecodeError:
            log.warning("Starting afresh, since %s is damaged.", self.folder / _PROGRESS)
            return _Progress()

    def _write(self) -> None:
        with publishing(self.folder / _PROGRESS) as path:
            write_json(self._progress, path)


@contextmanager
def checkpointing(output: Path, inputs: Mapping[str, object]) -> Iterator[Checkpoint]:
    """Yield the checkpoint of the run that makes `output`, and remove it once that is done."""
    folder = partial_path(output).with_suffix(".checkpoint")
    files = [_PROGRESS, *(f"{stage}.pt" for stage in STAGE_NAMES)]
    own = {_LOCK, *STAGE_NAMES, *files, *(f"{file}.partial" for file in files)}
    check_replaceable(folder, own=own, kind="a checkpoint")
    is_done = False
    with writing_to(output):
        folder.mkdir(parents=True, exist_ok=True)
        try:
            lock = FileLock(folder / _LOCK).acquire(timeout=0)
        except Timeout:
            raise OutputError(f"{output}: another run is training it now.") from None
        try:
            with lock:
                yield Checkpoint(folder, inputs)
            is_done = True
        finally:
            if is_done or not _holds_work(folder):
                shutil.rmtree(folder)
            else:
                log.warning("Stopped. The same command carries on from %s.", folder.name)


def _holds_work(folder: Path) -> bool:
    return any(path.stem in STAGE_NAMES for path in folder.iterdir())


def _hash(value: object) -> str:
    return hashlib.sha256(msgspec.json.encode(value)).hexdigest()
