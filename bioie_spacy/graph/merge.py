"""From records to concepts and the edges between them."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from ..formats.record import Record
from ..text.normalise import normalise

MOST_EVIDENCE = 5


class Concept(NamedTuple):
    key: str  # The id or, for an unlinked concept, its type and normalised name.
    type: str
    name: str
    linked: bool


class Claim(NamedTuple):
    head: Concept
    label: str
    tail: Concept
    score: float
    evidence: str


@dataclass
class Edge:
    head: str
    label: str
    tail: str
    # The best claim of each document, by its id.
    claims: dict[str, Claim] = field(default_factory=dict)

    @property
    def score(self) -> float:
        return max(claim.score for claim in self.claims.values())

    @property
    def evidence(self) -> list[tuple[str, str]]:
        """The best documents' ids and sentences."""
        best = sorted(self.claims.items(), key=lambda item: -item[1].score)[:MOST_EVIDENCE]
        return [(source, claim.evidence) for source, claim in best if claim.evidence]


@dataclass
class Graph:
    nodes: dict[str, Concept]  # Each under the name that most documents give it.
    documents: dict[str, int]  # How many support some edge of each node.
    edges: list[Edge]


def claims_of(record: Record) -> Iterator[Claim]:
    entities = record.entities or []

    def concept(mentions: list[int], concept_id: str | None) -> Concept | None:
        names = [record.quote([(entities[i].start, entities[i].end)]) for i in mentions]
        # An abbreviation says less than the name that it stands for.
        name = next((name for name in names if not name.isupper()), next(iter(names), ""))
        kind = entities[mentions[0]].label if mentions else ""
        if concept_id:
            return Concept(concept_id, kind, name or concept_id, True)
        return Concept(f"{kind}:{normalise(name) or name}", kind, name, False) if name else None

    for relation in record.relations:
        head, tail = (
            concept(relation.head, relation.head_id),
            concept(relation.tail, relation.tail_id),
        )
        if head and tail:
            head, tail = (head, tail) if relation.directed else sorted([head, tail])
            yield Claim(head, relation.label, tail, relation.score, record.quote(relation.evidence))


def merge(
    records: Iterable[Record],
    *,
    labels: Iterable[str] = (),
    min_score: float = 0.0,
    min_documents: int = 1,
    keep: Callable[[Record], bool] = lambda record: True,
) -> Graph:
    """Of the records that share an id, the last of the highest version counts."""
    wanted = {label.upper() for label in labels}
    versions: dict[str, dict[int, list[Claim]]] = defaultdict(dict)
    for record in records:
        source, version = str(record.id), record.meta.get("version", 1)
        version = version if isinstance(version, int) else 1
        claims = [
            claim
            for claim in (claims_of(record) if keep(record) else [])
            if claim.score >= min_score and (not wanted or claim.label.upper() in wanted)
        ]
        if record.deleted or (version == 1 and not claims):
            versions.get(source, {}).pop(version, None)
        else:
            versions[source][version] = claims
    edges: dict[tuple[str, str, str], Edge] = {}
    for source, own in versions.items():
        for claim in sorted(own[max(own)] if own else [], key=lambda claim: claim.score):
            key = (claim.head.key, claim.label, claim.tail.key)
            edges.setdefault(key, Edge(*key)).claims[source] = claim
    kept = [edge for _, edge in sorted(edges.items()) if len(edge.claims) >= min_documents]
    spellings: dict[str, Counter[Concept]] = defaultdict(Counter)
    sources = defaultdict(set)
    for edge in kept:
        for source, claim in edge.claims.items():
            for concept in (claim.head, claim.tail):
                spellings[concept.key][concept] += 1
                sources[concept.key].add(source)
    nodes = {key: counted.most_common(1)[0][0] for key, counted in spellings.items()}
    return Graph(nodes, {key: len(own) for key, own in sources.items()}, kept)
