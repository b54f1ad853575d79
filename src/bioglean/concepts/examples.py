"""What examples teach: the answers that people gave for names, as concepts of the terminology."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from bioglean.concepts.dictionary import UNLISTED, Answer
from bioglean.concepts.election import Election
from bioglean.concepts.names import Words, words_of
from bioglean.concepts.terminology import Concept
from bioglean.runtime.tally import Tally


class Example(NamedTuple):
    """A name in one document or row, with its answers there: ids, names, or none."""

    document: int
    name: str
    answers: tuple[str, ...]


class Taught(NamedTuple):
    """A name, and how many documents give it each answer."""

    name: str
    words: Words
    answers: Counter[Answer]


def places_of_ids(concepts: Sequence[Concept]) -> dict[str, int]:
    alternatives = {old: row for row, each in enumerate(concepts) for old in each.alternative_ids}
    return alternatives | {each.id: row for row, each in enumerate(concepts)}


def resolve(
    examples: Iterable[Example], rows: dict[str, int], election: Election, unknown: Tally
) -> list[Taught]:
    """Gather the examples of each name. Answers that the terminology lacks are counted."""

    def row_of(answer: str) -> int:
        row = rows.get(answer, UNLISTED)
        if row == UNLISTED and (entry := election.listed_entry(answer)):
            [row] = entry.answer
        if row == UNLISTED:
            unknown.add("answers that are not in the terminology, not learned", answer)
        return row

    names: dict[Words, str] = {}
    answers: dict[Words, Counter[Answer]] = defaultdict(Counter)
    orders: dict[frozenset[int], Answer] = {}
    seen = set()
    for document, name, given in examples:
        words = words_of(name)
        if words and (document, words, given) not in seen:
            seen.add((document, words, given))
            answer = tuple(dict.fromkeys(map(row_of, given)))
            names.setdefault(words, name)
            answers[words][orders.setdefault(frozenset(answer), answer)] += 1
    return [Taught(names[words], words, counts) for words, counts in answers.items()]
