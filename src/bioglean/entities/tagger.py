"""The stage that finds mentions."""

from pathlib import Path
from typing import ClassVar

import msgspec
import numpy as np

from bioglean.arrays import Floats
from bioglean.document import Mention
from bioglean.entities.consistency import PRIOR, Candidates, Name, find_candidates
from bioglean.entities.features import lanes, window_bounds, word_inputs
from bioglean.entities.lattice import Lattice
from bioglean.runtime.logistic import Logistic
from bioglean.runtime.manifest import StageName
from bioglean.runtime.network import Network
from bioglean.runtime.word_cache import WordCache
from bioglean.text.batch import Analysis, Batch
from bioglean.text.lexicon import Lexicon
from bioglean.vectors.table import Vectors

_WORDS_A_CALL = 32
_WINDOWS_A_CALL = 32


class TaggerSettings(msgspec.Struct, kw_only=True):
    types: list[str]
    window_tokens: int
    consistent: bool = True
    calibration: Logistic = PRIOR
    threshold: float = 0.4


class Tagger:
    """Replaces each document's mentions with those that the network finds."""

    name: ClassVar[StageName] = "entities"

    def __init__(self, folder: Path) -> None:
        self.settings = msgspec.json.decode(
            (folder / "settings.json").read_bytes(), type=TaggerSettings
        )
        self._vectors = Vectors.open(folder / "vectors")
        self._lexicon = Lexicon.open(folder / "lexicon")
        self._transitions = np.load(folder / "transitions.npy")
        self._word_encoder = Network(folder / "words.onnx")
        self._context_encoder = Network(folder / "context.onnx")
        self._encoded_words = WordCache(self._encode_words)

    def __call__(self, batch: Batch) -> None:
        names, types, features = self.candidates(batch)
        scores = self.settings.calibration(features).tolist()
        accepted: list[list[tuple[Name, str, float]]] = [[] for _ in batch.analyses]
        for name, kind, score in zip(names, types, scores, strict=True):
            if score >= self.settings.threshold:
                accepted[name.document].append((name, self.settings.types[kind], score))
        for analysis, own in zip(batch.analyses, accepted, strict=True):
            analysis.document.mentions = _mentions(analysis, own)

    def candidates(self, batch: Batch) -> Candidates:
        """Return the names that might be mentions, before calibration and the threshold."""
        lattice = Lattice(self._emissions(batch), self._transitions, batch.sentence_bounds)
        return find_candidates(
            batch, lattice, len(self.settings.types), consistent=self.settings.consistent
        )

    def _emissions(self, batch: Batch) -> Floats:
        words = self._encoded_words(batch.words)
        matches = self._lexicon.match(batch)
        emissions = np.empty((len(batch.word_ids), len(self._transitions)), np.float32)
        # The 8-bit LSTMs take their scales from what they are given, so documents go one by one.
        for start, analysis in zip(batch.document_bounds, batch.analyses, strict=False):
            windows = start + window_bounds(analysis.sentences, self.settings.window_tokens)
            for first in range(0, len(windows) - 1, _WINDOWS_A_CALL):
                bounds = windows[first : first + _WINDOWS_A_CALL + 1]
                tokens = slice(bounds[0], bounds[-1])
                emissions[tokens] = self._context_encoder(
                    words.take(batch.word_ids[tokens], axis=0),
                    matches[tokens].astype(np.int64, order="C"),
                    *lanes(bounds[1:] - bounds[:-1]),
                )
        return emissions

    def _encode_words(self, words: list[str]) -> Floats:
        # Calls of one size round alike, so a word's row cannot depend on those it came with.
        padded = words + [""] * (-len(words) % _WORDS_A_CALL if words else _WORDS_A_CALL)
        inputs = word_inputs(padded, self._vectors)
        blocks = [
            self._word_encoder(*(part[start : start + _WORDS_A_CALL] for part in inputs))
            for start in range(0, len(padded), _WORDS_A_CALL)
        ]
        return np.concatenate(blocks)[: len(words)]


def _mentions(analysis: Analysis, names: list[tuple[Name, str, float]]) -> list[Mention]:
    """Put each name in all its places; where two overlap, the longer stays."""
    is_taken = bytearray(len(analysis.tokens.words))
    found = []
    for name, kind, score in sorted(names, key=lambda each: (-each[0].length, -each[2])):
        for first in name.places:
            after = first + name.length
            if not any(is_taken[first:after]):
                is_taken[first:after] = b"\1" * name.length
                found.append((*analysis.offsets(first, after), kind, score))
    text = analysis.document.text
    return [
        Mention(id=f"T{number}", start=start, end=end, text=text[start:end], type=kind, score=score)
        for number, (start, end, kind, score) in enumerate(sorted(found), 1)
    ]
