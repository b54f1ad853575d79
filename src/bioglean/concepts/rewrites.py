"""Words that can be swapped or dropped without changing a name's concept.

They are learned from names that differ in one word: `renal failure` and `kidney failure` share a
concept, as do `morphine` and `morphine sulfate`; `renal failure` and `heart failure` do not.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable
from itertools import permutations

from bioglean.concepts.names import Words

DROPPED = ""

Rewrites = dict[str, dict[str, float]]
"""For each word, its replacements and how often they keep the concept."""

_MAX_WORDS = 4
_MAX_SWAPS_IN_A_PLACE = 12
_MIN_CONCEPTS = 2
_MIN_SHARE, _SAFE_SHARE = 0.25, 0.7
_DOUBT = 2


def learn_rewrites(names: Iterable[tuple[Words, int]]) -> Rewrites:
    """Learn from (words, concept) pairs."""
    fillers: dict[tuple[str, int], set[str]] = defaultdict(set)
    for words, concept in names:
        if len(words) <= _MAX_WORDS:
            ordered = sorted(words)
            fillers[" ".join(ordered), concept].add(DROPPED)
            for place, word in enumerate(ordered):
                if len(word) > 2 and word.isalpha() and len(words) > 1:
                    fillers[" ".join(ordered[:place] + ordered[place + 1 :]), concept].add(word)

    contexts: dict[str, set[str]] = defaultdict(set)
    kept: Counter[tuple[str, str]] = Counter()
    concepts: dict[tuple[str, str], set[int]] = defaultdict(set)
    for (context, concept), alternatives in fillers.items():
        for word in alternatives:
            contexts[word].add(context)
        if len(alternatives) <= _MAX_SWAPS_IN_A_PLACE:
            for pair in permutations(alternatives, 2):
                kept[pair] += 1
                concepts[pair].add(concept)

    rewrites: Rewrites = defaultdict(dict)
    for word, other in sorted(pair for pair in kept if len(concepts[pair]) >= _MIN_CONCEPTS):
        # Counting concepts, not names, keeps one concept's many synonyms from making a rule.
        agreeing = len(concepts[word, other])
        differing = max(len(contexts[word] & contexts[other]) - kept[word, other], 0)
        share = agreeing / (agreeing + differing + _DOUBT)
        if word != DROPPED and share >= _MIN_SHARE:
            rewrites[word][other] = round(share, 2)
    return dict(rewrites)


def safe_rewrites(rewrites: Rewrites) -> Rewrites:
    """Keep the rewrites that can be trusted with no other evidence, best first."""
    safe: Rewrites = defaultdict(dict)
    ranked = ((-share, word, other) for word in rewrites for other, share in rewrites[word].items())
    for negated, word, other in sorted(ranked):
        if -negated >= _SAFE_SHARE:
            safe[word][other] = -negated
    return safe
