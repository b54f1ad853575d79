"""The files of word2vec, GloVe and fastText: text with or without a header, and binary."""

import re
from collections.abc import Iterator
from itertools import chain, islice
from typing import BinaryIO

import numpy as np

from bioglean.arrays import Floats
from bioglean.formats.source import Source
from bioglean.vectors.table import Vectors

MAX_WIDTH = 100_000

_HEADER = re.compile(r"\s*(\d+)[ \t]+(\d+)\s*")
_WORD_END = re.compile(r"[ \t]")
_BINARY_BYTE = re.compile(rb"[\x00-\x08\x0e-\x1f]")
_FASTTEXT_MODEL = b"\xba\x16\x4f\x2f"
_LINES_AT_ONCE = 2000
_MAX_WORD_BYTES = 10_000

Lines = list[tuple[int, str]]


def read_word2vec(source: Source) -> Vectors:
    if source.start.startswith(_FASTTEXT_MODEL):
        raise source.bad_file(None, "is a whole fastText model. Give its .vec file instead.")
    first_line, _, rest = source.start.partition(b"\n")
    header = _HEADER.fullmatch(first_line.decode("latin-1"))
    if header and (source.ending == ".bin" or _BINARY_BYTE.search(rest[:4000])):
        return _read_binary(source, len(first_line) + 1, int(header[1]), int(header[2]))
    return _read_text(source)


def write_text(vectors: Vectors, file: BinaryIO, *, header: bool) -> None:
    if header:
        file.write(b"%d %d\n" % vectors.matrix.shape)
    line = "%s" + " %.9g" * vectors.width + "\n"  # Nine digits give back each float exactly.
    for word, row in zip(vectors.words, vectors.matrix, strict=True):
        file.write((line % (word, *row.tolist())).encode())


def write_binary(vectors: Vectors, file: BinaryIO) -> None:
    file.write(b"%d %d\n" % vectors.matrix.shape)
    for word, row in zip(vectors.words, vectors.matrix, strict=True):
        file.write(b"%b %b\n" % (word.encode(), row.astype("<f4").tobytes()))


def _read_text(source: Source) -> Vectors:
    lines: Iterator[tuple[int, str]]
    lines = ((number, line.rstrip()) for number, line in source.lines() if not line.isspace())
    number, first = next(lines, (1, ""))
    if header := _HEADER.fullmatch(first):
        width = int(header[2])
    else:
        width, lines = len(_split(first)[1].split()), chain([(number, first)], lines)
    if not 0 < width <= MAX_WIDTH or not (header or _is_number(first.split()[-1])):
        raise source.bad_file(number, "expected a header of two numbers, or a word and its vector.")
    words: list[str] = []
    blocks = []
    while chunk := list(islice(lines, _LINES_AT_ONCE)):
        own_words, block = _parse_at_once(chunk, width) or _parse_each(chunk, width, source)
        words += own_words
        blocks.append(block)
    if header and int(header[1]) != len(words):
        problem = f"the header says {int(header[1]):,} vectors, but the file has {len(words):,}."
        raise source.bad_file(number, problem)
    if not words:
        raise source.bad_file(number, "there are no vectors.")
    return Vectors(words, np.concatenate(blocks))


def _split(line: str) -> tuple[str, str]:
    word, *numbers = _WORD_END.split(line, maxsplit=1)
    return word, "".join(numbers)


def _parse_at_once(lines: Lines, width: int) -> tuple[list[str], Floats] | None:
    """Parse lines the fast way, which gives None unless all of them are regular."""
    words, numbers = zip(*(_split(line) for _, line in lines), strict=True)
    try:
        block = np.loadtxt(numbers, np.float32, comments=None, ndmin=2) if all(numbers) else None
    except ValueError:
        return None
    is_regular = block is not None and block.shape[1] == width and np.isfinite(block).all()
    return (list(words), block) if block is not None and is_regular else None


def _parse_each(lines: Lines, width: int, source: Source) -> tuple[list[str], Floats]:
    words, rows = [], []
    for number, line in lines:
        first, rest = _split(line)
        fields = rest.split()
        # A few of GloVe's words hold spaces, such as ". . .".
        more, values = fields[:-width], fields[-width:]
        if len(values) < width or (more and _is_number(more[-1])):
            raise source.bad_file(number, f"{first!r} has {len(fields)} numbers, not {width}.")
        if bad := next((each for each in values if not _is_number(each)), None):
            raise source.bad_file(number, f"{first!r} has {bad!r}, which is not a finite number.")
        words.append(" ".join([first, *more]))
        rows.append([*map(float, values)])
    return words, np.array(rows, np.float32)


def _is_number(text: str) -> bool:
    try:
        return abs(float(text)) < 3e38
    except ValueError:
        return False


def _read_binary(source: Source, start: int, count: int, width: int) -> Vectors:
    if not 0 < width <= MAX_WIDTH:
        raise source.bad_file(1, f"the header gives a width of {width:,}.")
    words, numbers = [], bytearray()
    for word, vector in _binary_entries(source, start, 4 * width):
        try:
            words.append(word.decode(source.encoding or "utf-8"))
        except UnicodeError:
            problem = (
                f"vector {len(words) + 1:,} has no readable word. Is the header's width right?"
            )
            raise source.bad_file(None, problem) from None
        numbers += vector
    if len(words) != count or not words:
        problem = f"the header says {count:,} vectors, but the file has {len(words):,}."
        raise source.bad_file(1, problem)
    matrix = np.frombuffer(numbers, "<f4").reshape(count, width)
    if (bad := np.flatnonzero(~np.isfinite(matrix).all(axis=1))).size:
        raise source.bad_file(None, f"vector {bad[0] + 1:,}, {words[bad[0]]!r}, is not finite.")
    return Vectors(words, matrix)


def _binary_entries(source: Source, start: int, size: int) -> Iterator[tuple[bytes, bytes]]:
    buffer, count = b"", 0
    for chunk in source.chunks():
        buffer += chunk
        while 0 <= (space := buffer.find(b" ", start)) < len(buffer) - size:
            yield buffer[start:space].lstrip(b"\n"), buffer[space + 1 : space + 1 + size]
            start, count = space + 1 + size, count + 1
        buffer, start = buffer[start:], 0
        if len(buffer) > size + _MAX_WORD_BYTES:
            break
    if buffer.strip():
        problem = (
            f"vector {count + 1:,} is incomplete: the file is cut off, or its header is wrong."
        )
        raise source.bad_file(None, problem)
