"""Writing gold Docs."""

from collections.abc import Iterable
from pathlib import Path

from spacy.language import Language
from spacy.tokens import DocBin

from ..annotations.scope import Scope, set_scope
from ..formats.docs import ID_KEY, to_gold_doc
from ..formats.record import Record


def write_gold(nlp: Language, records: Iterable[Record], scope: Scope, path: Path) -> None:
    """`nlp` gives the tokens, the sentences and any parse, so training needn't work them out."""
    docs = DocBin(store_user_data=True)
    pairs = ((to_gold_doc(nlp, record), record.id) for record in records)
    for doc, record_id in nlp.pipe(pairs, as_tuples=True, batch_size=64):
        doc.user_data[ID_KEY] = str(record_id)
        set_scope(doc, scope)
        docs.add(doc)
    path.parent.mkdir(parents=True, exist_ok=True)
    docs.to_disk(path)
