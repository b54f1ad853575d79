"""Training the stage that finds mentions."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np
import torch
from torch import Tensor

from bioglean.document import Document
from bioglean.entities.consistency import PRIOR
from bioglean.entities.lattice import Lattice
from bioglean.entities.tagger import Tagger, TaggerSettings
from bioglean.entities.tags import spans_of
from bioglean.runtime.manifest import write_json
from bioglean.scoring.counts import Counts
from bioglean.text.batch import Batch
from bioglean.text.lexicon import Lexicon
from bioglean.training.config import TaggerConfig
from bioglean.training.export import export, quantise_lstms, tensors
from bioglean.training.layers import rows
from bioglean.training.loop import fit
from bioglean.training.tagger_examples import TaggerExamples, Windows
from bioglean.training.tagger_network import TaggerNetwork, path_loss
from bioglean.training.tagger_vectors import starting_vectors
from bioglean.vectors.table import Vectors


def train_tagger(
    folder: Path,
    training: list[Document],
    held_out: list[Document],
    *,
    types: list[str],
    vectors: Vectors,
    lexicon: Lexicon,
    config: TaggerConfig,
    seed: int,
) -> None:
    """Write a tagger into `folder`. The held-out documents calibrate its scores."""
    vectors, tuned = starting_vectors(vectors, training, config.word_vectors, seed)
    examples = [
        TaggerExamples(
            each, types=types, vectors=vectors, tuned=tuned, lexicon=lexicon, config=config
        )
        for each in (training, held_out)
    ]
    examples[0].unlearnable.report("entities")
    task = _Tagging(examples[0], examples[1], config)
    network = TaggerNetwork(
        config,
        vector_width=vectors.width,
        tuned_words=len(tuned),
        categories=len(lexicon.categories),
        types=len(types),
    )
    fit(network, task, config, seed=seed)

    vectors.matrix[vectors.rows(tuned)] += network.tuning.weight.detach().numpy()[1:]
    vectors.save(folder / "vectors")
    lexicon.save(folder / "lexicon")
    _export(network, task.held_out[0], folder)
    settings = TaggerSettings(
        types=types, window_tokens=config.window_tokens, consistent=config.consistent
    )
    write_json(settings, folder / "settings.json")
    write_json(_calibrated(Tagger(folder), held_out), folder / "settings.json")


class _Tagging:
    name = "entities"

    def __init__(self, training: TaggerExamples, held_out: TaggerExamples, config: TaggerConfig):
        self._config = config
        self._examples = training
        self.held_out = list(held_out.batches(np.random.default_rng(0)))

    def batch_count(self) -> int:
        return self._examples.batch_count()

    def losses(self, network: TaggerNetwork, random: np.random.Generator) -> Iterator[Tensor]:
        config = self._config
        for windows in self._examples.batches(random):
            vectors, ids = windows.words.vectors, windows.word_ids
            # Hiding what is known of a word teaches the network to find names that are new.
            is_hidden = random.random(len(vectors)) < config.word_dropout
            vectors[is_hidden], windows.tuned[is_hidden] = 0, 0
            windows.matches[(random.random(len(vectors)) < config.lexicon_dropout)[ids]] = 0
            with torch.autocast("cpu", torch.bfloat16, enabled=config.bfloat16):
                emissions = _emissions(network, windows)
            gold = (windows.permitted, windows.sentence_bounds)
            yield path_loss(emissions, network.transitions(), *gold) / config.batch_tokens

    def score(self, network: TaggerNetwork) -> float:
        counts = Counts()
        for windows in self.held_out:
            emissions = _emissions(network, windows).numpy()
            gold, found = (
                Lattice(scores, network.transitions().numpy(), windows.sentence_bounds).best_path()
                for scores in (np.where(windows.permitted, emissions, -np.inf), emissions)
            )
            counts.add(*({*zip(*spans_of(path), strict=True)} for path in (gold, found)))
        return counts.f1


def _emissions(network: TaggerNetwork, windows: Windows) -> Tensor:
    vectors, characters, cases = tensors(windows.words)
    vectors = vectors + network.tuning(torch.from_numpy(windows.tuned))
    words = rows(network.words(vectors, characters, cases), torch.from_numpy(windows.word_ids))
    emissions: Tensor = network.context(words, *tensors([windows.matches, *windows.lanes]))
    return emissions


def _export(network: TaggerNetwork, example: Windows, folder: Path) -> None:
    with torch.no_grad():
        words = network.words(*tensors(example.words)).numpy()[example.word_ids]
        np.save(folder / "transitions.npy", network.transitions().numpy())
    export(network.words, example.words._asdict(), folder / "words.onnx")
    inputs = {"words": words, "matches": example.matches, **example.lanes._asdict()}
    export(network.context, inputs, folder / "context.onnx")
    quantise_lstms(folder / "context.onnx")


def _calibrated(tagger: Tagger, held_out: list[Document]) -> TaggerSettings:
    """Fit the scores to how often mentions like them are right in unseen documents."""
    batch = Batch(held_out)
    settings = tagger.settings
    gold = [{(each.start, each.end, each.type) for each in doc.mentions} for doc in held_out]
    examples, labels = [], []
    for name, kind, features in zip(*tagger.candidates(batch), strict=True):
        analysis, label = batch.analyses[name.document], settings.types[kind]
        if analysis.document.is_labelled_for(label):
            for first in name.places:
                examples.append(features)
                labels.append(
                    (*analysis.offsets(first, first + name.length), label) in gold[name.document]
                )
    settings.calibration = PRIOR.fitted(examples, labels, stiffness=10)
    return settings
