"""Building one type's index from a terminology and from a corpus's linked mentions."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple, TypeVar

from bioglean.concepts.dictionary import OWN_SENSE, Dictionary, Entry
from bioglean.concepts.index import Index, IndexSettings, Match, exact_match
from bioglean.concepts.names import Words, key_of, stems_of, words_of
from bioglean.concepts.overlap import PRIOR, Features, OverlapIndex, Phrase, Stems
from bioglean.concepts.rewrites import Rewrites, learn_rewrites
from bioglean.concepts.terminology import Concept
from bioglean.runtime.manifest import write_json
from bioglean.runtime.tally import Tally

# Each document that uses a name has one vote. One alone outvotes a synonym, not a preferred name.
_PREFERRED_VOTES, _SYNONYM_VOTES = 1.5, 0.5
_SAFE_REWRITE = 0.7
_PRIOR_PRECISIONS: dict[Match, float] = {
    "exact": 0.98,
    "short": 0.7,
    "learned": 0.95,
    "variant": 0.85,
    "broader": 0.7,
}
_PRIOR_WEIGHT = 10
_NO_ANSWER = -1
_LONGEST_ABBREVIATION = 5

Key = TypeVar("Key", bound=Hashable)
Votes = dict[int, float]
Taught = dict[Words, Counter[int]]
"""For each name, how many documents give it each answer."""


class Example(NamedTuple):
    """A name in one document, with the ids that it was linked to there, if any."""

    document: int
    name: str
    ids: tuple[str, ...]


def build_index(
    folder: Path,
    concepts: Sequence[Concept],
    examples: Iterable[Example],
    *,
    is_strict: bool,
    unknown: Tally,
) -> None:
    """Write an index. Examples whose ids the terminology lacks are counted in `unknown`."""
    folder.mkdir(parents=True)
    taught, combinations = _taught(concepts, examples, unknown)
    listed = [
        (words, row, _SYNONYM_VOTES if place else _PREFERRED_VOTES)
        for row, concept in enumerate(concepts)
        for place, name in enumerate(concept.names)
        if (words := words_of(name))
    ]
    learned = [
        (words, answer, count)
        for words, answers in taught.items()
        for answer, count in answers.items()
        if answer != _NO_ANSWER
    ]
    listed_keys = _votes((key_of(words), row, votes) for words, row, votes in listed)
    if is_strict:
        learned = [each for each in learned if not _contradicts(*each[:2], listed_keys)]
    pairs = [(words, answer) for words, answer, _ in listed + learned]
    entries = _elect(listed_keys, ((key_of(name), row, count) for name, row, count in learned))
    for key in filter(listed_keys.__contains__, map(key_of, taught)):
        votes = listed_keys[key]
        if votes[own := _winner(votes)] == _PREFERRED_VOTES and entries[key].answer != own:
            entries[key + OWN_SENSE] = Entry(own, votes[own] / sum(votes.values()), False)
    Dictionary.write(folder, concepts, combinations, entries)
    if not is_strict:
        _write_overlap(folder, listed, learned, len(concepts) + len(combinations))
    settings = IndexSettings(
        is_strict=is_strict,
        names=len(listed),
        rewrites=_safe(learn_rewrites(pairs)),
        precisions=_PRIOR_PRECISIONS,
    )
    write_json(settings, folder / "settings.json")
    write_json(_calibrated(Index(folder), taught, listed_keys), folder / "settings.json")


def _taught(
    concepts: Sequence[Concept], examples: Iterable[Example], unknown: Tally
) -> tuple[Taught, list[tuple[int, ...]]]:
    rows = {concept.id: row for row, concept in enumerate(concepts)}
    combinations: dict[tuple[int, ...], int] = {}
    taught: Taught = defaultdict(Counter)
    for _, words, ids in dict.fromkeys((doc, words_of(name), ids) for doc, name, ids in examples):
        if missing := [each for each in ids if each not in rows]:
            unknown.add("names with an id that is not in the terminology, not learned", missing[0])
        elif words:
            found = tuple(rows[each] for each in ids)
            if len(found) > 1:
                found = (combinations.setdefault(found, len(concepts) + len(combinations)),)
            taught[words][found[0] if found else _NO_ANSWER] += 1
    return taught, list(combinations)


def _contradicts(words: Words, answer: int, listed: Mapping[str, Votes]) -> bool:
    """Say whether the terminology gives a name, other than an abbreviation, to other concepts."""
    key = key_of(words)
    return len(key) > _LONGEST_ABBREVIATION and answer not in listed.get(key, [answer])


def _votes(names: Iterable[tuple[Key, int, float]]) -> dict[Key, Votes]:
    """Give each concept its best vote for a key: listing a name twice adds nothing."""
    votes: dict[Key, Votes] = defaultdict(dict)
    for key, answer, count in names:
        votes[key][answer] = max(votes[key].get(answer, 0), count)
    return dict(votes)


def _elect(
    listed: Mapping[Key, Votes], learned: Iterable[tuple[Key, int, int]]
) -> dict[Key, Entry]:
    added: dict[Key, Votes] = {}
    for key, answer, count in learned:
        votes = added.setdefault(key, dict(listed.get(key, {})))
        votes[answer] = votes.get(answer, 0) + count
    entries = {}
    for key, votes in {**listed, **added}.items():
        answer = _winner(votes)
        share = votes[answer] / sum(votes.values())
        entries[key] = Entry(answer, share, answer not in listed.get(key, ()))
    return entries


def _winner(votes: Mapping[int, float]) -> int:
    return max(votes, key=votes.__getitem__)


def _safe(rewrites: Rewrites) -> Rewrites:
    """Keep the rewrites that can be trusted with no other evidence, best first."""
    safe: Rewrites = defaultdict(dict)
    ranked = ((-share, word, other) for word in rewrites for other, share in rewrites[word].items())
    for negated, word, other in sorted(ranked):
        if -negated >= _SAFE_REWRITE:
            safe[word][other] = -negated
    return safe


def _write_overlap(
    folder: Path,
    listed: list[tuple[Words, int, float]],
    learned: list[tuple[Words, int, int]],
    answers: int,
) -> None:
    def stems(words: Words) -> Stems:
        return frozenset(stems_of(words))

    entries = _elect(
        _votes((stems(words), row, votes) for words, row, votes in listed),
        ((stems(words), answer, count) for words, answer, count in learned),
    )
    phrases = {
        key: Phrase(each.answer, 0, not each.is_learned) for key, each in entries.items() if key
    }
    documents = [0] * answers
    for _, answer, count in learned:
        documents[answer] += count
    swaps = learn_rewrites((tuple(key), phrase.answer) for key, phrase in phrases.items())
    OverlapIndex.write(folder, phrases, documents, swaps)


def _calibrated(index: Index, taught: Taught, listed: Mapping[str, Votes]) -> IndexSettings:
    """Link each example as if its document had not been seen, and fit the scores to the results."""
    outcomes: dict[Match, list[bool]] = defaultdict(list)
    features: list[Features] = []
    labels = []
    for words, answers in taught.items():
        key = key_of(words)
        for answer, count in answers.items():
            others = answers - Counter([answer])
            others.pop(_NO_ANSWER, None)
            if key in listed:
                outcomes[exact_match(key)] += [answer in listed[key]] * count
            elif others:
                outcomes["learned"] += [answer in others] * count
            elif found := index.look_up_variant(words):
                outcomes["variant"] += [answer == found[0].answer] * count
            elif entry := index.look_up_broader(words):
                outcomes["broader"] += [answer == entry.answer] * count
        if index.overlap and key not in listed:
            answer, count = answers.most_common(1)[0]
            candidates = index.overlap.search(words, held_out=Phrase(answer, count, False))
            features += candidates.values()
            labels += [each == answer for each in candidates]
    settings = index.settings
    settings.ranker = PRIOR.fitted(features, labels)
    for match, prior in _PRIOR_PRECISIONS.items():
        right, total = sum(outcomes[match]), len(outcomes[match])
        settings.precisions[match] = round(
            (right + prior * _PRIOR_WEIGHT) / (total + _PRIOR_WEIGHT), 3
        )
    return settings
