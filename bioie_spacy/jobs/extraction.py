"""Running a loaded pipeline over records."""

from collections.abc import Iterable, Iterator

from spacy.language import Language
from spacy.util import minibatch

from ..formats.docs import to_doc, to_record
from ..formats.record import Failure, Record
from ..relations.candidates import TooManyPairsError


def extract(
    nlp: Language, records: Iterable[Record | Failure], *, keep_entities: bool = False
) -> Iterator[Record | Failure]:
    """One result for each item, in order. A document past a limit fails alone."""
    for batch in minibatch(records, nlp.batch_size):
        checked = [check(item, nlp.max_length) for item in batch]
        results = iter(run(nlp, [r for r in checked if isinstance(r, Record)], keep_entities))
        yield from (next(results) if isinstance(item, Record) else item for item in checked)


def check(item: Record | Failure, limit: int) -> Record | Failure:
    if isinstance(item, Record) and len(item.text) > limit:
        return Failure(f"id {item.id}", f"the text has more than {limit:,} characters")
    if isinstance(item, Record) and item.text_removed:
        return Failure(f"id {item.id}", "the record was written with --no-text")
    return item


def run(nlp: Language, records: list[Record], keep_entities: bool) -> list[Record | Failure]:
    # Outside a memory zone, the vocabulary would keep every word that it has ever seen.
    with nlp.memory_zone():
        try:
            docs = nlp.pipe(to_doc(nlp, record, keep_entities=keep_entities) for record in records)
            results = (to_record(doc, record.id) for doc, record in zip(docs, records, strict=True))
            return [carry(nlp, *pair, keep_entities) for pair in zip(records, results, strict=True)]
        except TooManyPairsError as error:
            if len(records) == 1:
                return [Failure(f"id {records[0].id}", str(error))]
    return [result for record in records for result in run(nlp, [record], keep_entities)]


def carry(nlp: Language, given: Record, result: Record, keep_entities: bool) -> Record:
    """The result, with what a Doc has no place for."""
    if keep_entities and given.entities:
        parts = {(entity.start, entity.end): entity.parts for entity in given.entities}
        for entity in result.entities or []:
            entity.parts = parts.get((entity.start, entity.end), [])
    model = f"{nlp.lang}_{nlp.meta['name']} {nlp.meta['version']}"
    carried = {"sections": given.sections, "meta": given.meta, "deleted": given.deleted}
    return result.model_copy(update={**carried, "model": model})
