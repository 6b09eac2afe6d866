"""Precision, recall and F1. Every gold item counts, whether or not it was a candidate."""

from collections import defaultdict
from collections.abc import Callable, Iterable
from typing import Any

from spacy.scorer import PRFScore
from spacy.tokens import Doc, Span
from spacy.training import Example

from ..annotations.mentions import get_ids, get_mentions
from ..annotations.relations import Relation, get_relations
from ..annotations.scope import get_scope
from ..text.normalise import normalise

# A label, then what it is given to.
Item = tuple[Any, ...]


def mention_items(doc: Doc, gold: Doc) -> set[Item]:
    scope = get_scope(gold)
    mentions = get_mentions(doc)
    return {(m.label_, m.start_char, m.end_char) for m in mentions if scope.has_entity(m.label_)}


def relation_items(doc: Doc, gold: Doc) -> dict[Item, Relation]:
    """The relations within the scope of `gold`, the best one for each item.

    Mentions are compared by their offsets and concepts by their ids. An unlinked concept can't be
    compared with a linked corpus and is left out; in a corpus without ids, names stand for them.
    """
    scope = get_scope(gold)
    linked = any(get_ids(mention) for mention in get_mentions(gold))

    def argument(relation: Relation, mentions: tuple[Span, ...], concept: str | None) -> Any:
        if relation.level == "mention":
            return mentions[0].start_char, mentions[0].end_char
        return concept if linked else normalise(min(mentions).text)

    items = {}
    for relation in sorted(get_relations(doc), key=lambda relation: relation.score):
        pair = [
            argument(relation, relation.head_mentions, relation.head_id),
            argument(relation, relation.tail_mentions, relation.tail_id),
        ]
        if scope.has_relation(relation.label) and None not in pair:
            item = scope.group(relation.label), *(pair if relation.directed else sorted(pair))
            items[item] = relation
    return items


def score_items(
    examples: Iterable[Example], get_items: Callable[[Doc, Doc], Iterable[Item]], prefix: str
) -> dict[str, Any]:
    total = PRFScore()
    by_label: dict[str, PRFScore] = defaultdict(PRFScore)
    for example in examples:
        found = set(get_items(example.predicted, example.reference))
        wanted = set(get_items(example.reference, example.reference))
        total.score_set(found, wanted)
        for label in {item[0] for item in found | wanted}:
            by_label[label].score_set(*({i for i in s if i[0] == label} for s in (found, wanted)))
    scores = {**total.to_dict(), "per_type": {k: by_label[k].to_dict() for k in sorted(by_label)}}
    return {f"{prefix}_{name}": value if by_label else None for name, value in scores.items()}


def score_mentions(examples: Iterable[Example], **_: Any) -> dict[str, Any]:
    return score_items(examples, mention_items, "spans_entities")


def score_relations(examples: Iterable[Example], **_: Any) -> dict[str, Any]:
    """They are named as span scores, since `spacy evaluate` shows only names that it knows."""
    return score_items(examples, relation_items, "spans_relations")


def make_mention_scorer() -> Callable:
    return score_mentions


def make_relation_scorer() -> Callable:
    return score_relations
