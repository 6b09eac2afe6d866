"""From a record to a Doc and back."""

from bisect import bisect_left, bisect_right
from itertools import pairwise
from typing import Any

from spacy.language import Language
from spacy.tokens import Doc, Span

from ..annotations.findings import get_findings, get_flags, restore, set_findings, set_flags, store
from ..annotations.mentions import get_ids, get_mentions, get_scores, join_ids, set_mentions
from ..annotations.relations import Relation, get_relations, set_relations
from .record import Entity, Record, RecordFinding, RecordRelation

ID_KEY = "bioie.id"


def fit_tokens(doc: Doc, places: list[tuple[int, int]]) -> Doc:
    """A Doc of the same text in which each (start, end) lies on token boundaries."""
    if all(doc.char_span(start, end) is not None for start, end in places):
        return doc
    text = doc.text
    starts, ends = {start for start, _ in places}, {end for _, end in places}
    cuts = sorted(starts | ends)
    words, spaces = [], []
    for token in doc:
        end = token.idx + len(token)
        inside = cuts[bisect_right(cuts, token.idx) : bisect_left(cuts, end)]
        parts = [text[a:b] for a, b in pairwise([token.idx, *inside, end])]
        space = bool(token.whitespace_)
        if space and (end in starts or end + 1 in ends):
            parts, space = [*parts, " "], False
        words += parts
        spaces += [False] * (len(parts) - 1) + [space]
    return Doc(doc.vocab, words=words, spaces=spaces)


def to_doc(nlp: Language, record: Record, *, keep_entities: bool = False) -> Doc:
    """A Doc that is ready for the pipeline, with the record's own mentions if they are kept."""
    doc = nlp.make_doc(record.text)
    if keep_entities and record.entities is not None:
        doc = fit_tokens(doc, [(entity.start, entity.end) for entity in record.entities])
        mentions: list[Any] = [
            doc.char_span(e.start, e.end, e.label, join_ids(e.ids)) for e in record.entities
        ]
        set_mentions(doc, mentions, [entity.score for entity in record.entities])
    for section in record.sections:
        # A heading has no full stop, and may have only one line break after it.
        opens_line = record.text[section.start - 1 : section.start] == "\n"
        if opens_line and (
            opening := doc.char_span(section.start, section.start + 1, alignment_mode="expand")
        ):
            opening[0].is_sent_start = True
    if record.genre is not None:
        doc._.genre = record.genre
    return doc


def to_gold_doc(nlp: Language, record: Record) -> Doc:
    """A Doc with the record's mentions and relations, to train on or to score against."""
    doc = to_doc(nlp, record, keep_entities=True)
    mentions = get_mentions(doc)
    relations = [
        Relation(
            head_mentions=tuple(mentions[i] for i in relation.head),
            tail_mentions=tuple(mentions[i] for i in relation.tail),
            **relation.model_dump(exclude={"head", "tail", "evidence"}),
        )
        for relation in record.relations
    ]
    if record.entities is not None:
        set_relations(doc, relations)
    if record.findings:
        set_findings(
            doc, {name: restore(doc, f.model_dump()) for name, f in record.findings.items()}
        )
        set_flags(doc, record.flags)
    doc.cats = dict(record.cats)
    return doc


def to_record(doc: Doc, record_id: str | int) -> Record:
    def key(span: Span) -> tuple[int, int, int, int]:
        return span.start, span.end, span.label, span.kb_id

    mentions = get_mentions(doc)
    index = {key(mention): i for i, mention in enumerate(mentions)}
    entities = [
        Entity(
            start=mention.start_char,
            end=mention.end_char,
            label=mention.label_,
            text=mention.text,
            ids=get_ids(mention),
            score=score,
        )
        for mention, score in zip(mentions, get_scores(doc), strict=True)
    ]
    relations = [
        RecordRelation(
            label=relation.label,
            head=[index[key(mention)] for mention in relation.head_mentions],
            tail=[index[key(mention)] for mention in relation.tail_mentions],
            head_id=relation.head_id,
            tail_id=relation.tail_id,
            score=relation.score,
            evidence=[(span.start_char, span.end_char) for span in relation.evidence],
            level=relation.level,
            directed=relation.directed,
        )
        for relation in get_relations(doc)
    ]
    return Record(
        id=record_id,
        text=doc.text,
        genre=doc._.genre,
        entities=entities,
        relations=relations,
        cats=doc.cats,
        findings={
            name: RecordFinding(**store(finding)) for name, finding in get_findings(doc).items()
        },
        flags=get_flags(doc),
    )
