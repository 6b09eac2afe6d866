"""Drug trials, in which most chemicals treat the diseases beside them. CDR has few of those.

The labels in `assets/` are model-labelled. They name the chemicals that an abstract says induce
some diseases, in the abstract's own words and without offsets.
"""

import re
from collections import defaultdict
from collections.abc import Iterable
from itertools import islice, product
from pathlib import Path

from ..formats.record import Record, RecordRelation
from ..text.normalise import words_of
from .files import rows
from .literature import INDUCES
from .splits import shuffled

TRIAL = re.compile(r"randomi[sz]ed|double-blind|placebo", re.I)
HARM = re.compile(
    r"adverse|side.effect|toxic|tolera|safe|induc|caus|complicat|withdr[ae]w|discontinu"
    r"|incidence|associated with|occurr|unwanted|undesir|risk|frequent|report|common",
    re.I,
)
Pair = tuple[str, str]


def read_trial_labels(path: Path) -> dict[str, list[Pair]]:
    """The (chemical, disease) pairs of each PMID. Many have none."""
    labels: dict[str, list[Pair]] = defaultdict(list)
    for pmid, chemicals, diseases in islice(rows(path.parent, path.name), 1, None):
        labels[pmid] += product(chemicals.split("|"), diseases.split("|")) if chemicals else []
    return dict(labels)


def harmless_trials(reviews: Iterable[Record]) -> list[Record]:
    """Trials whose abstracts have no word of harm, and so are taken to hold no INDUCES."""
    return shuffled(r for r in reviews if TRIAL.search(r.text) and not HARM.search(r.text))


def mentions_named(record: Record, name: str, label: str) -> list[int]:
    """The mentions that hold all the words of `name` or, failing that, that it holds."""
    wanted = set(words_of(name))
    words = {
        i: set(words_of(entity.text or ""))
        for i, entity in enumerate(record.entities or [])
        if entity.label == label
    }
    return [i for i in words if words[i] >= wanted] or [i for i in words if words[i] <= wanted]


def label_trial(record: Record, pairs: list[Pair]) -> Record:
    """A record whose mentions a pipeline has found, with these relations in place of its own."""
    ids = [next(iter(entity.ids or []), None) for entity in record.entities or []]
    relations = [
        RecordRelation(
            label=INDUCES, head=[h], tail=[t], head_id=ids[h], tail_id=ids[t], level="concept"
        )
        for chemical, disease in pairs
        for h in mentions_named(record, chemical, "CHEMICAL")
        for t in mentions_named(record, disease, "DISEASE")
    ]
    return record.model_copy(update={"relations": relations})


def judge_trial(record: Record, pairs: list[Pair]) -> tuple[list[bool], list[bool]]:
    """Whether each INDUCES of the record is among `pairs`, and whether each pair was found."""
    found = [relation for relation in record.relations if relation.label == INDUCES]
    matches = {
        (i, j)
        for (i, relation), (j, (chemical, disease)) in product(enumerate(found), enumerate(pairs))
        if set(relation.head) & set(mentions_named(record, chemical, "CHEMICAL"))
        and set(relation.tail) & set(mentions_named(record, disease, "DISEASE"))
    }
    right, recalled = {i for i, _ in matches}, {j for _, j in matches}
    return [i in right for i in range(len(found))], [j in recalled for j in range(len(pairs))]
