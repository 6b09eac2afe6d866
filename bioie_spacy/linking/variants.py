"""Looser forms of a name, for the sieves that follow an exact look-up (D'Souza and Ng 2015)."""

import re
from collections.abc import Iterator
from functools import lru_cache

from ..text.normalise import words_of

# Words that stand for one another in the names of diseases.
SYNONYMS = [
    "disease disorder dysfunction damage injury toxicity toxic abnormality anomaly impairment "
    "lesion involvement illness disturbance deficit problem complication event",
    "neoplasm tumor cancer carcinoma malignancy neoplasia",
    "failure insufficiency",
    "hemorrhage bleeding bleed",
    "kidney renal",
    "liver hepatic hepatocellular",
    "heart cardiac myocardial",
    "lung pulmonary",
    "brain cerebral",
    "skin cutaneous dermal dermatologic",
    "stomach gastric",
    "eye ocular",
    "vision visual",
    "muscle muscular",
    "nerve neural neuronal",
    "vein venous",
    "hearing auditory",
    "bladder vesical",
    "breast mammary",
    "colon colonic",
]
CANONICAL = {word: group.split()[0] for group in SYNONYMS for word in group.split()}
ENDING = re.compile(
    r"(?<=[a-z]{4})(?:[st]i[cs]|[st]ia|sion|sive|ical|ial|ic|ia|al|ing|ou?s|[aey])$"
)
EMPTY_HEADS = frozenset(["disease", "syndrome", "failure", "symptom", "necrosis", "rupture"])
SALTS = frozenset(
    words_of(
        "hydrochloride dihydrochloride hcl hydrobromide sulfate maleate mesylate besylate tartrate "
        "fumarate succinate citrate sodium potassium monohydrate"
    )
)
ION_ENDINGS = ("ate", "ide", "ite", "ium")
# Words that turn a name into another thing, and so are never dropped.
DECISIVE = frozenset(["non", "no", "not", "anti", "pre", "pseudo", "and", "or", "without"])


def stem_key(words: list[str]) -> str:
    """The same for "renal toxicity" and "kidney diseases", and for "dystonic" and "dystonia"."""
    return " ".join(sorted(set(map(stem, words))))


@lru_cache(20_000)
def stem(word: str) -> str:
    return ENDING.sub("", CANONICAL.get(word, word))


def without_salt(words: list[str]) -> list[str]:
    """The drug in "warfarin sodium". In "sodium selenate" both ions make the name."""
    rest = [word for word in words if word not in SALTS]
    is_drug = len(rest) == 1 and len(rest[0]) > 6 and not rest[0].endswith(ION_ENDINGS)
    return rest if is_drug else words


def generalisations(words: list[str]) -> Iterator[list[str]]:
    """The name with ever fewer of its leading modifiers, as long as it says more than "disease"."""
    for i, dropped in enumerate(words[:-1], 1):
        if dropped in DECISIVE or dropped in ("of", "in", "to"):
            return
        if any(CANONICAL.get(word, word) not in EMPTY_HEADS for word in words[i:]):
            yield words[i:]
