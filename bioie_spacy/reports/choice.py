"""From the network's logits for a field's proposals to the probability of each value."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

import numpy
from scipy.special import softmax

from .proposal import Proposal, Value
from .text import Place

# Registries record these reliably only to so many characters: T1 of T1b.
RELIABLE = {"organ": 3, "histology": 4, "t": 2, "n": 2, "m": 2, "extent": 2}


def coarse(field: str, value: Value) -> Value:
    """Two values of a field agree if this is the same for both."""
    if field == "size_mm" and value is not None:
        return round(float(value))
    return value[: RELIABLE.get(field)].lower() if isinstance(value, str) else value


@dataclass(frozen=True)
class Choice:
    """A value with its probability and its evidence."""

    value: Value
    score: float
    places: tuple[Place, ...]
    rule: str | None = None
    name: str | None = None
    prefix: str | None = None
    alternatives: tuple["Choice", ...] = ()

    @property
    def basis(self) -> str:
        return "inferred" if self.rule else "stated"

    def against(self, others: Iterable["Choice"]) -> "Choice":
        """This choice, with those of the others that differ from it as further alternatives."""
        rivals = {other.value: other for other in (*self.alternatives, *others)}
        rivals.pop(self.value, None)
        return replace(
            self, alternatives=tuple(replace(o, alternatives=()) for o in rivals.values())
        )


def shares(logits: numpy.ndarray) -> numpy.ndarray:
    """The probability of each proposal, and last that of none, whose logit is zero."""
    return softmax(numpy.append(logits, 0.0))


def rank(proposals: Sequence[Proposal], logits: numpy.ndarray) -> dict[str, list[Choice]]:
    """Each field's values, the likeliest first."""
    rows = defaultdict(list)
    for row, proposal in enumerate(proposals):
        rows[proposal.field].append(row)
    ranked = {}
    for field, own in rows.items():
        weighed = zip((proposals[row] for row in own), shares(logits[own]).tolist(), strict=False)
        ranked[field] = pool(
            field,
            (Choice(p.value, share, p.places, p.rule, p.name, p.prefix) for p, share in weighed),
        )
    return ranked


def pool(field: str, choices: Iterable[Choice]) -> list[Choice]:
    """Add up the choices that agree. The sum keeps the words of a good one that says the most."""
    groups = defaultdict(list)
    for choice in choices:
        groups[coarse(field, choice.value)].append(choice)
    pooled = []
    for group in groups.values():
        top = max(choice.score for choice in group)
        good = [choice for choice in group if choice.score >= top / (10 if choice.rule else 300)]
        best = max(
            good, key=lambda c: (not c.rule, c.score >= top / 10, len(str(c.value)), c.score)
        )
        pooled.append(replace(best, score=min(sum(choice.score for choice in group), 1.0)))
    return sorted(pooled, key=lambda choice: -choice.score)
