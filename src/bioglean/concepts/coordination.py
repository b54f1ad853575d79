"""Spelling out the names that a coordination runs together."""

import re

_CONJUNCTION = re.compile(r",? (?:and/or|and|or) |, |(?<=[a-z]{3})/(?=[a-z]{3})", re.IGNORECASE)
_PREPOSITION = re.compile(r".* (?:of|in|to)(?: the)? ", re.IGNORECASE)
_LISTING = re.compile(
    r"[;；，、+。\n]|,(?!\d)|合并|伴有?|并发?| with | & "
    r"|(?<=[\u4e00-\u9fff])\s+(?=[\u4e00-\u9fff])",
    re.IGNORECASE,
)
_MAX_PARTS, _MAX_LISTED = 6, 12


def conjuncts(name: str) -> list[str]:
    """Turn `renal and hepatic failure` into `renal failure` and `hepatic failure`.

    Returns nothing for a name that is not a coordination.
    """
    parts = [part for part in _CONJUNCTION.split(name) if part.strip()]
    if not 2 <= len(parts) <= _MAX_PARTS:
        return []
    first, last = parts[0].split(), parts[-1].split()
    if shared := _PREPOSITION.match(parts[0]):  # cancer of the ureter or bladder
        return [parts[0], *(shared[0] + part for part in parts[1:])]
    if len(last) > 1:  # renal and hepatic failure
        ends = (last[len(part.split()) :] or last[-1:] for part in parts[:-1])
        return [
            *(" ".join([part, *end]) for part, end in zip(parts, ends, strict=False)),
            parts[-1],
        ]
    # cleft lip and palate
    return [parts[0], *(" ".join([*first[:-1], part]) for part in parts[1:])]


def parts_of(term: str) -> list[str]:
    """Return the several things that a term lists, or nothing if it names one."""
    parts = [part for part in _LISTING.split(term) if any(map(str.isalpha, part))]
    listed = [each for part in parts for each in conjuncts(part) or [part]]
    return conjuncts(term) or (listed[:_MAX_LISTED] if len(listed) > 1 else [])
