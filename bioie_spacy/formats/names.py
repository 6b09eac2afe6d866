"""The usual spellings of entity types and concept ids, mapped to the pipeline's own."""

import re
from collections.abc import Iterable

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
