"""Mentions: `doc.spans["entities"]`, with their scores and concept ids."""

from collections.abc import Iterable

from spacy.tokens import Doc, Span, SpanGroup
from spacy.util import filter_spans

SPANS_KEY = "entities"
# `Span.kb_id_` is empty until linking has been tried, and spaCy's "NIL" where it found nothing.
NIL = "NIL"
ID_SEPARATOR = "\t"


def has_mentions(doc: Doc) -> bool:
    """Whether anything has looked for mentions, even if it found none."""
    return SPANS_KEY in doc.spans or (len(doc) > 0 and doc.has_annotation("ENT_IOB"))


def get_mentions(doc: Doc) -> list[Span]:
    """The span group, or `doc.ents` behind another pipeline's entity recogniser."""
    return list(doc.spans.get(SPANS_KEY, doc.ents))


def get_scores(doc: Doc) -> list[float]:
    """One score for each mention. Mentions that someone else has set count as certain."""
    count = len(get_mentions(doc))
    scores = doc.spans[SPANS_KEY].attrs.get("scores", []) if SPANS_KEY in doc.spans else []
    return list(scores) if len(scores) == count else [1.0] * count


def set_mentions(doc: Doc, mentions: list[Span], scores: list[float] | None = None) -> None:
    attrs = {} if scores is None else {"scores": scores}
    doc.spans[SPANS_KEY] = SpanGroup(doc, name=SPANS_KEY, attrs=attrs, spans=mentions)
    doc.set_ents(filter_spans(mentions))


def get_ids(mention: Span) -> list[str]:
    """A composite mention, such as "renal and hepatic failure", has several."""
    return [] if mention.kb_id_ in ("", NIL) else mention.kb_id_.split(ID_SEPARATOR)


def join_ids(ids: Iterable[str] | None) -> str:
    """The value of `kb_id_` for these ids. None stands for "not tried"."""
    return "" if ids is None else ID_SEPARATOR.join(ids) or NIL
