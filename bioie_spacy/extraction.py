"""Running a pipeline over a stream of records."""

from collections.abc import Iterable, Iterator

from spacy.language import Language
from spacy.util import minibatch

from .formats.docs import to_doc, to_record
from .formats.files import Failure
from .formats.record import Record
from .relations.candidates import TooManyPairsError


def extract(
    nlp: Language, records: Iterable[Record | Failure], *, keep_entities: bool = False
) -> Iterator[Record | Failure]:
    """One result for each item, in order. A document past a limit fails alone."""
    for batch in minibatch(records, nlp.batch_size):
        checked = [check_length(item, nlp.max_length) for item in batch]
        results = iter(run(nlp, [r for r in checked if isinstance(r, Record)], keep_entities))
        yield from (next(results) if isinstance(item, Record) else item for item in checked)


def check_length(item: Record | Failure, limit: int) -> Record | Failure:
    if isinstance(item, Record) and len(item.text) > limit:
        return Failure(f"id {item.id}", f"the text has more than {limit:,} characters")
    return item


def run(nlp: Language, records: list[Record], keep_entities: bool) -> list[Record | Failure]:
    # Outside a memory zone, the vocabulary would keep every word that it has ever seen.
    with nlp.memory_zone():
        try:
            docs = nlp.pipe(to_doc(nlp, record, keep_entities=keep_entities) for record in records)
            return [to_record(doc, record.id) for doc, record in zip(docs, records, strict=True)]
        except TooManyPairsError as error:
            if len(records) == 1:
                return [Failure(f"id {records[0].id}", str(error))]
    return [result for record in records for result in run(nlp, [record], keep_entities)]
