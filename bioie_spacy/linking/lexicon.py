"""From a name to a concept id. Where it is in doubt it gives none: a wrong id is worse."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable
from functools import cached_property

from ..text.normalise import words_of
from .trigrams import TrigramIndex
from .variants import generalisations, stem_key, without_salt
from .vocabulary import Concept

FILLERS = frozenset(["of", "the", "in"])
NUMERALS = {"i": "1", "ii": "2", "iii": "3", "iv": "4"}
# What a name's vote for a concept weighs. Between equal votes, the more used concept wins.
USAGE, PREFERRED, SYNONYM = 1_000_000, 1_500_000, 200_000


def spelling_key(name: str) -> str:
    """The same for "IL-6" and "Il6"."""
    return "".join(words_of(name))


def bag_key(name: str) -> str:
    """The same for "Failure, Renal" and "renal failure"."""
    words = (NUMERALS.get(word, word) for word in words_of(name) if word not in FILLERS)
    return " ".join(sorted(words))


def marks(key: str) -> list[str]:
    """Numbers and single letters, which tell "hepatitis B" from "hepatitis C"."""
    return re.findall(r"\b(?:\d+|[a-z])\b", key)


def index_names(concepts: Iterable[Concept]) -> dict[str, dict[str, str]]:
    """The id for each key. A key that two concepts claim equally gets the empty id."""
    votes: dict[str, dict[str, Counter[str]]] = {
        "spellings": defaultdict(Counter),
        "bags": defaultdict(Counter),
    }
    for concept in concepts:
        weights = [(name, SYNONYM if i else PREFERRED) for i, name in enumerate(concept.names)]
        weights += [(name, USAGE * count) for name, count in concept.usage.items()]
        popularity = sum(concept.usage.values())
        for name, weight in ((name, weight + popularity) for name, weight in weights):
            votes["spellings"][spelling_key(name)][concept.id or ""] += weight
            # In a systematic name the order matters: 2-amino-4-nitro is not 4-amino-2-nitro.
            if len(marks(bag_key(name))) < 2:
                votes["bags"][bag_key(name)][concept.id or ""] += weight

    def winner(tally: Counter[str]) -> str:
        (best, most), *others = tally.most_common(2)
        return "" if others and (others[0][1] == most or most < USAGE) else best

    return {
        table: {key: winner(tally) for key, tally in keys.items() if key}
        for table, keys in votes.items()
    }


class Lexicon:
    """The names of one entity label."""

    def __init__(self, spellings: dict[str, str], bags: dict[str, str]) -> None:
        self.spellings = spellings
        self.bags = bags

    def exact(self, name: str) -> str | None:
        return (
            self.spellings.get(spelling_key(name))
            or self.bags.get(bag_key(name))
            or self.spellings.get("".join(without_salt(words_of(name))))
            or None
        )

    def loose(self, name: str) -> str | None:
        """The concept of a variant of the name or, failing that, of its more general end."""
        words = words_of(name)
        for variant in (words, *generalisations(words)):
            key = stem_key([word for word in variant if word not in FILLERS])
            if concept := self.exact(" ".join(variant)) or self.stems.get(key):
                return concept
        return None

    @cached_property
    def stems(self) -> dict[str, str]:
        tallies: dict[str, dict[str, int]] = defaultdict(lambda: defaultdict(int))
        for key, concept in self.bags.items():
            # "Kidney Diseases" has the better claim than "Kidney Injury" to the other variants.
            tallies[stem_key(key.split())][concept] += 3 if "disease" in key else 1
        return {key: max(tally, key=tally.__getitem__) for key, tally in tallies.items()}

    def nearest(self, name: str, min_similarity: float) -> str | None:
        """The concept of the most alike name that has the same numbers and single letters."""
        key = bag_key(name)
        if not self.bags or len(key) < 6:
            return None
        for other in self.trigrams.alike(key, min_similarity):
            if marks(other) == marks(key):
                return self.bags[other] or None
        return None

    @cached_property
    def trigrams(self) -> TrigramIndex:
        return TrigramIndex(list(self.bags))
