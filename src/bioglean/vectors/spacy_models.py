"""The vectors of a spaCy model."""

from collections import defaultdict
from importlib.util import find_spec
from pathlib import Path

import msgspec

from bioglean.errors import InputError
from bioglean.runtime.extras import require
from bioglean.runtime.storage import open_array
from bioglean.vectors.table import Vectors


def find_vocabulary(model: str) -> Path | None:
    """Find the vocabulary in a model's folder, or in the package of that name, running neither."""
    folder = Path(model)
    if not folder.exists() and model.isidentifier() and (package := find_spec(model)):
        folder = Path(package.origin or "").parent
    found = [*folder.glob("vocab/key2row"), *folder.glob("*/vocab/key2row")]
    return found[0].parent if found else None


def read_spacy(vocabulary: Path) -> Vectors:
    """spaCy lists a word under several cases, all with one row; here it is listed once."""
    require("spacy")
    from spacy.strings import StringStore

    strings = StringStore().from_disk(vocabulary / "strings.json")
    spellings: dict[tuple[int, str], list[str]] = defaultdict(list)
    for key, row in msgspec.msgpack.decode((vocabulary / "key2row").read_bytes()).items():
        spellings[row, strings[key].casefold()].append(strings[key])
    if not spellings:
        raise InputError(f"{vocabulary.parent}: this spaCy model has no table of word vectors.")
    entries = sorted(spellings)
    words = [max(spellings[entry], key=str.islower) for entry in entries]
    rows, matrix = [row for row, _ in entries], open_array(vocabulary / "vectors")
    return Vectors(words, matrix if rows == [*range(len(matrix))] else matrix[rows])
