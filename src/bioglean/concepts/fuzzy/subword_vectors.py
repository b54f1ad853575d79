"""Ranking concepts by mean skip-gram vectors of subwords, with a graph of synonyms (Jia)."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from bioglean.arrays import Floats, Ints, bounds_of
from bioglean.concepts.dictionary import Dictionary
from bioglean.concepts.fuzzy.subwords import Cutter, learn_subwords
from bioglean.concepts.names import Words, key_of
from bioglean.runtime.storage import open_array
from bioglean.vectors.table import Vectors, unit_rows

_WIDTH = 48
_TERMS_FOR_SUBWORDS = 100_000
_TOKENS_TO_TRAIN = 1_000_000
_CONCEPTS_A_BLOCK = 50_000
# Vectors are small whole numbers, so that products are exact whatever else is in the batch.
_LEVELS = 127


class SubwordVectors:
    def __init__(self, folder: Path, graph: Dictionary) -> None:
        self._graph = graph
        self._subwords = Vectors.open(folder / "subwords")
        self._cut = Cutter(each for each in self._subwords.words if " " in each)
        self._concepts = open_array(folder / "concepts.npy")

    def encode(self, terms: Sequence[Words]) -> Floats:
        """Return each term's mean over its subwords, jieba tokens and the concepts they name."""
        pieces = [_pieces(term, self._cut) for term in terms]
        sums = _sums(self._subwords.matrix, [self._subwords.rows(each) for each in pieces])
        hits = [
            [self._graph.get(key_of(piece.split())) for piece in own if piece != " ".join(term)]
            for term, own in zip(terms, pieces, strict=True)
        ]
        named = [
            np.array([row for hit in each if hit for row in hit.answer], np.int64) for each in hits
        ]
        return _quantised(sums + _sums(self._concepts, named)).astype(np.float32)

    def cosines(self, queries: Floats, concepts: Ints) -> Floats:
        """Return the cosine of each row of `queries` with one concept."""
        cosines: Floats = np.einsum("ij,ij->i", queries, self._concepts[concepts]) / _LEVELS**2
        return cosines

    def search(self, queries: Floats, top: int) -> tuple[Ints, Floats]:
        """Return (queries, top) concepts, nearest first, and their cosines."""
        top = min(top, len(self._concepts))
        best = np.zeros((len(queries), 0), np.int64)
        for start in range(0, len(self._concepts), _CONCEPTS_A_BLOCK):
            scores = queries @ self._concepts[start : start + _CONCEPTS_A_BLOCK].T.astype(
                np.float32
            )
            for _ in range(min(top, scores.shape[1])):
                columns = scores.argmax(axis=1)
                scores[np.arange(len(queries)), columns] = -np.inf
                best = np.column_stack([best, columns + start])
        cosines = self.cosines(queries.repeat(best.shape[1], axis=0), best.ravel()).reshape(
            best.shape
        )
        order = np.argsort(-cosines, axis=1, kind="stable")[:, :top]
        return np.take_along_axis(best, order, axis=1), np.take_along_axis(cosines, order, axis=1)

    @staticmethod
    def write(
        folder: Path,
        preferred: Sequence[Words],
        names: Sequence[Words],
        *,
        merges: int,
        min_count: int,
    ) -> None:
        """Learn from all the `names`; a concept's vector comes from its preferred one."""
        from gensim.models import Word2Vec

        folder.mkdir()
        sample = names[:: 1 + len(names) // _TERMS_FOR_SUBWORDS]
        cut = Cutter(map(" ".join, learn_subwords(sample, merges=merges, min_count=min_count)))
        sentences = [*map(cut, names)]
        tokens = sum(map(len, sentences))
        model = Word2Vec(
            sentences,
            vector_size=_WIDTH,
            window=5,
            min_count=1 if len(names) < _TERMS_FOR_SUBWORDS else 2,
            sg=1,
            negative=3,
            alpha=0.05,
            epochs=min(max(_TOKENS_TO_TRAIN // tokens, 1), 30),
            workers=1,
        )
        words, matrix = model.wv.index_to_key, model.wv.vectors
        vectors = Vectors(words, _quantised(matrix - matrix.mean(axis=0) * (len(words) > 1)))
        vectors.save(folder / "subwords")
        rows = [vectors.rows(cut(name)) for name in preferred]
        np.save(folder / "concepts.npy", _quantised(_sums(vectors.matrix, rows)))


def _pieces(term: Words, cut: Cutter) -> list[str]:
    pieces = cut(term)
    if not (joined := " ".join(term)).isascii():
        import rjieba

        tokens = rjieba.cut("".join(word if len(word) == 1 else f" {word} " for word in term))
        pieces += (
            " ".join(each) for each in tokens if not each.isascii() and " ".join(each) in joined
        )
    return list(dict.fromkeys(pieces))


def _sums(matrix: Floats, rows: Sequence[Ints]) -> Floats:
    """Add up each group of rows, leaving out -1."""
    known = [each[each >= 0] for each in rows]
    bounds = bounds_of([*map(len, known)])
    picked = matrix[np.concatenate([*known, [0]])].astype(np.float32)
    sums: Floats = np.add.reduceat(picked, bounds)[:-1] * (np.diff(bounds) > 0)[:, None]
    return sums


def _quantised(matrix: Floats) -> Floats:
    return np.rint(unit_rows(matrix) * _LEVELS).astype(np.int8)
