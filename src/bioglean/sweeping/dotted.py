"""Settings by their dotted names, such as `relations.maps`, and the TOML that states them."""

import json
import re
from collections.abc import Iterator, Mapping
from typing import Any

Dotted = dict[tuple[str, ...], Any]
"""Each value by the keys that lead to it. A key may have dots of its own, as a file's name does."""


def flattened(tables: Mapping[str, Any], above: tuple[str, ...] = ()) -> Dotted:
    settings: Dotted = {}
    for key, value in tables.items():
        keys = (*above, key)
        settings |= flattened(value, keys) if isinstance(value, dict) else {keys: value}
    return settings


def as_toml(settings: Dotted) -> str:
    return "".join(f"{line}\n" for line in _assignments(settings))


def _assignments(settings: Dotted) -> Iterator[str]:
    for keys, value in settings.items():
        name = ".".join(key if re.fullmatch(r"[\w-]+", key, re.A) else _value(key) for key in keys)
        yield f"{name} = {_value(value)}"


def _value(value: object) -> str:
    if isinstance(value, dict):
        return f"{{ {', '.join(_assignments(flattened(value)))} }}"
    if isinstance(value, list):
        return f"[{', '.join(map(_value, value))}]"
    return json.dumps(value, ensure_ascii=False) if isinstance(value, str | bool) else str(value)
