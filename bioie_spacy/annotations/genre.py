"""The genre: `doc._.genre`."""

from typing import Any

from spacy.tokens import Doc

LITERATURE, PATHOLOGY = "literature", "pathology"
# Where spaCy itself keeps an extension's value, and so where stored Docs have it.
KEY: Any = ("._.", "genre", None, None)


def has_genre(doc: Doc) -> bool:
    return doc.user_data.get(KEY) is not None


def get_genre(doc: Doc) -> str:
    return doc.user_data.get(KEY) or LITERATURE


def set_genre(doc: Doc, genre: str | None) -> None:
    doc.user_data[KEY] = genre
