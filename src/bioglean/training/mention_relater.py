"""Training the stage that finds relations between mentions."""

import math
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import torch
from torch import Tensor, nn

from bioglean.arrays import Floats, Ints
from bioglean.document import Document
from bioglean.errors import InputError
from bioglean.relations.labels import Label, best_threshold
from bioglean.relations.mentions.parses import Parser
from bioglean.relations.mentions.passages import Passages, Reach, verdicts_of
from bioglean.relations.mentions.relater import (
    SETTINGS_FILE,
    MentionRelater,
    MentionRelaterSettings,
    probabilities,
)
from bioglean.runtime.manifest import write_json
from bioglean.runtime.tally import Tally
from bioglean.text.batch import Batch
from bioglean.training.config import MentionRelaterConfig
from bioglean.training.corpus import Split, draw, weights_of
from bioglean.training.curve import Curve
from bioglean.training.device import array, precision, tensors
from bioglean.training.loop import Trainer
from bioglean.training.passage_readers import PassageReader

_UNKNOWN = -100
_MAX_SENTENCES_APART, _REACHED_SHARE = 4, 0.98
_TEMPERATURES = np.geomspace(0.5, 4, 31)


def train_mention_relater(
    folder: Path,
    data: Split,
    trainer: Trainer,
    *,
    labels: list[Label],
    reader: PassageReader,
    config: MentionRelaterConfig,
) -> Curve:
    """Write a relater into `folder`. The held-out documents set its scores and its threshold."""
    batches = [*map(Batch, data)]
    settings = MentionRelaterSettings(
        labels=labels,
        reach=Reach(_sentences_apart(batches[0]), config.context, config.path_only),
        parser=config.parser if config.tag_width or config.path_only else None,
        has_encoder=bool(config.encoder.name),
    )
    parser = Parser(settings.parser) if settings.parser else None
    training, held_out = (_Examples(each, settings, parser, reader) for each in batches)
    training.unlearnable.report("relations")
    schedule = config.encoder if settings.has_encoder else config
    task = _Classifying(training, held_out, config, bfloat16=schedule.bfloat16)
    curve = trainer.fit(reader, task, schedule, rates=reader.rates)

    reader.export(folder, training.encode(np.arange(len(training.targets))[:2], None))
    write_json(settings, folder / SETTINGS_FILE)
    _, logits = MentionRelater(folder).judge(batches[1])
    _calibrate(settings, logits, held_out.targets)
    write_json(settings, folder / SETTINGS_FILE)
    return curve


class _Examples:
    """A corpus's candidate pairs, each with its class."""

    def __init__(
        self,
        batch: Batch,
        settings: MentionRelaterSettings,
        parser: Parser | None,
        reader: PassageReader,
    ) -> None:
        passages = Passages(
            batch, settings.labels, settings.reach, parser(batch) if parser else None
        )
        self.unlearnable = Tally()
        self.encode, self._fits = reader.encoding(batch, passages), passages.fits
        self.targets = _targets(passages, batch.documents, settings.labels, self.unlearnable)
        self.weights = weights_of(batch.documents)[passages.documents] * (self.targets != _UNKNOWN)
        starts, afters = passages.extents(np.arange(len(passages)))
        self._lengths = afters - starts

    def logits(
        self, reader: PassageReader, pairs: Ints, noise: np.random.Generator | None
    ) -> Tensor:
        fits, *inputs = tensors([self._fits[pairs], *self.encode(pairs, noise)], beside=reader)
        logits: Tensor = reader(*inputs)
        return logits.masked_fill(~fits, -torch.inf)

    def batches(self, size: int, random: np.random.Generator) -> Iterator[Ints]:
        """Yield one epoch's pairs, with those of like length together."""
        drawn = draw(self.weights, random)
        order = drawn[np.argsort(self._lengths[drawn] * random.uniform(0.8, 1.2, len(drawn)))]
        return (order[at : at + size] for at in random.permutation(range(0, len(order), size)))


class _Classifying:
    name = "relations"

    def __init__(
        self,
        training: _Examples,
        held_out: _Examples,
        config: MentionRelaterConfig,
        *,
        bfloat16: bool,
    ) -> None:
        if not (training.targets > 0).any():
            raise InputError("No relation in the corpus joins two mentions that are near enough.")
        self._training, self._held_out = training, held_out
        self._config, self._bfloat16 = config, bfloat16

    def batch_count(self) -> int:
        return math.ceil(float(self._training.weights.sum()) / self._config.batch_pairs)

    def losses(self, network: PassageReader, random: np.random.Generator) -> Iterator[Tensor]:
        examples, config = self._training, self._config
        for pairs in examples.batches(config.batch_pairs, random):
            with precision(network, bfloat16=self._bfloat16):
                logits = examples.logits(network, pairs, random)
            [targets] = tensors([examples.targets[pairs]], beside=network)
            loss = nn.functional.cross_entropy(logits, targets)
            if config.l2:
                loss = loss + config.l2 * sum(each.square().sum() for each in network.parameters())
            yield loss

    def score(self, network: PassageReader) -> float:
        examples = self._held_out
        found = np.zeros_like(examples.targets)
        for pairs in examples.batches(self._config.batch_pairs, np.random.default_rng(0)):
            found[pairs] = array(examples.logits(network, pairs, None)).argmax(axis=1)
        right = np.count_nonzero((found == examples.targets) & (found > 0))
        return float(2 * right / max((found > 0).sum() + (examples.targets > 0).sum(), 1))


def _sentences_apart(batch: Batch) -> int:
    """Return how far apart nearly all of a corpus's related mentions are, in sentences."""
    gaps = []
    for analysis in batch.analyses:
        starts = {each.id: (each.start, each.end) for each in analysis.document.mentions}
        for each in analysis.document.relations:
            if each.level == "mention":
                firsts, _ = analysis.token_spans([starts[each.head], starts[each.tail]])
                gaps.append(np.ptp(analysis.sentences.searchsorted(firsts, "right")))
    return min(int(np.quantile(gaps, _REACHED_SHARE, method="higher")), _MAX_SENTENCES_APART)


def _targets(
    passages: Passages, documents: list[Document], labels: list[Label], unlearnable: Tally
) -> Ints:
    """Return each pair's class. Where none is stated, that is known only if every label is."""
    ids = [each.id for each in passages.mentions]
    keys = zip(passages.documents.tolist(), passages.firsts, passages.seconds, strict=True)
    rows = {(document, ids[a], ids[b]): row for row, (document, a, b) in enumerate(keys)}
    classes = {(x.label.name, x.is_reversed): n for n, x in enumerate(verdicts_of(labels), 1)}
    is_whole = np.array([all(each.is_labelled_for(x.name) for x in labels) for each in documents])
    targets = np.where(is_whole[passages.documents], 0, _UNKNOWN)
    for number, document in enumerate(documents):
        for each in document.relations:
            if each.level != "mention" or (each.type, False) not in classes:
                continue
            is_reversed = (number, each.tail, each.head) in rows
            row = rows.get(
                (number, *((each.tail, each.head) if is_reversed else (each.head, each.tail)))
            )
            found = classes.get((each.type, is_reversed)) or classes[each.type, False]
            if row is None or not passages.fits[row, found]:
                unlearnable.add(
                    "relations between mentions too far apart, not learned", document.id
                )
            elif targets[row] > 0 and targets[row] != found:
                unlearnable.add(
                    "second relations of one pair of mentions, not learned", document.id
                )
            else:
                targets[row] = found
    return targets


def _calibrate(settings: MentionRelaterSettings, logits: Floats, targets: Ints) -> None:
    """Choose the temperature by log loss, and then the threshold by F1."""
    logits, targets = logits[targets != _UNKNOWN], targets[targets != _UNKNOWN]
    if not targets.any():
        return
    rows = np.arange(len(targets))
    settings.temperature = round(
        max(
            _TEMPERATURES,
            key=lambda each: np.log(probabilities(logits / each)[rows, targets] + 1e-4).sum(),
        ).item(),
        3,
    )
    scores = probabilities(logits / settings.temperature)[:, 1:]
    are_right = (1 + scores.argmax(axis=1) == targets).astype(float)
    settings.threshold = best_threshold(scores.max(axis=1), are_right, (targets > 0).sum())
