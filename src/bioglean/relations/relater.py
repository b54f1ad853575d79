"""The stage that finds relations between concepts."""

from itertools import pairwise
from pathlib import Path
from typing import ClassVar, NamedTuple

import msgspec
import numpy as np

from bioglean.arrays import Floats, Ints
from bioglean.document import Evidence, Relation
from bioglean.relations.hierarchy import Hierarchy
from bioglean.relations.pairs import Label, Pairs
from bioglean.runtime.logistic import Logistic, logit
from bioglean.runtime.manifest import StageName
from bioglean.runtime.network import Network
from bioglean.runtime.word_cache import WordCache
from bioglean.text.batch import Analysis, Batch
from bioglean.text.folding import vector_key
from bioglean.vectors.table import Vectors

PRIOR = Logistic((1.0, 0.0, 0.0, 0.0, -2.0))
"""The weights of `Judgements.features` before any calibration."""

_PAIRS_A_CALL = 512
_EVIDENCE_MARGIN = 2.0
_SURE = 0.95


class RelaterSettings(msgspec.Struct, kw_only=True):
    labels: list[Label]
    filter_width: int
    calibration: Logistic = PRIOR
    threshold: float = 0.3


class Judgements(NamedTuple):
    """`logits` is (mention pairs, labels) and `features` (concept pairs, labels, features)."""

    pairs: Pairs
    logits: Floats
    features: Floats


class Relater:
    """Replaces each document's relations with those that the network finds."""

    name: ClassVar[StageName] = "relations"

    def __init__(self, folder: Path) -> None:
        self.settings = msgspec.json.decode(
            (folder / "settings.json").read_bytes(), type=RelaterSettings
        )
        self._hierarchy = Hierarchy.open(folder / "parents.marisa")
        vectors = Vectors.open(folder / "vectors")
        self._word_vectors = WordCache(lambda words: vectors.lookup(map(vector_key, words)))
        self._network = Network(folder / "pairs.onnx")

    def __call__(self, batch: Batch) -> None:
        pairs, logits, features = self.judge(batch)
        scores = self.settings.calibration(features).reshape(pairs.fits.shape) * pairs.fits
        for document in batch.documents:
            document.relations = []
        for pair, label in np.argwhere(scores >= self.settings.threshold).tolist():
            document, own = pairs.documents[pair], slice(*pairs.bounds[pair : pair + 2])
            sentences = pairs.sentences[own] - pairs.first_sentences[document]
            analysis = batch.analyses[document]
            analysis.document.relations.append(
                Relation(
                    type=self.settings.labels[label].name,
                    level="concept",
                    head=pairs.concepts.ids[pairs.heads[pair]],
                    tail=pairs.concepts.ids[pairs.tails[pair]],
                    score=scores.item(pair, label),
                    evidence=_evidence(analysis, sentences, logits[own, label]),
                )
            )

    def judge(self, batch: Batch) -> Judgements:
        """Score every candidate, short of calibration and the threshold."""
        pairs = Pairs(batch, self.settings.labels, self._hierarchy)
        words = self._word_vectors([*batch.words, ""])
        logits = np.zeros((pairs.bounds[-1], len(self.settings.labels)))
        # One document a call, so that not even rounding depends on its neighbours.
        bounds = pairs.bounds[pairs.documents.searchsorted(range(len(batch.analyses) + 1))].tolist()
        for first, after in pairwise(bounds):
            for start in range(first, after, _PAIRS_A_CALL):
                own = slice(start, min(start + _PAIRS_A_CALL, after))
                logits[own] = self._network(
                    *pairs.inputs(own, words, width=self.settings.filter_width)
                )
        return Judgements(pairs, logits, _features(pairs, logits))


def _features(pairs: Pairs, logits: Floats) -> Floats:
    """Pool each concept pair's mention pairs, and set it against its rivals in the document."""
    pooled = np.logaddexp.reduceat(logits, pairs.bounds[:-1])
    behind = []
    for concepts in (pairs.heads, pairs.tails):
        best = np.full((len(pairs.concepts.ids), logits.shape[1]), -np.inf)
        np.maximum.at(best, concepts, pooled)
        behind.append(pooled - best[concepts])
    weaker = np.minimum(*pairs.concepts.scores[[pairs.heads, pairs.tails],])
    doubt = (logit(np.minimum(weaker, _SURE)) - logit(_SURE))[:, None]
    return np.stack(np.broadcast_arrays(pooled, *behind, doubt, pairs.is_denied[:, None]), axis=-1)


def _evidence(analysis: Analysis, sentences: Ints, logits: Floats) -> list[Evidence]:
    """Return the sentences of the mention pairs that carry the verdict, the strongest first."""
    ranked = sorted(zip((-logits).tolist(), sentences.tolist(), strict=True))
    strong = [pair for rank, pair in ranked if rank <= ranked[0][0] + _EVIDENCE_MARGIN]
    # Where one sentence names both, those that name only one add little.
    strong = [pair for pair in strong if pair[0] == pair[1]] or strong
    bounds = analysis.sentences
    return [
        Evidence(*analysis.offsets(bounds[sentence], bounds[sentence + 1]))
        for sentence in dict.fromkeys(each for pair in strong for each in sorted(pair))
    ]
