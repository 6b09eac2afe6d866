"""ChemProt's and DrugProt's tables: abstracts, with entities and relations beside them."""

import gzip
import re
from collections import defaultdict
from collections.abc import Iterable, Mapping
from functools import partial
from pathlib import Path

from .names import standard_label
from .record import Entity, InputError, Record, RecordRelation, Section
from .source import Parsers, Source

Rows = list[list[str]]
# DrugProt spells its files "abstracs".
ABSTRACTS = re.compile(r"(.*)abstract?s(.*\.tsv)(?:\.gz)?", re.IGNORECASE)
FIRST_LINE = re.compile(r"\d+\t[^\t\n]*\t[^\t\n]*(?:\n|$)")


def companions(path: Path) -> dict[str, Path]:
    """The tables of annotations that stand beside a table of abstracts."""
    if not (match := ABSTRACTS.fullmatch(path.name)):
        return {}
    return {
        table: found
        for table in ("entities", "relations", "gold_standard")
        for ending in (match[2], match[2].replace("_gs", ""))
        for found in (
            path.with_name(f"{match[1]}{table}{ending}{zipped}") for zipped in ("", ".gz")
        )
        if found.is_file()
    }


def read(source: Source) -> Parsers:
    """The relations are those of the gold standard, if there is one."""
    tables = companions(source.path) if source.path and source.options.annotations else {}

    def load(path: Path | None) -> dict[str, Rows] | None:
        if path is None:
            return None
        with (gzip.open if path.suffix == ".gz" else open)(
            path, "rt", encoding="utf-8-sig"
        ) as lines:
            return by_document(line.rstrip("\n").split("\t") for line in lines if line.strip())

    mentions = load(tables.get("entities"))
    links = load(tables.get("gold_standard") or tables.get("relations")) or {}
    for number, line in enumerate(source.lines(), 1):
        if line.strip():
            yield (
                f", line {number}",
                partial(parse_document, line.rstrip("\n").split("\t"), mentions, links),
            )


def by_document(rows: Iterable[list[str]]) -> dict[str, Rows]:
    grouped = defaultdict(list)
    for pmid, *fields in rows:
        grouped[pmid].append(fields)
    return grouped


def parse_document(
    row: list[str], mentions: Mapping[str, Rows] | None, links: Mapping[str, Rows]
) -> Record:
    if len(row) != 3:
        raise InputError("expected an id, a title and an abstract, separated by tabs")
    pmid, title, body = row
    text = f"{title} {body}"
    sections = [
        Section(start=0, end=len(title), name="title"),
        Section(start=len(title) + 1, end=len(text), name="abstract"),
    ]
    if mentions is None:
        return Record(id=pmid, text=text, sections=sections)
    try:
        entities = {
            name: Entity(start=int(start), end=int(end), label=standard_label(label), text=words)
            for name, label, start, end, words in mentions.get(pmid, [])
        }
        index = {name: i for i, name in enumerate(entities)}
        relations = [
            RecordRelation(
                label=label, head=[index[head[5:].strip()]], tail=[index[tail[5:].strip()]]
            )
            for *_, label, head, tail in dict.fromkeys(map(tuple, links.get(pmid, [])))
        ]
    except (ValueError, KeyError):
        raise InputError(f"an entity or a relation of {pmid} is malformed") from None
    return Record(
        id=pmid, text=text, sections=sections, entities=list(entities.values()), relations=relations
    )
