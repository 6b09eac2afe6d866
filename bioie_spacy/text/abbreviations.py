"""Abbreviations that a text defines, by scispaCy's version of Schwartz and Hearst (2003).

scispaCy's component pairs every opening bracket with every later closing one, which is quadratic.
Only its matching of the two forms is used here.
"""

import numpy
from scispacy.abbreviation import find_abbreviation
from spacy.tokens import Doc, Span

MAX_SHORT_CHARS = 12
MAX_LONG_TOKENS = 24


def find_abbreviations(doc: Doc) -> dict[str, Span]:
    """The long form of each short form, from the first "long form (short form)" in the text."""
    found: dict[str, Span] = {}
    for bracket in numpy.flatnonzero(doc.to_array("ORTH") == doc.vocab.strings["("]).tolist():
        after = doc[bracket + 1 : bracket + MAX_SHORT_CHARS + 2]
        end = next((token.i for token in after if token.text in (")", ";", ",")), bracket + 1)
        short = doc[bracket + 1 : end]
        if is_short_form(short.text) and short.text not in found:
            long = long_form(doc[max(bracket - MAX_LONG_TOKENS, 0) : bracket], short)
            if long is not None:
                found[short.text] = long
    return found


def is_short_form(text: str) -> bool:
    return (
        2 <= len(text) <= MAX_SHORT_CHARS
        and len(text.split()) <= 2
        and text[0].isalnum()
        and any(map(str.isalpha, text))
        and not set(text) & set("=<>%(")
    )


def long_form(before: Span, short: Span) -> Span | None:
    """The end of `before` that spells out `short`."""
    tokens = [token for token in before if not token.is_space]
    # scispaCy counts one space after every token.
    spaced = Doc(before.vocab, words=[token.text for token in tokens])
    _, match = find_abbreviation(spaced[:], short)
    if not match:
        return None
    long = before.doc[tokens[match.start].i : tokens[-1].i + 1]
    letters = len(short.text)
    fits = len(long.text) > letters and len(long.text.split()) <= min(letters + 5, 2 * letters)
    return long if fits and not any(token.is_sent_start for token in long[1:]) else None
