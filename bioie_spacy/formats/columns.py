"""Finding the text and the id among a row's named values."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

from .record import InputError, Record, join_sections
from .source import Options

# In tiers: the first that a table has one of decides.
TEXT_NAMES = [
    ["text"],
    [
        "reporttext",
        "pathologytext",
        "pathreporttext",
        "pathtext",
        "notetext",
        "fulltext",
        "rawtext",
        "ocrtext",
        "documenttext",
        "freetext",
    ],
    ["abstract", "abstracttext", "abstractnote"],
    ["report", "pathologyreport", "pathreport"],
    ["body", "content", "document", "narrative", "note", "sentence", "finaldiagnosis"],
]
TITLE_NAMES = ["title", "articletitle"]
ID_NAMES = [
    *("id", "pmid", "pubmedid", "reportid", "documentid", "docid", "accession", "accessionnumber"),
    *("accessionno", "noteid", "recordid", "caseid", "specimenid", "pmcid"),
]
NO_TEXT = 'no column or key is named "text", "report" or "abstract". Name it with --text-column.'


def plain_name(name: object) -> str:
    """The same for "Report Text" and "report_text"."""
    return re.sub(r"[\W_]", "", str(name)).lower()


@dataclass(frozen=True)
class Columns:
    text: tuple[str, ...]
    id: str | None

    def to_record(self, row: Mapping[str, Any], default_id: str) -> Record:
        return Record.model_validate(self.to_fields(row, default_id))

    def to_fields(self, row: Mapping[str, Any], default_id: str) -> dict[str, Any]:
        """A record's id, text, sections and meta."""
        values = ["" if row[name] is None else row[name] for name in self.text]
        if not all(isinstance(value, str) for value in values):
            raise InputError(f'"{self.text[-1]}" must be a valid string')
        fields: dict[str, Any] = {"text": values[0]}
        if len(values) > 1 and plain_name(self.text[0]) in TITLE_NAMES:
            parts = [
                (name.strip().lower(), value.strip())
                for name, value in zip(self.text, values, strict=True)
            ]
            fields["text"], fields["sections"] = join_sections(parts, " ")
        elif len(values) > 1:
            # The names serve as headings, which tell a history from a diagnosis.
            parts = [
                (n, v.strip() and f"{n.replace('_', ' ')}:\n{v}")
                for n, v in zip(self.text, values, strict=True)
            ]
            fields["text"], fields["sections"] = join_sections(parts, "\n\n")
        given = row[self.id] if self.id else None
        fields["id"] = default_id if given in (None, "") else given
        fields["meta"] = {
            key: value for key, value in row.items() if key not in (*self.text, self.id)
        }
        return fields


@lru_cache(64)
def find_columns(names: tuple[str, ...], options: Options) -> Columns:
    def matching(wanted: Iterable[str]) -> list[str]:
        """A name in the very spelling wins over any other."""
        found = [
            [w] if w in names else [n for n in names if plain_name(n) == plain_name(w)]
            for w in wanted
        ]
        return [name for group in found for name in group]

    def named(wanted: str, option: str) -> str:
        if len(found := matching([wanted])) != 1:
            raise InputError(f'there is no single column or key "{wanted}", which {option} names')
        return found[0]

    text = [named(wanted, "--text-column") for wanted in options.text_columns]
    if not text:
        titles = matching(TITLE_NAMES)[:1]
        text = next(filter(None, map(matching, TEXT_NAMES)), titles)
        if not text:
            raise InputError(NO_TEXT)
        if len(text) > 1:
            raise InputError(
                f"{' and '.join(text)} could each be the text. Choose with --text-column."
            )
        if plain_name(text[0]).startswith("abstract"):
            text = titles + text
    ids = [named(options.id_column, "--id-column")] if options.id_column else matching(ID_NAMES)
    return Columns(tuple(text), ids[0] if ids else None)
