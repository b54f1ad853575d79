"""The `[sweep]` table of a config file, and the variants of that config which it asks for."""

import tomllib
from collections.abc import Iterator
from difflib import get_close_matches
from itertools import product
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated, Any, Literal, NamedTuple

import msgspec
from msgspec import Meta

from bioglean.errors import InputError
from bioglean.runtime.manifest import STAGE_NAMES, StageName
from bioglean.sweeping.dotted import Dotted, as_toml, flattened
from bioglean.training.config import Config, Count, Settings, read_config

VECTORS = ("vectors",)
"""The one setting that a sweep can vary and a config does not have."""

_Seeds = Annotated[tuple[Annotated[int, Meta(ge=0, lt=2**32)], ...], Meta(min_length=1)]


class Protocol(Settings, kw_only=True, frozen=True):
    """The keys of `[sweep]` that name no setting. `seeds` is a list of them, or how many."""

    design: Literal["grid", "one-at-a-time"] = "grid"
    seeds: Count | _Seeds = 1
    folds: Annotated[int, Meta(ge=2)] | None = None
    given: Literal["text", "mentions", "links"] | None = None

    @property
    def each_seed(self) -> list[int]:
        return [*dict.fromkeys(range(self.seeds) if isinstance(self.seeds, int) else self.seeds)]


class Variant(NamedTuple):
    """The file's config with some `changes`. `toml` states it for `train`, from any folder."""

    changes: dict[str, Any]
    config: Config
    vectors: str | None
    toml: str


class Design(NamedTuple):
    protocol: Protocol
    variants: list[Variant]

    @property
    def stages(self) -> dict[StageName, str]:
        """The stages whose own settings vary, each with one of those."""
        names = (name for variant in self.variants for name in variant.changes)
        return {
            stage: name
            for name in names
            for stage in STAGE_NAMES
            if name.partition(".")[0].endswith(stage)
        }


def read_design(path: Path) -> Design:
    """Read a sweep, and hold every variant to the rules of a config."""
    try:
        tables = tomllib.loads(path.read_text("utf-8-sig"))
        table = tables.pop("sweep", None)
        if not isinstance(table, dict):
            raise ValueError("has no [sweep] table, with a line such as entities.units = [64, 128]")
        own = {key: table.pop(key) for key in Protocol.__struct_fields__ if key in table}
        protocol = msgspec.convert(own, Protocol)
        msgspec.convert(tables, Config)
        values = _values(table)
        fixed, folder = flattened(tables), path.resolve().parent
        return Design(protocol, [_variant(fixed, x, folder) for x in _changes(values, protocol)])
    except OSError as error:
        raise InputError(f"{path}: cannot be read: {error.strerror}.") from None
    except ValueError as error:
        raise InputError(f"{path}: {error}.") from None


def _values(table: dict[str, Any]) -> Dotted:
    """Return the values to try for each setting, whose dotted name may be in quotes."""
    defaults = msgspec.to_builtins(Config())
    del defaults["mapping"]  # It is for `vectors map`, and no stage reads it.
    known = [".".join(keys) for keys in (*flattened(defaults), VECTORS)]
    values: Dotted = {}
    for (first, *rest), options in flattened(table).items():
        keys = (*first.split("."), *rest)
        name, is_free_key = ".".join(keys), len(keys) == 2 and defaults.get(keys[0]) == {}
        if name not in known and not is_free_key:
            near = get_close_matches(name, [*known, *Protocol.__struct_fields__], 1, cutoff=0.4)
            hint = f"; the nearest is {near[0]}" if near else ""
            raise ValueError(f"[sweep] {name}: training has no such setting{hint}")
        if not isinstance(options, list) or not options:
            raise ValueError(f"[sweep] {name}: expected a list of the values to try")
        values[keys] = [each for n, each in enumerate(options) if each not in options[:n]]
    return values


def _changes(values: Dotted, protocol: Protocol) -> Iterator[Dotted]:
    if protocol.design == "grid":
        yield from (dict(zip(values, each, strict=True)) for each in product(*values.values()))
    else:
        yield {}
        yield from ({keys: each} for keys, options in values.items() for each in options)


def _variant(fixed: Dotted, changes: Dotted, folder: Path) -> Variant:
    for keys, value in changes.items():
        _check(keys, value)
    settings = {keys: _located(keys, value, folder) for keys, value in (fixed | changes).items()}
    vectors = settings.pop(VECTORS, None)
    toml = as_toml(settings)
    # Read as `train` reads it, so that one setting has the same bearing on another.
    with TemporaryDirectory() as scratch:
        (file := Path(scratch, "variant.toml")).write_text(toml, "utf-8")
        config = read_config(file)
    return Variant(
        {".".join(keys): value for keys, value in changes.items()}, config, vectors, toml
    )


def _check(keys: tuple[str, ...], value: object) -> None:
    line = as_toml({keys: value}).strip()
    try:
        if keys == VECTORS:
            msgspec.convert(value, Annotated[str, Meta(min_length=1)])
        else:
            msgspec.convert(tomllib.loads(line), Config)
    except msgspec.ValidationError as error:
        cause = str(error).partition(" - at ")[0]
        hint = ". Each value is a list here, as in [[3], [3, 5]]" * ("`array`, got" in cause)
        raise ValueError(f"[sweep] {line}: {cause}{hint}") from None


def _located(keys: tuple[str, ...], value: Any, folder: Path) -> Any:
    """Look for files beside the config. Vectors and encoders may also go by a name."""
    may_be_file = keys == VECTORS or keys[-2:] == ("encoder", "name")
    if value and (keys == ("entities", "lexicon") or (may_be_file and (folder / value).exists())):
        return str(folder / value)
    return value
