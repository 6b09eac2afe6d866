"""The `bioie_findings` component."""

from collections.abc import Callable, Iterable
from functools import partial
from itertools import accumulate, islice
from typing import Any

import numpy
from spacy.language import Language
from spacy.tokens import Doc
from spacy.training import Example, validate_get_examples
from spacy.vocab import Vocab
from thinc.api import Model, to_numpy

from ..annotations.findings import Stored, get_findings, restore, set_findings, set_flags
from ..annotations.mentions import SPANS_KEY
from ..models.wrapper import backprop_nothing, initialize_network
from ..reports.abstraction import Abstract, Abstractor
from ..reports.choice import Choice
from ..reports.features import NETWORK_SIZES, OUTPUTS, Windows, describe, make_batch
from ..reports.proposal import FIELDS
from ..reports.proposals import Option, propose_first, propose_rest
from ..reports.report import Report
from ..reports.staging import get_scheme
from ..reports.targets import Lesson
from .gate import Gated
from .stateful import StatefulPipe


class FindingExtractor(Gated, StatefulPipe):
    """Writes a report's registry fields to `doc._.findings`, and its flags to `doc._.flags`."""

    def __init__(
        self,
        vocab: Vocab,
        model: Model,
        name: str = "bioie_findings",
        *,
        threshold: float,
        scorer: Callable | None,
    ) -> None:
        super().__init__(vocab, model, name, calibration={})
        self.threshold = threshold
        self.scorer = scorer
        self.lessons: dict[Doc, tuple[Lesson, list[Windows]]] = {}

    @property
    def labels(self) -> tuple[str, ...]:
        return FIELDS

    def initialize(
        self, get_examples: Callable[[], Iterable[Example]], *, nlp: Language | None = None
    ) -> None:
        validate_get_examples(get_examples, "FindingExtractor.initialize")
        labelled = (e.reference for e in get_examples() if len(e) and get_findings(e.reference))
        if not (sample := list(islice(labelled, 10))):
            raise ValueError(
                f"[{self.name}] The training data has no findings. Name its columns {FIELDS}."
            )
        initialize_network(self.model, sample, **NETWORK_SIZES)

    def predict(self, docs: Iterable[Doc]) -> list[Abstract]:
        """One Doc at a time, so that no result depends on the rest of the batch."""
        return [
            Abstractor(partial(self.weigh, doc), self.threshold, self.cfg["calibration"])(
                Report(doc.text)
            )
            for doc in docs
        ]

    def weigh(self, doc: Doc, report: Report, options: list[Option], organ: str | None) -> Any:
        batch = make_batch([describe(doc, report, options, organ)], [0])
        logits = to_numpy(self.model.predict(([doc], iter([batch]))))
        return logits[range(len(options)), 0, [OUTPUTS[o.proposal.field] for o in options]]

    def set_annotations(self, docs: Iterable[Doc], abstracts: list[Abstract]) -> None:
        for doc, abstract in zip(docs, abstracts, strict=True):
            found = abstract.findings
            set_findings(
                doc,
                {name: restore(doc, as_stored(found[name])) for name in FIELDS if name in found},
            )
            set_flags(doc, abstract.flags)
            # Code that loops over the mentions of mixed documents needn't ask for the genre.
            doc.spans.setdefault(SPANS_KEY, [])

    def prepare(self, example: Example) -> tuple[Lesson, list[Windows]]:
        """The patterns don't learn, so they read each training report once."""
        if example.reference not in self.lessons:
            doc = example.predicted
            report = Report(doc.text)
            labels = {name: gold.value for name, gold in get_findings(example.reference).items()}
            first = propose_first(report)
            commonest = (
                o.proposal.value for o in first if o.proposal.field == "organ" and not o.rank
            )
            organ = str(labels.get("organ") or next(commonest, ""))[:3] or None
            passes = [(first, None), (propose_rest(report, organ), organ)]
            proposals = [option.proposal for options, _ in passes for option in options]
            self.lessons[example.reference] = (
                Lesson(proposals, labels, get_scheme(report, organ)),
                [describe(doc, report, options, given) for options, given in passes if options],
            )
        return self.lessons[example.reference]

    def learn(self, examples: list[Example]) -> float:
        docs = [example.predicted for example in examples]
        prepared = [self.prepare(example) for example in examples]
        first_rows = accumulate(map(len, docs), initial=0)
        placed = [
            (w, row) for (_, own), row in zip(prepared, first_rows, strict=False) for w in own
        ]
        if not placed:
            backprop_nothing(self.model, docs)
            return 0.0
        batch = make_batch(*zip(*placed, strict=True))
        output, backprop = self.model.begin_update((docs, iter([batch])))
        logits = to_numpy(output)
        gradient, loss, start = numpy.zeros_like(logits), 0.0, 0
        for lesson, _ in prepared:
            columns = [OUTPUTS[proposal.field] for proposal in lesson.proposals]
            own = (range(start, start + len(columns)), 0, columns)
            own_loss, gradient[own] = lesson.gradient(logits[own])
            loss, start = loss + own_loss, start + len(columns)
        backprop(self.model.ops.asarray(gradient / len(docs)))
        return loss / len(docs)

    def get_tables(self) -> dict[str, Any]:
        return {}

    def set_tables(self, tables: dict[str, Any]) -> None:
        """The term lists are part of the library, so there are no tables."""


def as_stored(choice: Choice) -> Stored:
    stored = {
        name: getattr(choice, name)
        for name in ("value", "basis", "score", "name", "prefix", "rule")
    }
    return stored | {"evidence": choice.places, "alternatives": map(as_stored, choice.alternatives)}
