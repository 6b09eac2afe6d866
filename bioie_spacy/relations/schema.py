"""What each relation label joins, as the training data shows it."""

from collections.abc import Iterable
from typing import TypedDict

from ..annotations.relations import Level, Relation


class LabelSchema(TypedDict):
    level: Level
    directed: bool
    types: list[list[str]]  # Pairs of entity labels. Those of an undirected label are sorted.


def infer_schema(relations: Iterable[Relation]) -> dict[str, LabelSchema]:
    schema: dict[str, LabelSchema] = {}
    for relation in relations:
        if not (relation.head_mentions and relation.tail_mentions):
            continue
        label = schema.setdefault(
            relation.label, {"level": relation.level, "directed": relation.directed, "types": []}
        )
        if (label["level"], label["directed"]) != (relation.level, relation.directed):
            raise ValueError(
                f"The label {relation.label} must be of one level (mention or concept) "
                "and either directed or not, but the training data has it both ways."
            )
        types = [relation.head.label_, relation.tail.label_]
        types = types if relation.directed else sorted(types)
        if types not in label["types"]:
            label["types"].append(types)
    return dict(sorted(schema.items()))
