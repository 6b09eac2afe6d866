"""Readers of the annotated and the unlabelled abstracts."""

import csv
import re
from collections.abc import Iterator
from pathlib import Path

from ..formats import chemprot, pubtator
from ..formats.names import concept_relation
from ..formats.record import Record
from .files import lines, rows

INDUCES = "INDUCES"
CHEMPROT_GROUPS = {
    "CPR:3": ["UPREGULATOR", "ACTIVATOR", "INDIRECT-UPREGULATOR"],
    "CPR:4": ["DOWNREGULATOR", "INHIBITOR", "INDIRECT-DOWNREGULATOR"],
    "CPR:5": ["AGONIST", "AGONIST-ACTIVATOR", "AGONIST-INHIBITOR"],
    "CPR:6": ["ANTAGONIST"],
    "CPR:9": ["SUBSTRATE", "PRODUCT-OF", "SUBSTRATE_PRODUCT-OF"],
}
COHEN_TOPICS = [
    *("ACEInhibitors", "ADHD", "Antihistamines", "AtypicalAntipsychotics", "BetaBlockers"),
    *("CalciumChannelBlockers", "Estrogens", "NSAIDS", "Opiods", "OralHypoglycemics"),
    *("ProtonPumpInhibitors", "SkeletalMuscleRelaxants", "Triptans", "UrinaryIncontinence"),
]


def read_pubtator(folder: Path, pattern: str) -> list[Record]:
    """Each document once. One whose mentions don't fit its text is of no use for training."""
    records = {}
    for block in pubtator.blocks(lines(folder, pattern)):
        try:
            record = pubtator.parse_block(block)
        except ValueError:
            print(f"Left out: the document at line {block[0][0]} of {pattern} is malformed.")
        else:
            records[record.id] = record
    return list(records.values())


def read_cdr(folder: Path, split: str) -> list[Record]:
    """`split` is Training, Development or Test."""
    records = read_pubtator(folder, f"CDR_{split}Set.PubTator.txt")
    for record in records:
        for relation in record.relations:
            relation.label = INDUCES
    return records


def read_biored(folder: Path) -> list[Record]:
    """Train and dev. A positive correlation of a chemical and a disease is taken as INDUCES."""
    records = read_pubtator(folder, "Train.PubTator") + read_pubtator(folder, "Dev.PubTator")
    for record in records:
        label_of = {i: entity.label for entity in record.entities or [] for i in entity.ids or []}
        pairs = [
            pair
            for r in record.relations
            for pair in [(r.head_id or "", r.tail_id or ""), (r.tail_id or "", r.head_id or "")]
            if r.label == "Positive_Correlation"
            and [label_of.get(concept) for concept in pair] == ["CHEMICAL", "DISEASE"]
        ]
        record.entities = [
            e for e in record.entities or [] if e.label in ("CHEMICAL", "DISEASE", "GENE")
        ]
        record.relations = [concept_relation(record.entities, INDUCES, *pair) for pair in pairs]
    return records


def read_ncbi_disease(folder: Path) -> list[Record]:
    records = [
        *read_pubtator(folder, "NCBItrainset_corpus.txt"),
        *read_pubtator(folder, "NCBIdevelopset_corpus.txt"),
    ]
    for record in records:
        for entity in record.entities or []:
            entity.label = "DISEASE"
    return records


def read_tables(folder: Path, abstracts: str, mentions: str, relations: str) -> list[Record]:
    """The three tables that ChemProt and DrugProt come in, each given by its file pattern."""
    annotations = [chemprot.by_document(rows(folder, table)) for table in (mentions, relations)]
    return [chemprot.parse_document(row, *annotations) for row in rows(folder, abstracts)]


def read_chemprot(folder: Path, split: str) -> list[Record]:
    """`split` is development or test. Relations are the gold standard's five groups."""
    tables = ("abstracts", "entities", "gold_standard")
    return read_tables(folder, *(f"chemprot_{split}_{table}*.tsv" for table in tables))


def read_drugprot(folder: Path) -> list[Record]:
    tables = ("abstracs", "entities", "relations")  # The first is spelt so.
    return read_tables(folder, *(f"drugprot_*_{table}.tsv" for table in tables))


def read_chemdisgene(folder: Path) -> list[Record]:
    """Abstracts with PubTator's automatic mentions and no relations."""
    return read_pubtator(folder, "dev_abstracts.txt")


def read_drug_reviews(folder: Path) -> list[Record]:
    """The abstracts that Cohen et al. (2006) screened for drug-class reviews."""

    def records() -> Iterator[Record]:
        for topic in COHEN_TOPICS:
            for row in csv.DictReader(lines(folder, f"{topic}.csv")):
                if row["abstract"].strip():
                    text = re.sub(r"\s+", " ", f"{row['title']} {row['abstract']}").strip()
                    yield Record(id=row["pubmedID"], text=text)

    return list({record.id: record for record in records()}.values())
