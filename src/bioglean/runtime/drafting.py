"""Writing a model folder, which takes its name only once it is whole."""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from os import PathLike
from pathlib import Path

from bioglean.runtime.atomic import check_replaceable, publishing
from bioglean.runtime.manifest import (
    MANIFEST_FILE,
    STAGE_NAMES,
    Manifest,
    ModelFolder,
    StageName,
    write_json,
)


def check_model_path(path: str | PathLike[str]) -> None:
    check_replaceable(Path(path), own={MANIFEST_FILE, *STAGE_NAMES}, kind="a model")


@contextmanager
def drafting(path: str | PathLike[str], description: str) -> Iterator[ModelFolder]:
    """Yield an empty model to add stages to. Its manifest is written at the end."""
    with publishing(Path(path)) as folder:
        folder.mkdir()
        draft = ModelFolder(folder, Manifest(description=description))
        yield draft
        write_json(draft.manifest, folder / MANIFEST_FILE)


def inherit(draft: ModelFolder, base: ModelFolder, stage: StageName) -> None:
    """Copy a stage, if the base model has it."""
    if stage in base.manifest.stages:
        copy_folder(base.path / stage, draft.path / stage)
        draft.manifest.stages[stage] = base.manifest.stages[stage]


def copy_folder(source: Path, target: Path) -> None:
    # An installed model's files may be read-only, and their copies should not be.
    shutil.copytree(source, target, copy_function=shutil.copyfile)
