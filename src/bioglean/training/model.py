"""From corpora to a model folder."""

from collections.abc import Collection
from importlib.metadata import version
from pathlib import Path

from bioglean.formats.reading import PathName
from bioglean.runtime.drafting import drafting, inherit
from bioglean.runtime.manifest import STAGE_NAMES, Manifest, ModelFolder, StageName
from bioglean.training.checkpoint import Finished, checkpointing
from bioglean.training.config import Config
from bioglean.training.corpus import Corpus, split
from bioglean.training.device import find_device
from bioglean.training.loop import Trainer
from bioglean.training.plan import plan
from bioglean.training.report import write_report
from bioglean.training.resources import Resources
from bioglean.training.stages import Stages
from bioglean.training.survey import survey


def train_model(
    output: PathName,
    corpora: list[Corpus],
    dev: Corpus | None,
    *,
    stages: Collection[str] | None,
    resources: Resources,
    config: Config,
    seed: int,
    device: str,
) -> Manifest:
    """Train some stages, and copy the others from the base model, if there is one."""
    place = find_device(device)
    survey(corpora, dev, inherited=resources.inherited("entities"))
    data = split(corpora, dev, share=config.held_out_share, seed=seed)
    wanted, concepts = plan(stages, data.training, resources)
    inputs = {
        "the data": (data, [each.name for each in corpora]),
        "the settings": (config, wanted, seed, device),
        "the version of bioglean": version("bioglean"),
        **resources.contents(),
    }
    with checkpointing(Path(output), inputs) as checkpoint:
        model = ModelFolder(checkpoint.folder, Manifest(description=config.description))
        maker = Stages(model, corpora, data, concepts, resources, config)
        trained: dict[StageName, Finished] = {}
        for name in STAGE_NAMES:
            done = checkpoint.finished(name)
            if name in wanted:
                trainer = Trainer(seed, place, checkpoint.loop_state(name))
                trained[name] = done or checkpoint.finish(name, maker.train(name, trainer))
                model.manifest.stages[name] = trained[name].record
            elif resources.base:
                inherit(model, resources.base, name)
        with drafting(output, config.description) as draft:
            for name in STAGE_NAMES:
                inherit(draft, model, name)
            write_report(trained, draft.path)
    return draft.manifest
