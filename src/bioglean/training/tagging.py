"""What training a tagger takes, whichever network it has."""

from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple, Protocol

import numpy as np
from numpy.typing import NDArray
from torch import Tensor

from bioglean.document import Document
from bioglean.entities.consistency import PRIOR
from bioglean.entities.lattice import Lattice
from bioglean.entities.tagger import Tagger, TaggerSettings
from bioglean.entities.tags import spans_of
from bioglean.runtime.manifest import write_json
from bioglean.scoring.counts import Counts
from bioglean.text.batch import Batch
from bioglean.training.config import EncoderConfig, TaggerConfig
from bioglean.training.corpus import Split
from bioglean.training.crf import Crf, path_loss
from bioglean.training.device import array, precision, tensors
from bioglean.training.tagger_examples import TaggerExamples, Windows


class Features(Protocol):
    """A corpus as one kind of network reads it."""

    def __call__(
        self, windows: Windows, noise: np.random.Generator | None = None
    ) -> Sequence[NDArray[Any]]:
        """Return the network's inputs. In training, `noise` may hide some of them."""


class _Part(NamedTuple):
    examples: TaggerExamples
    features: Features


class Tagging:
    name = "entities"

    def __init__(
        self,
        data: Split,
        features_of: Callable[[Batch], Features],
        *,
        types: list[str],
        config: TaggerConfig | EncoderConfig,
    ) -> None:
        self._config = config
        self._training, self._held_out = (
            _Part(TaggerExamples(batch, types=types, config=config), features_of(batch))
            for batch in map(Batch, data)
        )
        self._scored = list(self._held_out.examples.batches(np.random.default_rng(0)))

    def batch_count(self) -> int:
        return self._training.examples.batch_count()

    def losses(self, network: Crf, random: np.random.Generator) -> Iterator[Tensor]:
        examples, features = self._training
        for windows in examples.batches(random):
            with precision(network, bfloat16=self._config.bfloat16):
                emissions = network(*tensors(features(windows, random), beside=network))
            gold = (windows.permitted, windows.sentence_bounds)
            yield path_loss(emissions, network.transitions(), *gold) / self._config.batch_tokens

    def score(self, network: Crf) -> float:
        counts, transitions = Counts(), array(network.transitions())
        for windows in self._scored:
            emissions = array(network(*tensors(self._held_out.features(windows), beside=network)))
            gold, found = (
                Lattice(scores, transitions, windows.sentence_bounds).best_path()
                for scores in (np.where(windows.permitted, emissions, -np.inf), emissions)
            )
            counts.add(*({*zip(*spans_of(path), strict=True)} for path in (gold, found)))
        return counts.f1


def finish_tagger(
    folder: Path, network: Crf, settings: TaggerSettings, held_out: list[Document]
) -> None:
    """Add the CRF and the settings, with scores that say how often such mentions are right."""
    np.save(folder / "transitions.npy", array(network.transitions()))
    write_json(settings, folder / "settings.json")
    batch = Batch(held_out)
    gold = [{(each.start, each.end, each.type) for each in doc.mentions} for doc in held_out]
    examples, labels = [], []
    for name, kind, features in zip(*Tagger(folder).candidates(batch), strict=True):
        analysis, label = batch.analyses[name.document], settings.types[kind]
        if analysis.document.is_labelled_for(label):
            for first in name.places:
                examples.append(features)
                labels.append(
                    (*analysis.offsets(first, first + name.length), label) in gold[name.document]
                )
    settings.calibration = PRIOR.fitted(examples, labels, stiffness=10)
    write_json(settings, folder / "settings.json")
