"""The usual spellings of entity types and concept ids, mapped to the pipeline's own."""

import re
from collections.abc import Iterable

from .record import Entity, RecordRelation

LABELS = {
    "CHEMICAL": ["chemical", "chemicalentity"],
    "DISEASE": ["disease", "diseaseorphenotypicfeature"],
    "GENE": ["gene", "gene-y", "gene-n", "geneorgeneproduct"],
}
LABEL_OF = {name: label for label, names in LABELS.items() for name in names}
NO_ID = frozenset(["", "-", "-1", "None"])


def standard_label(name: str) -> str:
    """The pipeline's name for an entity type. An unknown type passes through."""
    return LABEL_OF.get(name.lower(), name)


def standard_ids(ids: Iterable[str], label: str) -> list[str]:
    """Ids with their prefix ("D002945" becomes "MESH:D002945"), less the marks for "no id"."""

    def prefixed(concept: str) -> str:
        if re.fullmatch(r"[CD]\d{6,9}", concept):
            return f"MESH:{concept}"
        return f"NCBIGene:{concept}" if label == "GENE" and concept.isdigit() else concept

    return [prefixed(concept) for concept in map(str.strip, ids) if concept not in NO_ID]


def split_ids(written: str | None, label: str) -> list[str] | None:
    """The ids of one field. None, where it is blank, leaves the mention to be linked."""
    if not written or not written.strip():
        return None
    # A bar joins the ids of a composite mention, but is also part of a variant's one id.
    separators = "," if "variant" in label.lower() or "mutation" in label.lower() else ",;|+"
    return standard_ids(re.split(f"[{separators}]", written), label)


def usual_label(label: str) -> str:
    """The type's name in PubTator and BioC files."""
    return label.capitalize() if label in LABELS else label


def usual_id(concept: str) -> str:
    return concept.removeprefix("NCBIGene:")


def concept_relation(entities: list[Entity], label: str, head: str, tail: str) -> RecordRelation:
    """The relation of two ids, as a file writes them, with all the mentions of each."""

    def argument(written: str) -> tuple[str | None, list[int]]:
        forms = {kind: standard_ids([written], kind) for kind in {"", *(e.label for e in entities)}}
        found = [
            (concept, i)
            for i, entity in enumerate(entities)
            for concept in forms[entity.label]
            if concept in (entity.ids or [])
        ]
        return found[0][0] if found else next(iter(forms[""]), None), [i for _, i in found]

    (head_id, heads), (tail_id, tails) = argument(head), argument(tail)
    return RecordRelation(
        label=label, head=heads, tail=tails, head_id=head_id, tail_id=tail_id, level="concept"
    )
