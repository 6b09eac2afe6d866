"""What the training data and the vocabulary say of concepts, whatever the text at hand says."""

import zlib
from collections.abc import Iterable
from dataclasses import dataclass, field

from spacy.tokens import Doc

from ..annotations.relations import Relation

# Fixed, so that lowering the component's threshold only ever adds relations.
LIKELY = 0.35


def fingerprint(doc: Doc) -> int:
    return zlib.crc32(doc.text.encode())


def pair_key(head: str | None, tail: str | None) -> str:
    """An argument that is left empty stands for any concept."""
    return f"{head or ''}\t{tail or ''}"


@dataclass
class Knowledge:
    """`related` and `unrelated` list, by `pair_key`, the training documents with that verdict."""

    broader: dict[str, list[str]] = field(default_factory=dict)
    related: dict[str, list[int]] = field(default_factory=dict)
    unrelated: dict[str, list[int]] = field(default_factory=dict)

    def observe(self, doc: Doc, verdicts: Iterable[tuple[str | None, str | None, bool]]) -> None:
        related: dict[str, bool] = {}
        for head, tail, verdict in verdicts:
            if head and tail:
                for key in (pair_key(head, tail), pair_key(head, None), pair_key(None, tail)):
                    related[key] = related.get(key, False) or verdict
        source = fingerprint(doc)
        for key, verdict in related.items():
            (self.related if verdict else self.unrelated).setdefault(key, []).append(source)

    def counts(self, key: str, source: int) -> tuple[int, int]:
        """In how many other documents the pair is related, and unrelated.

        Leaving the document itself out keeps its labels from the features that it is trained on.
        """
        related, unrelated = self.related.get(key, []), self.unrelated.get(key, [])
        return len(related) - related.count(source), len(unrelated) - unrelated.count(source)

    def most_specific(self, relations: list[Relation]) -> list[Relation]:
        """Drop a concept relation that a likely one with a narrower tail implies."""
        implied = {
            (relation.label, relation.head_id, broader)
            for relation in relations
            if relation.level == "concept" and relation.head_id and relation.score >= LIKELY
            for broader in self.ancestors(relation.tail_id)
        }
        return [r for r in relations if (r.label, r.head_id, r.tail_id) not in implied]

    def ancestors(self, concept: str | None) -> set[str]:
        found: set[str] = set()
        waiting = list(self.broader.get(concept or "", []))
        while waiting:
            if (parent := waiting.pop()) not in found:
                found.add(parent)
                waiting += self.broader.get(parent, [])
        return found - {concept}
