"""Each distinct relation across all the documents."""

import sqlite3
import zlib
from collections.abc import Iterable, Iterator
from contextlib import closing
from itertools import groupby, product
from typing import ClassVar

from bioglean.document import Document, concepts_of
from bioglean.formats.selection import Selection
from bioglean.formats.tables.views import SEVERAL, Row, statements
from bioglean.runtime.tally import Tally

BEST_SENTENCES = 3

_TABLES = """
CREATE TABLE documents (serial INTEGER PRIMARY KEY, id TEXT UNIQUE, text_hash INTEGER);
CREATE TABLE named (concept TEXT, serial INTEGER, PRIMARY KEY (concept, serial)) WITHOUT ROWID;
CREATE TABLE stated (type, head, tail, head_name, tail_name, serial INTEGER, score, sentence);
"""
_RANKED = """
WITH best AS (
    SELECT *, max(coalesce(score, 1)) FROM stated JOIN documents USING (serial)
    GROUP BY type, head, tail, serial
)
SELECT type, head, tail, head_name, tail_name, serial, id, score, sentence FROM best
WINDOW pair AS (PARTITION BY type, head, tail)
ORDER BY count(*) OVER pair DESC, max(score) OVER pair DESC, type, head, tail, score DESC, serial
"""
_SIZES = """
SELECT concept, count(*) FROM named
WHERE concept IN (SELECT head FROM stated UNION SELECT tail FROM stated) GROUP BY concept
"""
_NAMING_BOTH = """
SELECT a.serial FROM named a CROSS JOIN named b CROSS JOIN documents d
WHERE a.concept = ? AND b.concept = ? AND b.serial = a.serial AND d.serial = a.serial
"""


class SummaryView:
    """Counts in a temporary database on disk, so that memory stays flat.

    Documents with one id are one document, and a deletion withdraws it.
    """

    columns: ClassVar[dict[str, type]] = {
        "type": str,
        "head": str,
        "head_name": str,
        "tail": str,
        "tail_name": str,
        "documents": int,
        "cooccurrences": int,
        "cooccurrences_only": int,
        "score": float,
        "document_ids": str,
        "evidence": str,
    }

    def __init__(self) -> None:
        self._database = sqlite3.connect("")
        self._database.executescript(_TABLES)
        self._serial = 0
        self._repeats = Tally()

    def rows(self, document: Document, selection: Selection) -> Iterable[Row]:
        if document.deleted:
            self._database.execute("DELETE FROM documents WHERE id = ?", [document.id])
            return ()
        serial = self._serial_of(document)
        named = {(each, serial) for mention in document.mentions for each in concepts_of(mention)}
        self._database.executemany("INSERT OR IGNORE INTO named VALUES (?, ?)", named)
        for relation, heads, tails, sentences in statements(document, selection):
            for ends in product(heads.items(), tails.items()):
                (head, head_name), (tail, tail_name) = ends if relation.directed else sorted(ends)
                best = " … ".join(sentences[:2])
                self._database.execute(
                    "INSERT INTO stated VALUES (?, ?, ?, ?, ?, ?, ?, ?)",
                    (relation.type, head, tail, head_name, tail_name, serial, relation.score, best),
                )
        return ()

    def last_rows(self) -> Iterator[Row]:
        self._repeats.report("summary")
        with closing(self._database) as database:
            sizes = dict(database.execute(_SIZES).fetchall())
            for (kind, head, tail), group in groupby(
                database.execute(_RANKED), lambda row: row[:3]
            ):
                *_, head_names, tail_names, serials, ids, scores, sentences = zip(
                    *group, strict=True
                )
                rarer_first = sorted([head, tail], key=lambda each: sizes.get(each, 0))
                both = {serial for (serial,) in database.execute(_NAMING_BOTH, rarer_first)}
                only = len(both.difference(serials))
                best = [*filter(None, dict.fromkeys(sentences))][:BEST_SENTENCES]
                yield (
                    *(kind, head, head_names[0] or None, tail, tail_names[0] or None),
                    *(len(ids), len(ids) + only, only, scores[0]),
                    SEVERAL.join(each or "" for each in ids),
                    f" {SEVERAL} ".join(best) or None,
                )

    def _serial_of(self, document: Document) -> int:
        name, text_hash = document.id or None, zlib.crc32(document.text.encode())
        query = "SELECT serial, text_hash FROM documents WHERE id = ?"
        if earlier := self._database.execute(query, [name]).fetchone():
            kind = "documents counted as one with an earlier text of the same id"
            self._repeats.add(kind, document.id, earlier[1] != text_hash)
            return int(earlier[0])
        self._serial += 1
        self._database.execute(
            "INSERT INTO documents VALUES (?, ?, ?)", (self._serial, name, text_hash)
        )
        return self._serial
