"""Training settings, and the TOML files that hold them."""

import tomllib
from os import PathLike
from pathlib import Path
from typing import Annotated

import msgspec
from msgspec import Meta
from msgspec.structs import replace

from bioglean.errors import InputError
from bioglean.runtime.manifest import Credit

Count = Annotated[int, Meta(gt=0)]
Share = Annotated[float, Meta(ge=0, lt=1)]
Positive = Annotated[float, Meta(gt=0)]
Widths = Annotated[tuple[Count, ...], Meta(min_length=1)]


class Settings(msgspec.Struct, kw_only=True, frozen=True, forbid_unknown_fields=True):
    """A table of the config file. A misspelt key is an error."""


class Schedule(Settings, kw_only=True, frozen=True):
    epochs: Count = 30
    learning_rate: Positive = 3e-3
    weight_decay: Annotated[float, Meta(ge=0)] = 0.05
    max_gradient_norm: Positive = 1.0
    averaged_share: Share = 0.1


class TaggerConfig(Schedule, kw_only=True, frozen=True):
    lexicon: str | None = None
    batch_tokens: Count = 1000
    window_tokens: Count = 60
    character_width: Count = 25
    character_filters: Count = 64
    character_filter_widths: Widths = (3,)
    word_width: Count = 128
    units: Count = 128
    layers: Count = 1
    dropout: Share = 0.4
    word_dropout: Share = 0.2
    lexicon_dropout: Share = 0.1
    bfloat16: bool = False


class LinkerConfig(Settings, kw_only=True, frozen=True):
    strict_types: tuple[str, ...] = ("Chemical",)


class RelaterConfig(Schedule, kw_only=True, frozen=True):
    epochs: Count = 8
    weight_decay: Annotated[float, Meta(ge=0)] = 0.3
    batch_pairs: Count = 32
    vocabulary: Count = 20_000
    word_width: Count = 48
    position_width: Count = 16
    filter_widths: Widths = (1, 3, 7)
    maps: Count = 32
    hidden: Count = 64
    dropout: Share = 0.3
    word_dropout: Share = 0.1


class Config(Settings, kw_only=True, frozen=True):
    description: str = ""
    held_out_share: Annotated[float, Meta(gt=0, le=0.5)] = 0.1
    credits: dict[str, list[Credit]] = {}
    entities: TaggerConfig = TaggerConfig()
    links: LinkerConfig = LinkerConfig()
    relations: RelaterConfig = RelaterConfig()


def read_config(path: str | PathLike[str]) -> Config:
    """Read settings. A file that they name is looked for beside them."""
    try:
        config = msgspec.convert(tomllib.loads(Path(path).read_text("utf-8-sig")), Config)
    except OSError as error:
        raise InputError(f"{path}: cannot be read: {error.strerror}.") from None
    except (ValueError, msgspec.ValidationError) as error:
        raise InputError(f"{path}: {error}.") from None
    lexicon = config.entities.lexicon and str(Path(path).parent / config.entities.lexicon)
    return replace(config, entities=replace(config.entities, lexicon=lexicon))
