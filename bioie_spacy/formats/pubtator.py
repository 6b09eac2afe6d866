"""PubTator: `ID|t|title` and `ID|a|abstract`, then one tab-separated line per annotation."""

import re
from collections.abc import Iterable, Iterator
from functools import partial
from typing import BinaryIO

from .names import concept_relation, split_ids, standard_label, usual_id, usual_label
from .record import Entity, InputError, Record, RecordRelation, Section
from .source import Parsers, Source

PASSAGE = re.compile(r"([^|\t]+)\|([taTA])\|(.*)")
TITLE = re.compile(r"[\w.-]+\|[tT]\|")
# A last column of our own, for a relation that its two ids don't pin down.
ARGUMENTS = re.compile(r"(mention|concept):([\d,]*);([\d,]*)")
Block = list[tuple[int, str]]


def read(source: Source) -> Parsers:
    for block in blocks(source.lines()):
        yield (
            f", line {block[0][0]}",
            partial(parse_block, block, annotations=source.options.annotations),
        )


def blocks(lines: Iterable[str]) -> Iterator[Block]:
    """The numbered lines of each document. A title opens one, with or without a blank line."""
    block: Block = []
    for number, line in enumerate(lines, 1):
        passage = PASSAGE.match(line)
        if block and passage and (passage[2] in "tT" or block[0][1].split("|")[0] != passage[1]):
            yield block
            block = []
        if line.strip():
            block.append((number, line.rstrip("\r\n")))
    if block:
        yield block


def parse_block(block: Block, *, annotations: bool = True) -> Record:
    """Offsets count title, one space and abstract."""
    first = PASSAGE.match(block[0][1])
    if not first:
        raise InputError("expected a title line, ID|t|title")
    passages, entities, links = [], [], []
    for number, line in block:
        passage = PASSAGE.match(line)
        fields = line.split("\t")
        if (passage[1] if passage else fields[0]) != first[1]:
            raise InputError(f"line {number} doesn't start with the id of its document")
        if passage:
            passages.append(passage[3])
        elif len(fields) >= 5 and fields[1].isdigit() and fields[2].isdigit():
            entities.append(parse_mention(fields))
        elif len(fields) >= 4 and not fields[1].isdigit():
            links.append(fields[1:])
        else:
            raise InputError(f"line {number} is no passage, mention or relation")
    relations = [parse_relation(entities, *link) for link in links]
    text = " ".join(passages if passages[-1] else passages[:-1])
    sections = [Section(start=0, end=len(passages[0]), name="title")]
    if len(text) > len(passages[0]):
        sections.append(Section(start=len(passages[0]) + 1, end=len(text), name="abstract"))
    if not annotations:
        return Record(id=first[1], text=text, sections=sections)
    return Record(id=first[1], text=text, sections=sections, entities=entities, relations=relations)


def parse_mention(fields: list[str]) -> Entity:
    label = standard_label(fields[4])
    ids = split_ids(fields[5] if len(fields) > 5 else None, label)
    return Entity(start=int(fields[1]), end=int(fields[2]), label=label, text=fields[3], ids=ids)


def parse_relation(
    entities: list[Entity], label: str, head: str, tail: str, *rest: str
) -> RecordRelation:
    relation = concept_relation(entities, label, head, tail)
    if own := rest and ARGUMENTS.fullmatch(rest[-1]):
        relation.level = "mention" if own[1] == "mention" else "concept"
        relation.head, relation.tail = ([*map(int, re.findall(r"\d+", own[i]))] for i in (2, 3))
    return relation


def write(records: Iterable[Record], stream: BinaryIO) -> None:
    for record in records:
        stream.write("".join(f"{line}\n" for line in format_block(record)).encode())


def check(record: Record) -> None:
    if re.search(r"[|\t\r\n]|^$", str(record.id)):
        raise InputError("a PubTator id can't be empty, or hold a bar, a tab or a line break")


def format_block(record: Record) -> Iterator[str]:
    """Line breaks and tabs become spaces, so offsets hold."""
    text = re.sub(r"[\t\r\n]", " ", record.text)
    stop = re.search(r"(?<=[.?!]) (?=.)", text)
    cut = record.sections[0].end if record.sections else stop.start() if stop else len(text)
    cut = cut if text[cut : cut + 1] == " " and text[cut + 1 :] else len(text)
    yield f"{record.id}|t|{text[:cut]}"
    yield f"{record.id}|a|{text[cut + 1 :]}"
    entities = record.entities or []
    for entity in entities:
        ids = "" if entity.ids is None else ",".join(map(usual_id, entity.ids)) or "-"
        words = text[entity.start : entity.end]
        fields = [record.id, entity.start, entity.end, words, usual_label(entity.label), ids]
        yield "\t".join(map(str, fields))
    for relation in record.relations:
        ends = [usual_id(concept or "-") for concept in (relation.head_id, relation.tail_id)]
        line = "\t".join([str(record.id), relation.label, *ends])
        implied = concept_relation(entities, relation.label, *ends)
        if (implied.level, implied.head, implied.tail) != (
            relation.level,
            relation.head,
            relation.tail,
        ):
            head, tail = (",".join(map(str, end)) for end in (relation.head, relation.tail))
            line += f"\t{relation.level}:{head};{tail}"
        yield line
    yield ""
