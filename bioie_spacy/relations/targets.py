"""The gold answer for each candidate."""

from collections import defaultdict
from collections.abc import Hashable, Sequence
from itertools import product

import numpy
from spacy.tokens import Doc, Span

from ..annotations.relations import get_relations
from ..annotations.scope import get_scope
from .candidates import Argument, Candidate


def get_targets(gold: Doc, candidates: list[Candidate], labels: Sequence[str]) -> numpy.ndarray:
    """(candidates, labels): 1 for a relation, 0 for none, NaN where the corpus doesn't say.

    A linked concept is matched by its id, and anything else by the characters of its mentions, so
    the candidates may come from other tokens and another entity recogniser.
    """

    def places(mentions: Sequence[Span]) -> list[Hashable]:
        return [(span.start_char, span.end_char, span.label_) for span in mentions]

    known = defaultdict(set)
    for relation in get_relations(gold):
        heads = [relation.head_id, *places(relation.head_mentions)]
        tails = [relation.tail_id, *places(relation.tail_mentions)]
        for head, tail in product(heads, tails):
            known[head, tail].add(relation.label)
            if not relation.directed:
                known[tail, head].add(relation.label)

    def keys(candidate: Candidate, argument: Argument) -> list[Hashable]:
        if candidate.level == "concept" and argument.id:
            return [argument.id]
        return places([mention.span for mention in argument.mentions])

    scope = get_scope(gold)
    columns = {label: i for i, label in enumerate(labels) if scope.has_relation(label)}
    targets = numpy.full((len(candidates), len(labels)), numpy.nan, "float32")
    for row, candidate in enumerate(candidates):
        pairs = product(keys(candidate, candidate.head), keys(candidate, candidate.tail))
        found = {label for pair in pairs for label in known.get(pair, ())}
        for label in columns.keys() & candidate.labels:
            # A corpus that names only the label's group leaves open which member holds.
            if label in found or scope.group(label) not in found:
                targets[row, columns[label]] = label in found
    return targets
