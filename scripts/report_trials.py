"""Print the precision and recall of INDUCES on model-labelled drug trials."""

from pathlib import Path

import spacy
import typer

from bioie_spacy.corpora.trials import judge_trial, read_trial_labels
from bioie_spacy.formats.docs import to_record
from bioie_spacy.formats.files import read_records


def main(model: str, abstracts: Path, labels: Path) -> None:
    nlp = spacy.load(model)
    pairs = read_trial_labels(labels)
    right: list[bool] = []
    recalled: list[bool] = []
    for record in read_records(abstracts):
        if record.id in pairs:
            verdicts = judge_trial(to_record(nlp(record.text), record.id), pairs[record.id])
            right += verdicts[0]
            recalled += verdicts[1]
    print(f"{len(pairs)} trials")
    print(f"Precision: {sum(right)} of {len(right)}. Recall: {sum(recalled)} of {len(recalled)}.")


if __name__ == "__main__":
    typer.run(main)
