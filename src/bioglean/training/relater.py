"""Training the stage that finds relations between concepts."""

import math
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

import numpy as np
import torch
from torch import Tensor

from bioglean.arrays import Bools, Floats, Ints, ranges
from bioglean.concepts.terminology import Concept
from bioglean.document import UNLINKED_PREFIX, Document, concepts_of
from bioglean.errors import InputError
from bioglean.relations.hierarchy import Hierarchy
from bioglean.relations.pairs import Label, PairInputs, Pairs, argument_types
from bioglean.relations.relater import PRIOR, Relater, RelaterSettings
from bioglean.runtime.manifest import write_json
from bioglean.scoring.counts import Counts
from bioglean.text.batch import Batch
from bioglean.text.folding import vector_key
from bioglean.training.config import RelaterConfig
from bioglean.training.corpus import Split, draw, weights_of
from bioglean.training.curve import Curve
from bioglean.training.device import array, tensors
from bioglean.training.export import export
from bioglean.training.loop import Trainer
from bioglean.training.relater_network import RelaterNetwork
from bioglean.vectors.table import Vectors


def relation_labels(documents: Iterable[Document]) -> list[Label]:
    """Return the types of concept-level relation in a corpus, with the types that they join."""
    arguments: dict[str, set[tuple[str, str]]] = defaultdict(set)
    for document in documents:
        types = {
            each: mention.type for mention in document.mentions for each in concepts_of(mention)
        }
        for relation in document.relations:
            if relation.level == "concept" and relation.head in types and relation.tail in types:
                arguments[relation.type].add((types[relation.head], types[relation.tail]))
    return [Label(name, sorted(pairs)) for name, pairs in sorted(arguments.items())]


def train_relater(
    folder: Path,
    data: Split,
    trainer: Trainer,
    *,
    as_predicted: list[Document],
    labels: list[Label],
    vectors: Vectors,
    concepts: Sequence[Concept],
    config: RelaterConfig,
) -> Curve:
    """Write a relater into `folder`.

    `as_predicted` are the held-out documents with the mentions that the earlier stages give them.
    Scores are calibrated on those, since they are what the relater will see.
    """
    vectors = Vectors(vectors.words[: config.vocabulary], vectors.matrix[: config.vocabulary])
    vectors = vectors.standardised()
    types = argument_types(labels)
    hierarchy = Hierarchy.build((each.id, each.parents) for each in concepts if each.type in types)
    examples = [_Examples(each, labels, vectors, hierarchy, config) for each in data]
    task = _Relating(examples[0], examples[1], config)
    network = RelaterNetwork(
        config, vector_width=vectors.width, types=len(types), labels=len(labels)
    )
    curve = trainer.fit(network, task, config)

    with torch.no_grad():
        narrow = network.projection(torch.from_numpy(vectors.matrix).float()).numpy()
    Vectors(vectors.words, narrow.astype(np.float16)).save(folder / "vectors")
    example, _ = task.training.encode(np.arange(min(len(task.training.targets), 2)))
    example = example._replace(words=np.zeros((len(example.words), config.word_width), np.float32))
    export(network.classifier, example._asdict(), folder / "pairs.onnx")
    hierarchy.save(folder / "parents.marisa")
    settings = RelaterSettings(labels=labels, filter_width=max(config.filter_widths))
    write_json(settings, folder / "settings.json")

    pairs, _, features = Relater(folder).judge(Batch(as_predicted))
    targets, is_known = _targets(pairs, data.held_out, labels)
    settings.calibration = PRIOR.fitted(features[is_known], targets[is_known], stiffness=10)
    write_json(settings, folder / "settings.json")
    return curve


class _Examples:
    """A corpus's candidate pairs, with their labels."""

    def __init__(
        self,
        documents: list[Document],
        labels: list[Label],
        vectors: Vectors,
        hierarchy: Hierarchy,
        config: RelaterConfig,
    ) -> None:
        batch = Batch(documents)
        self.pairs = Pairs(batch, labels, hierarchy)
        self.targets, self.is_known = _targets(self.pairs, documents, labels)
        self.weights = weights_of(documents)[self.pairs.documents]
        self._words = vectors.lookup([*map(vector_key, batch.words), ""])
        self._width = max(config.filter_widths)

    def encode(self, pairs: Ints) -> tuple[PairInputs, Ints]:
        """Return the mention pairs of some concept pairs, and how many each has."""
        starts, sizes = self.pairs.bounds[pairs], np.diff(self.pairs.bounds)[pairs]
        return self.pairs.inputs(ranges(starts, sizes), self._words, width=self._width), sizes


class _Relating:
    name = "relations"

    def __init__(self, training: _Examples, held_out: _Examples, config: RelaterConfig) -> None:
        if not len(training.targets):
            raise InputError("No training document has two mentions that a relation could join.")
        self.training, self._held_out, self._config = training, held_out, config

    def batch_count(self) -> int:
        return math.ceil(float(self.training.weights.sum()) / self._config.batch_pairs)

    def losses(self, network: RelaterNetwork, random: np.random.Generator) -> Iterator[Tensor]:
        examples = self.training
        drawn = random.permutation(draw(examples.weights, random))
        for pairs in filter(len, np.array_split(drawn, self.batch_count())):
            inputs, sizes = examples.encode(pairs)
            inputs.words[random.random(len(inputs.words)) < self._config.word_dropout] = 0
            targets, is_known = tensors(
                [examples.targets[pairs], examples.is_known[pairs]], beside=network
            )
            yield torch.nn.functional.binary_cross_entropy_with_logits(
                _pooled(network, inputs, sizes), targets, is_known.float()
            )

    def score(self, network: RelaterNetwork) -> float:
        counts, examples, size = Counts(), self._held_out, self._config.batch_pairs
        for start in range(0, len(examples.targets), size):
            pairs = np.arange(start, min(start + size, len(examples.targets)))
            found = array(_pooled(network, *examples.encode(pairs))) > 0
            known = examples.is_known[pairs]
            counts.add(
                *(
                    {*np.flatnonzero(each & known)}
                    for each in (examples.targets[pairs] > 0.5, found)
                )
            )
        return counts.f1


def _pooled(network: RelaterNetwork, inputs: PairInputs, sizes: Ints) -> Tensor:
    """Return (concept pairs, labels) logits: a soft maximum over the mention pairs of each."""
    logits: Tensor = network(*tensors(inputs, beside=network))
    is_real = np.arange(sizes.max()) < sizes[:, None]
    padded = logits.new_full((*is_real.shape, logits.shape[1]), -torch.inf)
    padded[tensors(is_real.nonzero(), beside=network)] = logits
    return padded.logsumexp(dim=1)


def _targets(pairs: Pairs, gold: list[Document], labels: list[Label]) -> tuple[Floats, Bools]:
    """Return (concept pairs, labels) twice: how surely a relation holds, and where that is known.

    A relation that has a score, as another model's do, is learned as that probability.
    """
    stated = {}
    for number, document in enumerate(gold):
        for each in document.relations:
            for ends in [(each.head, each.tail), (each.tail, each.head)][
                : 1 if each.directed else 2
            ]:
                stated[number, *ends, each.type] = 1.0 if each.score is None else each.score
    ids = pairs.concepts.ids
    keys = zip(pairs.documents.tolist(), pairs.heads, pairs.tails, strict=True)
    holds = [
        stated.get((doc, ids[a], ids[b], label.name), 0) for doc, a, b in keys for label in labels
    ]
    targets = np.array(holds, np.float32).reshape(pairs.fits.shape)
    is_labelled = np.array([[doc.is_labelled_for(label.name) for label in labels] for doc in gold])
    # A corpus cannot state a relation of a mention that has no id, so its silence means nothing.
    has_id = np.array([not each.startswith(UNLINKED_PREFIX) for each in ids], bool)
    is_known = is_labelled[pairs.documents] & (has_id[pairs.heads] & has_id[pairs.tails])[:, None]
    return targets, pairs.fits & (is_known | (targets > 0))
