"""Write the training data that CDR lacks: drug trials, and statements from templates."""

from pathlib import Path

import spacy
import typer

from bioie_spacy.annotations.scope import Scope
from bioie_spacy.corpora.literature import INDUCES
from bioie_spacy.corpora.splits import read_training_records
from bioie_spacy.corpora.statements import make_statements, read_templates
from bioie_spacy.corpora.trials import harmless_trials, label_trial, read_trial_labels
from bioie_spacy.formats.docs import to_record
from bioie_spacy.training.gold import write_gold


def main(
    pipeline: Path, corpus: Path, assets: Path, statements: int = 2000, harmless: int = 120
) -> None:
    """`pipeline` finds the trials' mentions. The mention tagger is not trained on them."""
    held_out = corpus / "held_out.txt"
    nlp = spacy.load(pipeline, exclude=["bioie_relation"])
    test = read_trial_labels(assets / "trials_test.tsv")
    reviews = read_training_records([corpus / "unlabelled/reviews.jsonl"], held_out)
    reviews = [record for record in reviews if record.id not in test]
    labels = read_trial_labels(assets / "trials_train.tsv")
    for record in harmless_trials(reviews)[:harmless]:
        labels.setdefault(str(record.id), [])
    trials = [
        label_trial(to_record(nlp(record.text), record.id), labels[record.id])
        for record in reviews
        if record.id in labels
    ]
    sources = [corpus / "train/cdr.jsonl", corpus / "train/drugprot.jsonl"]
    templates = read_templates(assets / "statements.tsv")
    made = make_statements(templates, read_training_records(sources, held_out), statements)
    nlp.select_pipes(enable=["bioie_sentences", "parser"])
    write_gold(nlp, trials, Scope([], [INDUCES]), corpus / "extra/trials.spacy")
    write_gold(nlp, made, Scope([], None), corpus / "extra/statements.spacy")


if __name__ == "__main__":
    typer.run(main)
