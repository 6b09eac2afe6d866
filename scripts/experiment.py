"""Run one of the papers' experiments, and write its table."""

from pathlib import Path

import spacy
import typer
from spacy.tokens import Doc

from bioie_spacy.corpora.reports import read_labelled, to_gold_reports
from bioie_spacy.experiments import ablation, classifiers, fields
from bioie_spacy.experiments.runs import publish
from bioie_spacy.formats.files import read_records
from bioie_spacy.training.reader import read_gold

ENCODERS = [
    "sentence-transformers/all-MiniLM-L6-v2",
    "google-bert/bert-base-cased",
    "FacebookAI/roberta-base",
]
ABROAD = ("indivumed", "greater poland", "barretos")
CONFIGS, METRICS = Path("configs"), Path("metrics")
app = typer.Typer()


def read_reports(*tables: Path) -> list[Doc]:
    return to_gold_reports(report for table in tables for report in read_labelled(table))


@app.command()
def ablate(
    train: Path, dev: Path, encoder: str = ENCODERS[0], graphs: str | None = None, steps: int = 800
) -> None:
    nlp = spacy.blank("en")
    settings = {"paths.encoder": encoder, "paths.graphs": graphs}
    lines = ablation.ablate(
        CONFIGS / "own_corpus.cfg", read_gold(nlp, train), read_gold(nlp, dev), steps, settings
    )
    publish(lines, METRICS / "ablation.md")


@app.command()
def compare_classifiers(train: Path, tests: list[Path], steps: int = 300) -> None:
    gold, test = (classifiers.of_seven_types(read_reports(*part)) for part in ([train], tests))
    lines = classifiers.compare(CONFIGS / "cancer_type_paper.cfg", gold, test, ENCODERS, steps)
    publish(lines, METRICS / "classifiers.md")


@app.command()
def fold_types(tables: list[Path], folds: int = 5, steps: int = 250) -> None:
    docs = classifiers.of_seven_types(read_reports(*tables))
    publish(
        classifiers.cross_validate(
            [CONFIGS / "cancer_type.cfg", CONFIGS / "findings.cfg"], docs, folds, steps
        ),
        METRICS / "types.md",
    )


@app.command()
def leave_types_out(train: Path, dev: Path, model: str = "en_bioie", steps: int = 400) -> None:
    docs = read_reports(train), read_reports(dev)
    lines = classifiers.leave_types_out(
        CONFIGS / "cancer_type.cfg", spacy.load(model), *docs, steps
    )
    publish(lines, METRICS / "unknown_types.md")


@app.command()
def fold_fields(tables: list[Path], folds: int = 10, steps: int = 500) -> None:
    lines = fields.cross_validate(CONFIGS / "findings.cfg", read_reports(*tables), folds, steps)
    publish(lines, METRICS / "fields.md")


@app.command()
def transfer(invented: Path, tables: list[Path], steps: int = 400) -> None:
    hospitals = [str(r.meta["hospital"]).lower() for table in tables for r in read_records(table)]
    groups: dict[str, list[Doc]] = {"home": [], "abroad": []}
    for hospital, doc in zip(hospitals, read_reports(*tables), strict=True):
        groups["abroad" if hospital.startswith(ABROAD) else "home"].append(doc)
    print({name: len(docs) for name, docs in groups.items()})
    lines = fields.transfer(CONFIGS / "findings.cfg", groups, read_reports(invented)[:1000], steps)
    publish(lines, METRICS / "transfer.md")


if __name__ == "__main__":
    app()
