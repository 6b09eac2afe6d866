"""The report classifier on the seven cancer types of Allada et al. (2021)."""

import tempfile
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import numpy
from scipy.stats import binomtest
from sklearn.metrics import confusion_matrix, precision_recall_fscore_support
from sklearn.model_selection import StratifiedKFold
from spacy.language import Language
from spacy.tokens import Doc

from ..annotations.findings import get_findings
from ..components.cancer_type import reconcile
from .runs import percent, predict, save_embeddings, table, train

SEVEN = ["KICH", "KIRC", "KIRP", "LUAD", "LUSC", "TGCT", "THYM"]
HEADER = ["", "P", "R", "F1", "Accuracy (95%)"]
MODEL = "components.textcat.model"
Verdicts = list[tuple[str, str]]  # The true type and the answer.


def type_of(doc: Doc) -> str:
    return max(doc.cats, key=doc.cats.__getitem__, default="")


def of_seven_types(docs: Sequence[Doc]) -> list[Doc]:
    chosen = [doc for doc in docs if type_of(doc) in SEVEN]
    for doc in chosen:
        doc.cats = {name: doc.cats.get(name, 0.0) for name in SEVEN}
    return chosen


def classify(
    config: Path, gold: Sequence[Doc], test: Sequence[Doc], steps: int, overrides: dict[str, Any]
) -> Verdicts:
    pairs = predict(train(config, gold, steps, overrides), test)
    return [(type_of(true), type_of(doc)) for doc, true in pairs]


def summarise(name: str, verdicts: Verdicts) -> list[str]:
    """Precision, recall and F1 are means over the types. The interval is Wilson's."""
    true, answers = numpy.array(verdicts).T
    figures = precision_recall_fscore_support(
        true, answers, labels=SEVEN, average="macro", zero_division=0
    )
    test = binomtest(int((true == answers).sum()), len(true))
    return [
        name,
        *map(percent, figures[:3]),
        percent(test.statistic, *test.proportion_ci(method="wilson")),
    ]


def confusions(verdicts: Verdicts) -> Iterator[str]:
    matrix = confusion_matrix(*numpy.array(verdicts).T, labels=SEVEN)
    return table(
        ["True type", *SEVEN], ([name, *row] for name, row in zip(SEVEN, matrix, strict=True))
    )


def compare(
    config: Path, gold: Sequence[Doc], test: Sequence[Doc], encoders: Sequence[str], steps: int
) -> Iterator[str]:
    """Each encoder's embedding matrix with and without TF-IDF, and TF-IDF alone."""
    results = {"TF-IDF alone": classify(config, gold, test, steps, {f"{MODEL}.tok2vec": None})}
    for encoder in encoders:
        with tempfile.TemporaryDirectory() as folder:
            source = {"paths.encoder": save_embeddings(encoder, Path(folder))}
            name = encoder.rpartition("/")[2]
            results[name] = classify(config, gold, test, steps, source | {f"{MODEL}.max_terms": 0})
            results[f"{name} with TF-IDF"] = classify(config, gold, test, steps, source)
    yield from table(HEADER, (summarise(*result) for result in results.items()))
    for name, verdicts in results.items():
        yield from (name, "", *confusions(verdicts))


def cross_validate(
    configs: Sequence[Path], docs: Sequence[Doc], folds: int, steps: int
) -> Iterator[str]:
    """`configs` are the classifier's and the findings'. Both are trained anew in each fold."""
    splits = StratifiedKFold(folds, shuffle=True, random_state=0)
    alone: Verdicts = []
    joint: Verdicts = []
    for parts in splits.split(range(len(docs)), [*map(type_of, docs)]):
        seen, unseen = ([docs[i] for i in part] for part in parts)
        typed, read = (predict(train(config, seen, steps), unseen) for config in configs)
        for (doc, gold), (other, _) in zip(typed, read, strict=True):
            alone.append((type_of(gold), type_of(doc)))
            # Each of these reports is of one of the seven, so none goes without a type.
            doc.cats = reconcile(doc.cats, get_findings(other), 0.0) or doc.cats
            joint.append((type_of(gold), type_of(doc)))
    yield from table(
        HEADER, [summarise("The classifier", alone), summarise("With the findings", joint)]
    )
    yield from confusions(joint)


def leave_types_out(
    config: Path, nlp: Language, gold: Sequence[Doc], test: Sequence[Doc], steps: int
) -> Iterator[str]:
    """How often a cancer that the classifier has never seen gets a type, by `min_score`.

    Every other type is left out. `nlp` gives the findings that the scores are reconciled with.
    """
    known = sorted({type_of(doc) for doc in gold})[::2]
    seen = [doc for doc in gold if type_of(doc) in known]
    for doc in seen:
        doc.cats = {name: doc.cats[name] for name in known}
    scores = [doc.cats for doc, _ in predict(train(config, seen, steps), test)]
    findings = [get_findings(doc) for doc, _ in predict(nlp, test)]
    is_known = numpy.array([type_of(doc) in known for doc in test])

    def row(min_score: float) -> list[object]:
        alone = numpy.array([max(cats.values()) >= min_score for cats in scores])
        joint = numpy.array(
            [bool(reconcile(*both, min_score)) for both in zip(scores, findings, strict=True)]
        )
        return [
            min_score,
            *(
                percent(typed[part].mean())
                for typed in (alone, joint)
                for part in (is_known, ~is_known)
            ),
        ]

    header = ["`min_score`", "Classifier: known", "unknown", "With findings: known", "unknown"]
    return table(header, map(row, (0.0, 0.5, 0.9, 0.99)))
