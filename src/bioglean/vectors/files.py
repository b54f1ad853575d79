"""Reading and writing sets of vectors, in any of their formats."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import BinaryIO

import msgspec

from bioglean.errors import InputError, UsageError
from bioglean.formats.reading import PathName
from bioglean.formats.source import ReadOptions, ending_of, open_source
from bioglean.formats.writing import open_output
from bioglean.runtime.atomic import check_replaceable, publishing
from bioglean.runtime.manifest import DEFAULT_MODEL, MANIFEST_FILE, ModelFolder
from bioglean.runtime.tally import Tally
from bioglean.vectors import word2vec
from bioglean.vectors.spacy_models import find_vocabulary, read_spacy
from bioglean.vectors.table import MATRIX_FILE, WORDS_FILE, Vectors

_WRITERS: dict[str, Callable[[Vectors, BinaryIO], None]] = {
    "word2vec": partial(word2vec.write_text, header=True),
    "glove": partial(word2vec.write_text, header=False),
    "binary": word2vec.write_binary,
}
FORMATS = ("folder", *_WRITERS)
_ENDINGS = {
    **dict.fromkeys([".txt", ".vec", ".w2v"], "word2vec"),
    ".glove": "glove",
    ".bin": "binary",
}


def read_vectors(name: PathName, *, encoding: str | None = None) -> Vectors:
    """Read a file or folder of vectors, or those of a bioglean model or a spaCy model."""
    path = Path(name)
    if name == DEFAULT_MODEL or (path / MANIFEST_FILE).is_file():
        path = ModelFolder.open(name).path / "entities" / "vectors"
    if (path / WORDS_FILE).is_file():
        try:
            return Vectors.open(path)
        except (OSError, ValueError, EOFError, msgspec.DecodeError) as error:
            raise InputError(f"{path}: these vectors are damaged: {error}.") from None
    if vocabulary := find_vocabulary(str(path)):
        return read_spacy(vocabulary)
    if path.is_dir() or not path.exists():
        raise InputError(f"{path}: is not a file or folder of vectors, nor a spaCy model.")
    with open_source(path, ReadOptions(encoding)) as source:
        vectors = word2vec.read_word2vec(source)
    is_first = [vectors.index[word] == row for row, word in enumerate(vectors.words)]
    return _keep(vectors, is_first, "repeated words, whose first vector is kept", path)


def write_vectors(vectors: Vectors, path: PathName, *, format: str | None = None) -> None:
    """Write in the format that the ending names or, with no such ending, as a folder."""
    format = output_format(path, format)
    if format == "folder":
        with publishing(Path(path)) as folder:
            vectors.save(folder)
        return
    can_hold = [bool(word) and {" ", "\t", "\n", "\r"}.isdisjoint(word) for word in vectors.words]
    vectors = _keep(vectors, can_hold, "the format cannot hold words with spaces", path)
    with open_output(Path(path)) as file:
        _WRITERS[format](vectors, file)


def output_format(path: PathName, named: str | None = None) -> str:
    """Settle the format, and fail before any long work if `write_vectors` would."""
    path = Path(path)
    format = named or _ENDINGS.get(
        ending_of(path), "word2vec" if path.suffix == ".gz" else "folder"
    )
    if format not in FORMATS:
        raise UsageError(f"Cannot write vectors as {format!r}; choose from {', '.join(FORMATS)}.")
    if format == "folder":
        check_replaceable(path, own={WORDS_FILE, MATRIX_FILE}, kind="a set of vectors")
    elif path.is_dir():
        raise UsageError(f"{path}: is a folder, and {format} is written to a file.")
    return format


def _keep(vectors: Vectors, is_kept: list[bool], reason: str, path: PathName) -> Vectors:
    if all(is_kept):
        return vectors
    dropped = Tally()
    dropped.add(reason, repr(vectors.words[is_kept.index(False)]), is_kept.count(False))
    dropped.report(str(path))
    return vectors.subset([row for row, kept in enumerate(is_kept) if kept])
