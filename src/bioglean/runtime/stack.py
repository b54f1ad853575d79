"""A stage that has grown: the base model's network as it was, and later ones in subfolders."""

from collections.abc import Collection, Sequence
from pathlib import Path

import msgspec

from bioglean.runtime.manifest import write_json

_STACK_FILE = "stack.json"


class Member(msgspec.Struct):
    """One network. It answers for `labels`, and was the first to know those `introduced`."""

    folder: str
    labels: list[str]
    introduced: list[str]


def members_of(stage: Path) -> list[Member]:
    """Return a stage's networks, the oldest first, or none if it is a single network."""
    path = stage / _STACK_FILE
    return msgspec.json.decode(path.read_bytes(), type=list[Member]) if path.exists() else []


def next_folder(stage: Path) -> Path:
    return stage / f"added-{len(members_of(stage)) or 1}"


def add_member(stage: Path, labels: Sequence[str], *, earlier: Collection[str]) -> None:
    """Make the network in `next_folder` answer for `labels`, in a stage that knew `earlier`."""
    members = members_of(stage) or [Member(".", [*earlier], [*earlier])]
    for member in members:
        member.labels = [each for each in member.labels if each not in labels]
    introduced = [each for each in labels if each not in earlier]
    members.append(Member(next_folder(stage).name, [*labels], introduced))
    write_json(members, stage / _STACK_FILE)


def first_with(stage: Path, part: str) -> Path | None:
    """Return a part of the oldest network that has it, which is the one that others share."""
    paths = [stage / part, *(stage / member.folder / part for member in members_of(stage))]
    return next(filter(Path.exists, paths), None)
