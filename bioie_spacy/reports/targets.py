"""What a report's labels say of its proposals. Labels describe the document, and mark no words."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy
from scipy.special import softmax

from .choice import coarse, shares
from .fields.diagnosis import FROM_BEHAVIOUR
from .inference import combine
from .proposal import Proposal, Value
from .staging import Scheme


@dataclass
class Lesson:
    """One report's proposals and labels. A label of None says that the report doesn't tell."""

    proposals: Sequence[Proposal]
    labels: Mapping[str, Value]
    scheme: Scheme | None

    def gradient(self, logits: numpy.ndarray) -> tuple[float, numpy.ndarray]:
        """The loss is the negative log of the probability of all the right answers together."""
        rows = defaultdict(list)
        for row, proposal in enumerate(self.proposals):
            rows[proposal.field].append(row)
        size = None
        if sizes := rows.get("size_mm"):
            best = shares(logits[sizes]).argmax()
            size = float(self.proposals[sizes[best]].value or 0) if best < len(sizes) else None
        loss, gradient = 0.0, numpy.zeros_like(logits)
        for field, own in rows.items():
            right = numpy.array(self.verdicts(field, [self.proposals[row] for row in own], size))
            if right.any():
                predicted = shares(logits[own])
                wanted = softmax(numpy.where(right, numpy.append(logits[own], 0.0), -numpy.inf))
                gradient[own] = (predicted - wanted)[:-1]
                loss -= float(numpy.log(predicted[right].sum() + 1e-12))
        return loss, gradient

    def verdicts(self, field: str, proposals: list[Proposal], size: float | None) -> list[bool]:
        """Whether each proposal is right and, last, whether none is. All false teaches nothing."""
        values = [proposal.value for proposal in proposals]
        labels, scheme = self.labels, self.scheme
        if field == "malignancy" and field not in labels and labels.get("histology"):
            labels = {field: FROM_BEHAVIOUR.get(str(labels["histology"])[-1], "malignant")}
        anchored = {
            proposal.value for proposal in proposals if proposal.anchored or proposal.prefix
        }
        # Some registries record the specimen's size. What the report calls the tumour's wins.
        overruled = field == "size_mm" and anchored and labels.get(field) not in {None, *anchored}
        if field in labels and not overruled:
            label = coarse(field, labels[field])
            right = [label is not None and coarse(field, value) == label for value in values]
            if not any(right) and label is not None and field in ("t", "n", "m"):
                # The registry has filled in from elsewhere what the report can't assess.
                right = [str(value)[1] == "X" for value in values]
            # A tumour that the report names is not undone by a registry that codes it otherwise.
            return [*right, not any(right) and (label is None or field != "histology")]
        t, n = coarse("t", labels.get("t")), coarse("n", labels.get("n"))
        if len(anchored) == 1:
            return [*(value in anchored for value in values), False]
        if field == "extent" and scheme and t and (size or not scheme.sizes):
            extents = [*map(str, values), None]
            right = [coarse("t", combine(scheme, size, extent)) == t for extent in extents]
            return [*right[:-1], right[-1] or not any(right)]
        if field == "size_mm" and scheme and t in ("t1", "t2"):
            categories = [scheme.by_size(float(value or 0)) or "" for value in values]
            exact = [category == labels["t"] for category in categories]
            return [*(exact if any(exact) else (coarse("t", c) == t for c in categories)), False]
        if field == "nodes_positive" and n in ("n0", "n1", "n2", "n3"):
            return [*((value == 0) == (n == "n0") for value in values), False]
        return [False]
