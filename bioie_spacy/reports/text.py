"""A report's text in the one form that the patterns read.

Letter case, line breaks and full stops are gone from it, since OCR and word wrap put the last two
anywhere. Where they stood is kept beside it.
"""

import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import lru_cache
from typing import Generic, NamedTuple, TypeVar

from ..text.normalise import words_of

T = TypeVar("T")

# Bar codes and registry codes give the answer away in research archives, and in no other report.
CODES = re.compile(
    r"tcga[ -]{0,2}\w{2}[ -]{1,2}\w{4}(?:[ -]{1,2}\w{3}[ -]{1,2}pr)?|uuid ?:\S*|[il1|]{7,}"
    r"|\b[89]\d{3} ?/ ?[0-369]\b|\bc ?\d\d\.\d\b|\bicd[ -]?[o0](?:-3)?"
)
SIGNS = str.maketrans("İ‐‑‒–—−×’‘*_|", "i------x''   ")
# A number, which OCR may have broken at its decimal point; a word; or any other sign.
PIECE = re.compile(
    r"\d+ ?\.\s?\d(?=\s?(?:[ce]m\b|mm\b|x\s?\d))|\d+(?:\.\d+)?|(?<![\w.])\.\d+|[^\W\d_]+|[^\s.]"
)
KEY_WORDS = """adenocarcinoma carcinoma squamous differentiated moderately metastatic negative
hepatocellular glioblastoma astrocytoma oligodendroglioma oligoastrocytoma urothelial endometrioid
papillary chromophobe melanoma mesothelioma leiomyosarcoma liposarcoma pheochromocytoma
diagnosis gleason fuhrman differentiation identified keratinizing cystadenocarcinoma
conventional infiltrating bilateral examined positive muscularis anaplastic""".split()  # noqa: SIM905
# Real words that are one letter from a key word.
NEIGHBOURS = frozenset(
    ["diagnoses", "diagnose", "examine", "examiner", "capillary", "pupillary", "identifies"]
)
# A line break that was lost without a space.
GLUED = re.compile(r"([a-z]{5,25})(tumou?r|histologic|lymph|mucinous|primary|specimen)")


class Place(NamedTuple):
    start: int
    end: int


def deletions(word: str) -> set[tuple[int, str]]:
    return {(i, word[:i] + word[i + 1 :]) for i in range(len(word))}


SUBSTITUTED = {key: word for word in KEY_WORDS for key in deletions(word)}
SHORTENED = {rest: word for (_, rest), word in SUBSTITUTED.items()}


@lru_cache(100_000)
def mend(piece: str) -> str:
    """A key word in which OCR has changed or lost one letter, put right."""
    if not piece.isalpha():
        return "".join(piece.split())
    if glued := GLUED.fullmatch(piece):
        return " ".join(map(mend, glued.groups()))
    if not 7 <= len(piece) <= 20 or piece in NEIGHBOURS:
        return piece.replace("tumour", "tumor")
    word = piece.replace("rn", "m") if piece.replace("rn", "m") in KEY_WORDS else piece
    if word in KEY_WORDS:
        return word
    near = sorted(SUBSTITUTED[key] for key in deletions(word) if key in SUBSTITUTED)
    return near[0] if near else SHORTENED.get(word, piece.replace("tumour", "tumor"))


stems = lru_cache(100_000)(words_of)


def without_codes(text: str) -> str:
    """The text in lower case and at its own length, with blanks in place of the codes."""
    return CODES.sub(lambda match: " " * len(match[0]), text.translate(SIGNS).lower())


class ReportText:
    """`flat` is the form. Every offset counts its characters, until `source` converts it."""

    def __init__(self, text: str) -> None:
        self.masked = without_codes(text)
        self.starts: list[int] = []
        self.sources: list[Place] = []
        self.stops: list[int] = []  # The spaces that stand for a full stop or a line break.
        self.words: list[str] = []
        self.word_places: list[Place] = []
        parts, length, last = [], 0, 0
        for match in PIECE.finditer(self.masked):
            start, end = match.span()
            if start > last:
                gap = self.masked[last:start]
                if "." in gap or "\n" in gap or "\r" in gap:
                    self.stops.append(length)
                parts.append(" ")
                length += 1
            piece = mend(match[0])
            place = Place(length, length + len(piece))
            self.starts.append(length)
            self.sources.append(Place(start, end))
            # "s" is what is left of a possessive.
            for word in stems(piece) if piece != "s" else []:
                self.words.append(word)
                self.word_places.append(place)
            parts.append(piece)
            length, last = place.end, end
        self.flat = "".join(parts)

    def source(self, place: Place) -> Place:
        """The place in the original text, in whole words and numbers."""
        first = max(bisect_left(self.starts, place.start + 1) - 1, 0)
        last = max(bisect_left(self.starts, place.end) - 1, first)
        return Place(self.sources[first].start, self.sources[last].end)

    def before(self, start: int, length: int) -> str:
        return self.flat[max(start - length, 0) : start]

    def after(self, end: int, length: int) -> str:
        return self.flat[end : end + length]

    def has_stop(self, start: int, end: int) -> bool:
        return bisect_left(self.stops, start) < bisect_left(self.stops, end)

    def clause(self, place: Place, reach: int = 200) -> Place:
        """From the stop before the place to the one after it, at most `reach` each way."""
        first, last = bisect_left(self.stops, place.start), bisect_left(self.stops, place.end)
        start = self.stops[first - 1] + 1 if first else 0
        end = self.stops[last] if last < len(self.stops) else len(self.flat)
        return Place(max(start, place.start - reach), min(end, place.end + reach))


class Phrases(Generic[T]):
    """Finds listed phrases, whatever signs stand between their words."""

    def __init__(self, entries: Iterable[tuple[str, T]]) -> None:
        self.meanings: dict[tuple[str, ...], list[T]] = defaultdict(list)
        for phrase, meaning in entries:
            self.meanings[tuple(words_of(phrase))].append(meaning)
        self.openings = {key[:size] for key in self.meanings for size in range(1, len(key) + 1)}

    def find(self, text: ReportText) -> Iterator[tuple[Place, list[T]]]:
        """The longest match at each word, unless it lies within an earlier one."""
        words, covered = text.words, 0
        for start in range(len(words)):
            end, best = start + 1, 0
            while end <= len(words) and (key := tuple(words[start:end])) in self.openings:
                best = end if key in self.meanings else best
                end += 1
            if best > covered:
                covered = best
                place = Place(text.word_places[start].start, text.word_places[best - 1].end)
                yield place, self.meanings[tuple(words[start:best])]
