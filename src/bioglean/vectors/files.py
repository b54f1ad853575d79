"""Reading and writing sets of vectors."""

from os import PathLike
from pathlib import Path

import msgspec

from bioglean.errors import InputError
from bioglean.runtime.atomic import check_replaceable, publishing
from bioglean.vectors.table import MATRIX_FILE, WORDS_FILE, Vectors


def read_vectors(path: str | PathLike[str]) -> Vectors:
    try:
        return Vectors.open(Path(path))
    except (OSError, ValueError, msgspec.DecodeError) as error:
        raise InputError(f"{path}: is not a folder of vectors: {error}.") from None


def check_vectors_path(path: str | PathLike[str]) -> None:
    """Fail before any long work if `write_vectors` would."""
    check_replaceable(Path(path), own={WORDS_FILE, MATRIX_FILE}, kind="a set of vectors")


def write_vectors(vectors: Vectors, path: str | PathLike[str]) -> None:
    check_vectors_path(path)
    with publishing(Path(path)) as partial:
        vectors.save(partial)
