"""Scoring and calibrating a report's findings against labels of the document."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any

import numpy
from scipy.special import logit
from spacy.language import Language
from spacy.tokens import Doc
from spacy.training import Example

from ..annotations.findings import Finding, get_findings
from ..reports.choice import coarse
from .reader import with_gold_mentions
from .regression import fit_regression

# The seven fields of the BioIE paper.
ROWS = {
    "type": ["organ"],
    "site": ["laterality"],
    "size": ["size_mm"],
    "subtype": ["histology"],
    "grade": ["grade", "gleason"],
    "tnm": ["t", "n", "m"],
    "metastasis": ["nodes_positive"],
}
# With fewer wrong answers than this, a field's scores are left as they are.
FEWEST_ERRORS = 15


def judge(doc: Doc, gold: Doc) -> Iterator[tuple[str, Finding | None, bool]]:
    """For each label: its field, the answer if there is one, and whether that is right."""
    found = get_findings(doc)
    for name, label in get_findings(gold).items():
        if label.value is not None:
            answer = found[name] if name in found and found[name].value is not None else None
            yield (
                name,
                answer,
                bool(answer and coarse(name, answer.value) == coarse(name, label.value)),
            )


def count_answers(pairs: Iterable[tuple[Doc, Doc]]) -> numpy.ndarray:
    """The right answers, the answers and the labels: (documents, ROWS, 3)."""
    row_of = {name: row for row, names in enumerate(ROWS.values()) for name in names}
    counts = []
    for doc, gold in pairs:
        counts.append(numpy.zeros((len(ROWS), 3), int))
        for name, answer, right in judge(doc, gold):
            if name in row_of:
                counts[-1][row_of[name]] += [right, answer is not None, 1]
    return numpy.array(counts).reshape(-1, len(ROWS), 3)


def f_scores(totals: numpy.ndarray) -> numpy.ndarray:
    """NaN for a field with no labels."""
    both = totals[..., 1] + totals[..., 2]
    return 2 * totals[..., 0] / numpy.where(both, both, numpy.nan)


def score_findings(examples: Iterable[Example], **_: Any) -> dict[str, Any]:
    totals = count_answers((example.predicted, example.reference) for example in examples).sum(0)
    per_type = {
        row: {"p": right / max(answered, 1), "r": right / wanted, "f": f}
        for row, (right, answered, wanted), f in zip(
            ROWS, totals.tolist(), f_scores(totals).tolist(), strict=True
        )
        if wanted
    }
    mean = float(numpy.mean([row["f"] for row in per_type.values()])) if per_type else None
    return {"findings_f": mean, "findings_per_type": per_type or None}


def make_finding_scorer() -> Callable:
    return score_findings


def calibrate_findings(nlp: Language, gold: Sequence[Doc], name: str = "bioie_findings") -> None:
    """Platt scaling on reports that were not trained on, for each field and basis."""
    component: Any = nlp.get_pipe(name)
    component.cfg["calibration"] = {}
    observed = defaultdict(list)
    for doc, reference in zip(nlp.pipe(map(with_gold_mentions, gold)), gold, strict=True):
        for field, answer, right in judge(doc, reference):
            if answer:
                observed[f"{field} {answer.basis}"].append((answer.score, right))
    for key, rows in observed.items():
        scores, right = numpy.array(rows).T
        if min(right.sum(), (1 - right).sum()) >= FEWEST_ERRORS:
            logits = logit(scores.clip(1e-3, 1 - 5e-4))
            weight, shift = fit_regression(logits[:, None], right).tolist()
            # A small sample must not turn the order of the scores round.
            slope = max(weight, 0.1)
            bias = float(shift + (weight - slope) * logits.mean())
            component.cfg["calibration"][key] = [round(slope, 3), round(bias, 3)]
