"""Sentence boundaries by rule, so that no parse error can cut a chemical name in two."""

import re
from typing import Any

import numpy
from spacy.tokens import Doc, Token

BLANK_LINE = re.compile(r"\n\s*\n")
CLOSERS = frozenset(")]}\"'”’")
STOPS = frozenset(".?!")


def starts_sentence(previous: Token, token: Token) -> bool:
    """Whether `token` opens a sentence. `previous` is the word before it."""
    if token.i - previous.i > 1:
        if BLANK_LINE.search(token.doc[previous.i : token.i].text):
            return True
    elif not previous.whitespace_:
        # A space was lost, as in "were treated.The dose".
        return previous.text == "." and token.is_title and len(token) > 1
    if previous.text in CLOSERS and previous.i:
        previous = previous.nbor(-1)
    if previous.text not in STOPS or previous.i == 0:
        return False
    before = previous.nbor(-1)
    # "E. coli" and "wt. of" go on, while "p53" and "alpha-Tocopherol" may open a sentence.
    goes_on = token.is_alpha and token.is_lower and before.is_alpha and len(before) <= 4
    return not goes_on and token.text not in CLOSERS and token.text not in ",;:"


def set_sentences(doc: Doc) -> Doc:
    """Mark every token as opening a sentence or not. A parse or a set boundary is kept."""
    if doc.has_annotation("DEP"):
        return doc
    previous: Token | None = None
    starts = []
    for token in doc:
        opens = previous is not None and not token.is_space and starts_sentence(previous, token)
        given = token.is_sent_start
        starts.append(1 if (opens if given is None else given) else -1)
        if not token.is_space:
            previous = token
    # The `is_sent_start` setter scans the whole Doc each time that it is called.
    column: Any = numpy.array(starts).astype("uint64")
    return doc.from_array("SENT_START", column) if starts else doc
