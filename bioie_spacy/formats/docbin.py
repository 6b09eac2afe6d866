"""spaCy's DocBin."""

import zlib
from collections import Counter
from collections.abc import Iterable, Iterator
from functools import partial
from typing import BinaryIO

import spacy
from spacy.language import Language
from spacy.tokens import Doc, DocBin

from ..annotations.genre import has_genre
from ..annotations.relations import get_relations
from ..text.sentences import set_sentences
from ..text.tokenizer import create_tokenizer
from .docs import ID_KEY, to_gold_doc, to_record
from .record import InputError, Record
from .source import Parsers, Source, logger

# The keys of a record that a Doc has no place for.
REST_KEY = "bioie.record"
REST = {"sections", "meta", "model", "deleted"}


def read(source: Source) -> Parsers:
    try:
        docs = DocBin().from_bytes(source.stream.read())
    except (ValueError, zlib.error):
        raise InputError("the file is no DocBin") from None
    for number, doc in enumerate(docs.get_docs(spacy.blank("en").vocab), 1):
        yield f", document {number}", partial(parse_doc, doc, f"{source.name.stem}:{number}")


def parse_doc(doc: Doc, default_id: str) -> Record:
    fields = to_record(doc, doc.user_data.get(ID_KEY, default_id)).model_dump()
    genre = {} if has_genre(doc) else {"genre": None}
    return Record.model_validate(fields | doc.user_data.get(REST_KEY, {}) | genre)


def write(records: Iterable[Record], stream: BinaryIO) -> None:
    nlp = spacy.blank("en")
    nlp.tokenizer = create_tokenizer(nlp)
    docs = DocBin(store_user_data=True)
    adjusted: Counter[str] = Counter()
    for record in records:
        doc = set_sentences(to_gold_doc(nlp, record))
        doc.user_data[ID_KEY] = str(record.id)
        doc.user_data[REST_KEY] = record.model_dump(mode="json", include=REST)
        adjusted.update(adjustments(nlp, record, doc))
        docs.add(doc)
    for what, count in adjusted.items():
        logger.warning("%s: %d", what, count)
    stream.write(docs.to_bytes())


def adjustments(nlp: Language, record: Record, doc: Doc) -> Iterator[str]:
    """What was changed to fit a Doc, and what training won't be able to use."""
    plain = nlp.make_doc(record.text)
    for entity in record.entities or []:
        if entity.parts:
            yield "discontinuous mentions that became one span, from first part to last"
        if plain.char_span(entity.start, entity.end) is None:
            yield "mentions for which a token was split"
    for relation in get_relations(doc):
        if not (relation.head_mentions and relation.tail_mentions):
            yield "relations with an id that no mention has, which count but can't be learned"
        elif relation.level == "mention" and relation.head[0].sent != relation.tail[0].sent:
            yield "relations of mentions in two sentences, which count but can't be learned"
