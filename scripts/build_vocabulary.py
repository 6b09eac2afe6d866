"""Write the vocabulary of MeSH, HGNC and the training data's names, and the drug terms."""

from pathlib import Path

import typer

from bioie_spacy.corpora.splits import read_training_records
from bioie_spacy.corpora.vocabularies import build_vocabulary, read_drug_terms
from bioie_spacy.linking.vocabulary import write_vocabulary


def main(data: Path, corpus: Path, drug_terms: Path) -> None:
    held_out = corpus / "held_out.txt"
    annotated = read_training_records(sorted((corpus / "train").glob("*.jsonl")), held_out)
    automatic = read_training_records([corpus / "unlabelled/chemdisgene.jsonl"], held_out)
    write_vocabulary(build_vocabulary(data, annotated, automatic), corpus / "vocabulary.jsonl")
    write_vocabulary(read_drug_terms(data, drug_terms), corpus / "drug_terms.jsonl")


if __name__ == "__main__":
    typer.run(main)
