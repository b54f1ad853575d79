"""Adding a network to a stage of the base model, whose own files are left as they are."""

import logging
import shutil
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path

from bioglean.runtime.stack import add_member, next_folder
from bioglean.scoring.counts import Counts
from bioglean.training.config import BaseTypes

log = logging.getLogger("bioglean")

Judge = Callable[[Path], Mapping[str, Counts]]
"""Scores the stage, or the one network, in a folder on the held-out documents."""


def admit(
    stage: Path, labels: Sequence[str], *, earlier: Sequence[str], rule: BaseTypes, judge: Judge
) -> list[str]:
    """Let the network in the stage's `next_folder` answer for some labels, and return them."""
    folder = next_folder(stage)
    won = [label for label in labels if label not in earlier]
    if shared := [label for label in labels if label in earlier]:
        scores = judge(stage), judge(folder)
        for label in shared:
            old, new = (100 * each.get(label, Counts()).f1 for each in scores)
            is_won = new > old if rule == "better" else rule == "new"
            won += [label] * is_won
            verdict = "the new network takes over" if is_won else "the base keeps it"
            log.info("%s: held-out F1 of the base %.1f, new %.1f; %s", label, old, new, verdict)
    if not won:
        log.warning("%s: the new network adds nothing to the base model's.", stage.name)
        shutil.rmtree(folder)
        return []
    add_member(stage, won, earlier=earlier)
    return won
