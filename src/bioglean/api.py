"""The Python calls behind `train`, `evaluate`, `info` and `vectors map`."""

from collections.abc import Callable, Collection, Iterable

from bioglean.coding import Coder
from bioglean.document import CodedTerm, Document, MappedTerm
from bioglean.errors import InputError, UsageError
from bioglean.formats import reading
from bioglean.formats.reading import PathName, each_path
from bioglean.formats.terms.table import TermTable
from bioglean.pipeline import Given, Pipeline, load
from bioglean.runtime.drafting import check_model_path
from bioglean.runtime.extras import require
from bioglean.runtime.manifest import Manifest, ModelFolder
from bioglean.runtime.progress import progress
from bioglean.scoring.evaluation import Scores, score
from bioglean.scoring.mapping import MappingScores, score_mapping
from bioglean.training.config import Config, MappingConfig, checked, read_config
from bioglean.vectors.alignment import MappingReport
from bioglean.vectors.table import Vectors


def train(
    corpora: PathName | Iterable[PathName],
    output: PathName,
    *,
    dev: PathName | None = None,
    stages: Collection[str] | None = None,
    terms: PathName | None = None,
    type: str | None = None,
    base: PathName | None = None,
    vectors: PathName | None = None,
    config: PathName | None = None,
    seed: int = 0,
    read: Callable[[PathName], Iterable[Document]] = reading.read,
) -> Manifest:
    """Train the stages that the corpora have labels for, or those named, into a model folder.

    The other stages are copied from `base`, if there is one. Links need `terms`, whose `type`
    is as for `read_terminology`. To read the corpora with options, pass
    `read=functools.partial(bioglean.read, encoding=...)`.
    """
    require("train")
    from bioglean.training.corpus import read_corpus
    from bioglean.training.model import train_model
    from bioglean.training.resources import Resources

    check_model_path(output)
    settings = read_config(config) if config else Config()
    inherited = ModelFolder.open(base) if base else None
    return train_model(
        output,
        [read_corpus(path, read) for path in each_path(corpora)],
        read_corpus(dev, read) if dev else None,
        stages=stages,
        resources=Resources(vectors, terms, settings.entities, inherited, type),
        config=settings,
        seed=seed,
    )


def evaluate(
    gold: Iterable[Document],
    *,
    model: Pipeline | PathName | None = None,
    predicted: Iterable[Document] | None = None,
    given: Given | None = None,
) -> Scores:
    """Score a model, by default the bundled one, or predictions that were made earlier."""
    _check_one_of(model, predicted)
    documents = list(gold)
    if not any(document.mentions for document in documents):
        raise InputError("The gold documents have no annotations to score against.")
    if predicted is None:
        pipeline = model if isinstance(model, Pipeline) else load(model)
        predicted = []
        with progress("Predicting", len(documents)) as advance:
            for document in pipeline.stream(documents, given=given):
                predicted.append(document)
                advance(1)
        if pipeline.linker and given != "links":
            documents = [*map(pipeline.linker.with_current_ids, documents)]
    return score(documents, predicted)


def evaluate_mapping(
    gold: Iterable[CodedTerm],
    *,
    model: Pipeline | PathName | None = None,
    predicted: Iterable[MappedTerm] | None = None,
    type: str | None = None,
) -> MappingScores:
    """Score a model, or what it mapped earlier, against terms that a person has coded."""
    _check_one_of(model, predicted)
    rows = list(gold)
    if not rows:
        raise InputError("There are no gold terms to score against.")
    if predicted is None:
        table = TermTable.of(row.term for row in rows)
        predicted = Coder(model, type=type).answers(table, show_progress=True)
    return score_mapping(rows, predicted)


def _check_one_of(model: object, predicted: object) -> None:
    if predicted is not None and model is not None:
        raise UsageError("Give a model or predictions, not both.")


def map_vectors(
    source: Vectors,
    target: Vectors,
    *,
    fill: bool = False,
    config: MappingConfig | None = None,
    seed: int = 0,
) -> tuple[Vectors, MappingReport]:
    """Project every source vector into the target's space, and report how well that went.

    With `fill`, return the target's own vectors, and mapped ones only for the words that it lacks.
    """
    require("train")
    from bioglean.training.mapping import map_onto

    return map_onto(source, target, checked(config or MappingConfig()), fill=fill, seed=seed)


def info(model: PathName | None = None) -> Manifest:
    """Return a model's manifest, after checking its files."""
    return ModelFolder.open(model).manifest
