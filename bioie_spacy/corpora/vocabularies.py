"""The shipped vocabulary: MeSH, HGNC, and the names that annotated abstracts give to concepts."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import islice
from pathlib import Path

from ..formats.record import Record
from ..linking.vocabulary import Concept
from .files import rows

BRANCHES = {"CHEMICAL": ("D",), "DISEASE": ("C", "F03")}
# Pharmacologic actions, below the level of such headings as "Enzyme Inhibitors".
DRUG_CLASS = re.compile(r"D27\.505\.(954\.\d+|(519|696)\.\d+\.\d+)")
NOT_DRUGS = re.compile(
    "Hormones|Factors|Growth|Antioxidants|Neurotransmitter Agents|Transmitters|transmitters"
    "|Vitamin|Trace|nutrients|Mitogens|Incretins|gglutinins|Antithrombins|Surfactants|Solutions"
)
NAMESPACES = {"CHEMICAL": "MESH:", "DISEASE": "MESH:", "GENE": "NCBIGene:"}


def read_tree(folder: Path) -> dict[str, str]:
    """The MeSH id at each tree number."""
    table = islice(rows(folder, "2017MeshTree.txt"), 1, None)
    return {number: f"MESH:{mesh_id}" for number, mesh_id, *_ in table}


def read_mesh(folder: Path) -> Iterator[Concept]:
    tree = read_tree(folder)
    places = defaultdict(list)
    for number, concept in tree.items():
        places[concept].append(number)
    for mesh_id, name, synonyms in rows(folder, "mesh_id_label_mappings.tsv"):
        for label, branches in BRANCHES.items():
            if numbers := [n for n in places[f"MESH:{mesh_id}"] if n.startswith(branches)]:
                parents = {tree.get(number.rpartition(".")[0]) for number in numbers}
                yield Concept(
                    id=f"MESH:{mesh_id}",
                    label=label,
                    names=[name, *filter(None, synonyms.split("|"))],
                    broader=sorted(filter(None, parents)),
                )


def read_hgnc(folder: Path) -> Iterator[Concept]:
    former = {row[0]: row[4] for row in rows(folder, "HGNC_Genes.tsv")}
    for hgnc_id, symbol, name, status, synonyms, gene_id, *_ in rows(folder, "hgnc_entries.tsv"):
        if status == "Approved" and gene_id and "pseudogene" not in name:
            others = re.split(r",\s*", f"{synonyms}, {former.get(hgnc_id, '')}")
            names = [symbol, name, *filter(None, others)]
            yield Concept(id=f"NCBIGene:{gene_id}", label="GENE", names=names)


def read_drug_terms(folder: Path, additions: Path) -> list[Concept]:
    """Drug classes and biologics, which the annotated corpora mostly leave unmarked.

    They are MeSH's pharmacologic actions, and the usual names in the table `additions`. A row of
    it whose MeSH name is blank has no id.
    """
    by_name = {c.names[0]: c for c in read_mesh(folder) if c.label == "CHEMICAL"}
    classes = {concept for number, concept in read_tree(folder).items() if DRUG_CLASS.match(number)}
    terms = [
        Concept(id=concept.id, label="CHEMICAL", names=plural_names(concept))
        for concept in by_name.values()
        if concept.id in classes and not NOT_DRUGS.search(concept.names[0])
    ]
    for mesh_name, names in islice(rows(additions.parent, additions.name), 1, None):
        concept_id = by_name[mesh_name].id if mesh_name else None
        terms.append(Concept(id=concept_id, label="CHEMICAL", names=names.split("|")))
    return terms


def plural_names(drug_class: Concept) -> list[str]:
    """MeSH's "Antiviral Agents" are also written "antiviral drugs" and "antiviral medications"."""
    names = [name for name in drug_class.names if name.endswith("s") and "," not in name]
    kinds = ("Agents", "Drugs", "Medications")
    return sorted({re.sub("Agents$|Drugs$", kind, name) for name in names for kind in kinds})


def build_vocabulary(
    folder: Path, annotated: Iterable[Record], automatic: Iterable[Record]
) -> list[Concept]:
    """
    annotated: abstracts whose mentions people have linked. They give `usage`.
    automatic: abstracts that a tool has linked. They name the chemicals that the MeSH file lacks.
    """
    concepts = {(c.label, c.id): c for c in [*read_mesh(folder), *read_hgnc(folder)]}

    def names_in(records: Iterable[Record]) -> Iterator[tuple[Concept, str]]:
        """Each name once for each abstract. Genes outside HGNC are not human."""
        for record in records:
            found = {
                (e.label, e.ids[0], record.text[e.start : e.end]): None
                for e in record.entities or []
                if e.ids and len(e.ids) == 1 and e.ids[0].startswith(NAMESPACES.get(e.label, "\t"))
            }
            for label, concept_id, name in found:
                if label != "GENE" or (label, concept_id) in concepts:
                    new = Concept(id=concept_id, label=label)
                    yield concepts.setdefault((label, concept_id), new), name

    for concept, name in names_in(annotated):
        concept.usage[name] = concept.usage.get(name, 0) + 1
    listed = {name.lower() for concept in concepts.values() for name in concept.names}
    in_mesh = set(read_tree(folder).values())
    for concept, name in names_in(automatic):
        is_new = concept.label == "CHEMICAL" and concept.id not in in_mesh
        if is_new and re.search("[a-z]{5}", name) and name.lower() not in listed:
            concept.names.append(name)
            listed.add(name.lower())
    return [concept for concept in concepts.values() if concept.names or concept.usage]
