"""Finding listed names in a text. Names are kept as hashes, so a long list stays small."""

import zlib
from collections.abc import Iterable, Sequence
from functools import lru_cache

import numpy

from .normalise import words_of

MAX_WORDS = 8
BASE = 1_000_003
MODULUS = 2**40


@lru_cache(50_000)
def word_hashes(text: str) -> tuple[int, ...]:
    return tuple(zlib.crc32(word.encode()) + 1 for word in words_of(text))


def hash_names(names: Iterable[str]) -> numpy.ndarray:
    """The sorted hashes of the names of up to MAX_WORDS words."""
    found = set()
    for name in names:
        if 0 < len(words := word_hashes(name)) <= MAX_WORDS:
            found.add(sum(word * BASE**i for i, word in enumerate(reversed(words))) % MODULUS)
    return numpy.array(sorted(found), "int64")


def find_names(tokens: Sequence[str], lists: Iterable[numpy.ndarray]) -> list[list[range]]:
    """For each list of hashed names, the tokens of its longest matches, from left to right."""
    hashes = [word_hashes("" if token in ("'s", "’s") else token) for token in tokens]
    words = numpy.array([word for token in hashes for word in token], "int64")
    owner = numpy.repeat(numpy.arange(len(tokens)), [len(token) for token in hashes])
    at_edge = numpy.diff(owner, prepend=-1, append=-1) != 0
    runs = [words]
    for size in range(1, min(MAX_WORDS, len(words))):
        runs.append((runs[-1][:-1] * BASE + words[size:]) % MODULUS)
    starts = [numpy.flatnonzero(at_edge[:-n] & at_edge[n:]) for n in range(1, len(runs) + 1)]
    keys = numpy.concatenate([run[own] for run, own in zip(runs, starts, strict=True)])
    firsts = numpy.concatenate(starts)
    sizes = numpy.arange(1, len(runs) + 1).repeat([len(own) for own in starts])
    # Keys in order find most of their way through a long list in the cache.
    order = keys.argsort()
    keys, firsts, sizes = keys[order], firsts[order], sizes[order]
    matches = []
    for names in lists:
        longest = numpy.zeros(len(words), "int64")
        if len(names):
            listed = names.take(names.searchsorted(keys), mode="clip") == keys
            numpy.maximum.at(longest, firsts[listed], sizes[listed])
        found: list[range] = []
        for start in numpy.flatnonzero(longest):
            if not found or owner[start] >= found[-1].stop:
                found.append(range(owner[start], owner[start + longest[start] - 1] + 1))
        matches.append(found)
    return matches
