"""Features of a concept pair as a whole: its weight in the document, and what is known of it."""

from bisect import bisect_right
from collections import defaultdict

from spacy.tokens import Doc

from .candidates import Argument, Candidate
from .knowledge import Knowledge, fingerprint, pair_key

COUNT_STEPS = [1, 2, 3, 4, 6, 9, 14]
COUNT = len(COUNT_STEPS) + 1
TALLY = 16
# Mentions, rank by mentions, rivals, in the first and last sentence, place in the hierarchy, tally.
ARGUMENT_SIZES = [COUNT, COUNT, COUNT, 4, 4, TALLY]
# Then the sentences that the two share, and the pair's tally.
CONCEPT_SIZES = [*ARGUMENT_SIZES, *ARGUMENT_SIZES, COUNT, TALLY]


def count_class(count: int) -> int:
    return bisect_right(COUNT_STEPS, count)


class ConceptFeatures:
    def __init__(
        self, doc: Doc, sentences: int, candidates: list[Candidate], knowledge: Knowledge
    ) -> None:
        self.knowledge = knowledge
        self.source = fingerprint(doc)
        concepts = {a for c in candidates if c.level == "concept" for a in (c.head, c.tail)}
        self.sentences = {a: {mention.sentence for mention in a.mentions} for a in concepts}
        ancestors = {a: knowledge.ancestors(a.id) for a in concepts}
        present, above = {a.id for a in concepts}, set().union(*ancestors.values())
        sizes = defaultdict(list)
        for concept in sorted(concepts, key=lambda a: len(a.mentions)):
            sizes[concept.label].append(len(concept.mentions))
        self.own = {
            a: [
                count_class(len(a.mentions)),
                count_class(len(sizes[a.label]) - bisect_right(sizes[a.label], len(a.mentions))),
                count_class(len(sizes[a.label])),
                (0 in self.sentences[a]) + 2 * (sentences - 1 in self.sentences[a]),
                (a.id in above) + 2 * bool(ancestors[a] & present),
            ]
            for a in concepts
        }

    def __call__(self, candidate: Candidate) -> list[int]:
        if candidate.level != "concept":
            return [0] * len(CONCEPT_SIZES)
        head, tail = candidate.head, candidate.tail
        return [
            *self.own[head],
            self.tally(head, None),
            *self.own[tail],
            self.tally(None, tail),
            count_class(len(self.sentences[head] & self.sentences[tail])),
            self.tally(head, tail),
        ]

    def tally(self, head: Argument | None, tail: Argument | None) -> int:
        """A class for how often the training data relates these concepts and how often not."""
        if any(argument and not argument.id for argument in (head, tail)):
            return 0
        key = pair_key(head.id if head else None, tail.id if tail else None)
        related, unrelated = self.knowledge.counts(key, self.source)
        return 4 * bisect_right([1, 2, 5], related) + bisect_right([1, 2, 5], unrelated)
