"""OBO files. Only the tags that name and place a term are parsed, so the rest cannot fail."""

import re

from bioglean.concepts.terminologies.entries import Entries
from bioglean.concepts.terminologies.ontology import Term
from bioglean.formats.source import Source

START = re.compile(r"^\s*(?:format-version:|\[Term\]\s*$)", re.MULTILINE | re.IGNORECASE)

_SYNONYM = re.compile(r'"((?:[^"\\]|\\.)*)"\s*(\w*)')
_INEXACT = ("broad", "narrow", "related")
# A `!` opens a comment only between spaces, since real files leave it unescaped in `!Kung`.
_AFTER_NAME = re.compile(r'(?:\s+\{[\w:]+=".*"\})?(?:\s+!(?:\s.*)?)?$')
_ESCAPE = re.compile(r"\\(.)")


def read_obo(source: Source) -> Entries:
    term: Term | None = None
    start = 0
    for number, line in source.lines():
        line = line.strip()
        if line.startswith("["):
            yield from _finished(term, source, start)
            term, start = Term() if line.lower().startswith("[term]") else None, number
        elif term and line and not line.startswith("!"):
            tag, colon, value = line.partition(":")
            try:
                if not colon:
                    raise ValueError(f"expected a tag, a colon and a value, not {line[:40]!r}.")
                _add(term, tag.strip().lower(), value.strip())
            except ValueError as error:
                raise source.bad_file(number, error) from None
    yield from _finished(term, source, start)


def _add(term: Term, tag: str, value: str) -> None:
    match tag:
        case "id" if term.id:
            raise ValueError(f"term {term.id} has a second id. A [Term] line may be missing.")
        case "id":
            term.id = _identifier(value)
        case "name":
            name = _AFTER_NAME.sub("", value) if "!" in value or "{" in value else value
            if term.name:
                term.synonyms.append(_unescaped(name))
            else:
                term.name = _unescaped(name)
        case "is_a":
            term.parents.append(_identifier(value))
        case "alt_id":
            term.alternative_ids.append(_identifier(value))
        case "replaced_by":
            term.replaced_by.append(_identifier(value))
        case "is_obsolete":
            term.is_obsolete = value.lower().startswith("true")
        case "synonym" | "exact_synonym" | "broad_synonym" | "narrow_synonym" | "related_synonym":
            if not (synonym := _SYNONYM.match(value)):
                raise ValueError("a synonym must stand between quotation marks.")
            is_inexact = tag.startswith(_INEXACT) or synonym[2].lower() in _INEXACT
            (term.inexact_synonyms if is_inexact else term.synonyms).append(_unescaped(synonym[1]))


def _finished(term: Term | None, source: Source, line: int) -> Entries:
    if term:
        if not term.id:
            raise source.bad_file(line, "this term has no id.")
        yield from term.entries(source.repairs)


def _identifier(value: str) -> str:
    """Modifiers and a comment may follow an id, which has no spaces."""
    return _unescaped(value.split(maxsplit=1)[0]) if value else ""


def _unescaped(text: str) -> str:
    return _ESCAPE.sub(lambda match: " " if match[1] in "ntW" else match[1], text).strip()
