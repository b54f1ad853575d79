"""CoNLL: a token and its tag on each line, in IOB1, IOB2 or BIOES."""

import re
from collections.abc import Iterable, Iterator
from itertools import pairwise
from typing import BinaryIO

import numpy as np

from bioglean.document import Document, Mention, Span
from bioglean.formats.losses import lose, losing
from bioglean.formats.source import Records, Source
from bioglean.runtime.tally import Tally
from bioglean.text.batch import Analysis, analyse
from bioglean.text.tokens import given_tokens

DOCUMENT_START = "-DOCSTART-"
UNTYPED = "Entity"

_TAG = re.compile(r"O|([BIESLU])(?:-(.+))?")
_LOST = (
    "ids",
    "metadata",
    "sections",
    "scores",
    "links",
    "gaps in mentions",
    "attributes",
    "parts of mentions",
    "relations between mentions",
    "relations between concepts",
)

Lines = list[tuple[int, str]]


def looks_like_conll(head: str) -> bool:
    lines = [line for line in head.splitlines()[:60] if line.strip() and not _is_comment(line)]
    rows = [line.split() for line in (lines[:-1] if len(lines) > 5 else lines)]
    are_tagged = all(2 <= len(row) <= 10 and _TAG.fullmatch(row[-1]) for row in rows)
    # "Hepatitis B" and "Vitamin E" end in tags too, so there must be one that is plainly a tag.
    is_plain = any(row[-1] == "O" or "-" in row[-1] for row in rows)
    return head.startswith(DOCUMENT_START) or (len(rows) > 1 and are_tagged and is_plain)


def read_conll(source: Source) -> Records:
    for number, sentences in enumerate(_documents(source), 1):
        document = Document(id=f"{source.stem}-{number}", text="")
        words: list[str] = []
        for lines in sentences:
            rows = [_cells(line) for _, line in lines]
            bad = [n for (n, _), row in zip(lines, rows, strict=True) if not _is_tagged(row)]
            if bad:
                yield source.bad_record(
                    bad[0], "expected a token and then a tag such as B-Disease."
                )
                break
            if len(rows[0]) > 2:
                source.repairs.add(
                    "tokens whose middle columns are left out", rows[0][0], len(rows)
                )
            _add_sentence(document, words, rows)
        else:
            document.text = " ".join(words)
            yield source.checked(document, sentences[0][0][0] if sentences else None)


def write_conll(documents: Iterable[Document], file: BinaryIO, losses: Tally) -> None:
    for document in losing(documents, losses, *_LOST):
        analysis = _cut_at_mentions(document)
        tags = _tags(analysis, losses)
        words = ["_".join(word.split()) or "_" for word in analysis.tokens.words]
        lose(losses, "the spacing of texts", document, " ".join(words) != document.text)
        # A sentence runs on where it would otherwise end within a mention.
        ends = set(analysis.sentences.tolist()) - {n for n, tag in enumerate(tags) if tag[0] == "I"}
        rows = (
            f"{word}\t{tag}\n" + "\n" * (after in ends)
            for after, (word, tag) in enumerate(zip(words, tags, strict=True), 1)
        )
        file.write(f"{DOCUMENT_START}\tO\n\n{''.join(rows)}".encode())


def _is_comment(line: str) -> bool:
    return line.startswith("#") and not _is_tagged(line.split())


def _cells(line: str) -> list[str]:
    return [cell.strip() for cell in line.strip().split("\t")] if "\t" in line else line.split()


def _is_tagged(row: list[str]) -> bool:
    return len(row) > 1 and bool(row[0]) and bool(_TAG.fullmatch(row[-1]))


def _documents(source: Source) -> Iterator[list[Lines]]:
    """Group the lines. Where a file marks no documents, each sentence is one."""
    is_marked, is_open = DOCUMENT_START in source.head, False
    sentences: list[Lines] = [[]]
    size = 0
    for number, line in source.lines():
        is_start = line.startswith(DOCUMENT_START)
        if is_start or (line.isspace() and not is_marked):
            if is_open or any(sentences):
                yield [*filter(None, sentences)]
            sentences, size = [[]], 0
            is_marked, is_open = is_marked or is_start, is_start
        elif line.isspace():
            sentences.append([])
        elif not _is_comment(line):
            size += len(line)
            source.check_size(size, number)
            sentences[-1].append((number, line))
    if is_open or any(sentences):
        yield [*filter(None, sentences)]


def _add_sentence(document: Document, words: list[str], rows: list[list[str]]) -> None:
    """One rule serves every scheme: I and E continue an open mention of their type, or open one."""
    start = first = document.tokens[-1][1] + 1 if document.tokens else 0
    current = None
    for word, *_, tag in rows:
        end = start + len(word)
        words.append(word)
        document.tokens.append((start, end))
        position, kind = tag[0], tag[2:] or UNTYPED
        if current and position in "IEL" and current.type == kind:
            current.end = end
        elif tag != "O":
            document.mentions.append(current := Mention(start=start, end=end, type=kind))
        if position in "OESLU":
            current = None
        start = end + 1
    document.sentences.append((first, start - 1))


def _cut_at_mentions(document: Document) -> Analysis:
    """Divide any token that a mention starts or ends within, unless the tokens are given."""
    analysis = analyse(document)
    if document.tokens or not analysis.tokens.words:
        return analysis
    edges = {edge for mention in document.mentions for edge in (mention.start, mention.end)}
    _, starts, ends = analysis.tokens
    spans: list[Span] = [
        span
        for start, end in zip(starts.tolist(), ends.tolist(), strict=True)
        for span in pairwise([start, *sorted(edges.intersection(range(start + 1, end))), end])
    ]
    tokens = given_tokens(document.text, spans)
    sentences = np.append(tokens.starts.searchsorted(starts[analysis.sentences[:-1]]), len(spans))
    return Analysis(document, tokens, sentences)


def _tags(analysis: Analysis, losses: Tally) -> list[str]:
    """Return IOB2 tags. Of mentions that overlap, the longest is kept."""
    document = analysis.document
    tags = ["O"] * len(analysis.tokens.words)
    mentions = sorted(document.mentions, key=lambda each: each.start - each.end)
    firsts, afters = analysis.token_spans((each.start, each.end) for each in mentions)
    for mention, first, after in zip(mentions, firsts.tolist(), afters.tolist(), strict=True):
        if set(tags[first:after]) != {"O"}:
            lose(losses, "mentions that overlap", document)
            continue
        is_moved = analysis.offsets(first, after) != (mention.start, mention.end)
        lose(losses, "edges of mentions off token boundaries", document, is_moved)
        kind = " ".join(mention.type.split())
        tags[first:after] = [f"B-{kind}"] + [f"I-{kind}"] * (after - first - 1)
    return tags
