"""BioC, as XML and as JSON. A document of either is handled in the shape of the JSON."""

import json
from collections.abc import Iterable
from functools import partial
from typing import Any, BinaryIO

from lxml import etree

from . import xml
from .names import concept_relation, split_ids, standard_label, usual_id, usual_label
from .record import Entity, InputError, Record, RecordRelation, Section
from .source import Parsers, Source

Node = dict[str, Any]
ID_KEYS = ("identifier", "Identifier", "MESH", "concept_id", "NCBI Gene")
ARGUMENT_KEYS = [("entity1", "entity2"), ("role1", "role2"), ("Chemical", "Disease")]
CHILDREN = {"passage": "passages", "sentence": "sentences", "annotation": "annotations"}
CHILDREN |= {"relation": "relations", "location": "locations", "node": "nodes"}
# A wider gap between two passages is closed up, and the offsets after it move.
WIDEST_GAP = 1000
COLLECTION = {"source": "en_bioie", "date": "", "key": ""}


def read_xml(source: Source) -> Parsers:
    parse = partial(parse_document, annotations=source.options.annotations)
    return xml.read(source, ["document"], lambda element: [partial(parse, from_element(element))])


def from_element(element: Any) -> Node:
    node: Node = {"infons": {}, **element.attrib}
    for child in element:
        if child.tag == "infon":
            node["infons"][child.get("key")] = child.text or ""
        elif child.tag in CHILDREN:
            node.setdefault(CHILDREN[child.tag], []).append(from_element(child))
        else:
            node[child.tag] = "".join(child.itertext())
    return node


def parse_document(document: Node, *, annotations: bool = True) -> Record:
    try:
        return to_record(document, annotations)
    except (KeyError, TypeError, AttributeError, IndexError) as error:
        detail = f"lacks {error}" if isinstance(error, KeyError) else "is not in BioC's shape"
        raise InputError(f"document {document.get('id', 'with no id')} {detail}") from None


def whole_number(written: Any) -> int:
    if not str(written).strip().isdigit():
        raise InputError("an offset or a length is no whole number")
    return int(written)


def to_record(document: Node, annotations: bool) -> Record:
    text, index = "", {}
    sections: list[Section] = []
    entities: list[Entity] = []
    links = list(document.get("relations") or [])
    meta = dict(document.get("infons") or {})
    passages = document.get("passages") or []
    for number, passage in enumerate(passages):
        infons = passage.get("infons") or {}
        # BioRED's JSON leaves its two passages unnamed.
        unnamed = ("title", "abstract")[number] if len(passages) == 2 else "text"
        name = infons.get("section_type") or infons.get("type") or unnamed
        if str(infons.get("year")).isdigit():
            meta.setdefault("year", int(infons["year"]))
        start = None
        sentences = passage.get("sentences") or []
        for part in [passage] if passage.get("text") or not sentences else sentences:
            offset, words = whole_number(part["offset"]), part.get("text") or ""
            gap = offset - len(text)
            gap = gap if 0 <= gap <= WIDEST_GAP else 1
            # A title is followed by a space, as in PubTator.
            joins = start is not None or [section.name for section in sections] == ["title"]
            text += (" " if joins else "\n") * gap * bool(words)
            start = len(text) if start is None else start
            for note in (part.get("annotations") or []) if annotations else []:
                # CDR repeats the parts of a composite mention, which the whole already covers.
                if note["infons"].get("CompositeRole") != "IndividualMention":
                    index[str(note.get("id"))] = len(entities)
                    entities.append(parse_mention(note, words, offset, len(text)))
            text += words
        links += [link for part in (passage, *sentences) for link in part.get("relations") or []]
        if start is not None and (start < len(text) or not sections):
            sections.append(Section(start=start, end=len(text), name=name))
    own = json.loads(meta.pop("bioie", "{}"))
    if "bioie" in (document.get("infons") or {}) and set(index) == set(
        map(str, range(len(entities)))
    ):
        # Our own files number the mentions in the record's order, which may not be the text's.
        entities = [entities[index[str(i)]] for i in range(len(entities))]
        index = {str(i): i for i in range(len(entities))}
    fields = {"id": document["id"], "text": text, "sections": sections, "meta": meta}
    if annotations:
        fields |= {
            "entities": entities,
            "relations": [parse_relation(link, entities, index) for link in links],
        }
    else:
        own = {key: own[key] for key in own if key in ("genre", "sections", "meta", "deleted")}
    return Record.model_validate(fields | own)


def parse_mention(note: Node, words: str, offset: int, shift: int) -> Entity:
    """`words` is the passage, which the file places at `offset` and the record at `shift`."""
    infons = note["infons"]
    parts = sorted(
        (start, start + whole_number(place["length"]))
        for place in note["locations"]
        for start in [whole_number(place["offset"]) - offset]
    )
    written = note.get("text") if len(parts) == 1 else None
    if written and words[slice(*parts[0])] != written:
        # Some writers count bytes.
        start = len(words.encode()[: max(parts[0][0], 0)].decode(errors="ignore"))
        parts = [(start, start + len(written))] if words.startswith(written, start) else parts
    parts = [(start + shift, end + shift) for start, end in parts]
    label = standard_label(infons["type"])
    return Entity(
        start=parts[0][0],
        end=max(end for _, end in parts),
        label=label,
        text=written,
        ids=split_ids(next((str(infons[key]) for key in ID_KEYS if infons.get(key)), None), label),
        score=infons.get("score", 1.0),
        parts=parts if len(parts) > 1 else [],
    )


def parse_relation(link: Node, entities: list[Entity], index: dict[str, int]) -> RecordRelation:
    infons, nodes = link["infons"], link.get("nodes") or []
    label = infons.get("relation") or infons["type"]
    keys = next((keys for keys in ARGUMENT_KEYS if all(key in infons for key in keys)), None)
    if keys:

        def written(key: str) -> str:
            """PubTator 3 gives an object in JSON, and "type|id" in XML."""
            value = infons[key]
            return (
                value["identifier"]
                if isinstance(value, dict)
                else value.split("|", key.startswith("role"))[-1]
            )

        relation = concept_relation(entities, label, *map(written, keys))
    else:
        relation = RecordRelation(label=label, head=[], tail=[])
    if "level" in infons or not keys:
        roles = [node.get("role") for node in nodes]
        ends = [[n for n in nodes if n.get("role") == role] for role in ("head", "tail")]
        if "level" not in infons and not all(ends):
            if len(roles) != 2:
                raise InputError("a relation must join two mentions or two ids")
            ends = [nodes[:1], nodes[1:]]
        relation.head, relation.tail = ([index[str(node["refid"])] for node in end] for end in ends)
    evidence = (
        [place.split("-") for place in infons.get("evidence", "").split()]
        if "level" in infons
        else []
    )
    given = {key: infons[key] for key in ("score", "level", "directed") if key in infons}
    return RecordRelation.model_validate(relation.model_dump() | given | {"evidence": evidence})


def from_record(record: Record) -> Node:
    """A passage for each section, unless a mention crosses them. Our other keys are an infon."""
    entities, text = record.entities or [], record.text
    bounds = [(s.start, s.end, s.name) for s in record.sections]
    is_tiled = bounds and bounds[0][0] == 0 and bounds[-1][1] == len(text)
    gaps = "".join(text[a[1] : b[0]] for a, b in zip(bounds, bounds[1:], strict=False))
    if (
        not is_tiled
        or gaps.strip()
        or not all(any(a <= e.start and e.end <= b for a, b, _ in bounds) for e in entities)
    ):
        bounds = [(0, len(text), "text")]
    passages = [
        {
            "infons": {"type": name},
            "offset": start,
            "text": text[start:end],
            "sentences": [],
            "annotations": [
                from_entity(record, i) for i, e in enumerate(entities) if start <= e.start < end
            ],
            "relations": [],
        }
        for start, end, name in bounds
    ]
    own = record.model_dump_json(
        exclude={"id", "text", "entities", "relations"}, exclude_defaults=True
    )
    relations = [from_relation(relation, f"R{i}") for i, relation in enumerate(record.relations)]
    return {
        "id": str(record.id),
        "infons": {"bioie": own},
        "passages": passages,
        "annotations": [],
        "relations": relations,
    }


def from_entity(record: Record, number: int) -> Node:
    entity = (record.entities or [])[number]
    parts = entity.parts or [(entity.start, entity.end)]
    infons = {"type": usual_label(entity.label), "score": str(entity.score)}
    if entity.ids is not None:
        infons["identifier"] = ",".join(map(usual_id, entity.ids)) or "-"
    return {
        "id": str(number),
        "infons": infons,
        "locations": [{"offset": start, "length": end - start} for start, end in parts],
        "text": " ".join(record.text[start:end] for start, end in parts),
    }


def from_relation(relation: RecordRelation, name: str) -> Node:
    infons = {
        "type": relation.label,
        "entity1": usual_id(relation.head_id or "-"),
        "entity2": usual_id(relation.tail_id or "-"),
        "score": str(relation.score),
        "level": relation.level,
        "directed": str(relation.directed).lower(),
        "evidence": " ".join(f"{start}-{end}" for start, end in relation.evidence),
    }
    ends = {"head": relation.head, "tail": relation.tail}
    nodes = [{"refid": str(i), "role": role} for role, end in ends.items() for i in end]
    return {"id": name, "infons": infons, "nodes": nodes}


def to_element(tag: str, node: Node) -> Any:
    attributes = {"document": [], "location": ["offset", "length"], "node": ["refid", "role"]}
    named = [key for key in attributes.get(tag, ["id"]) if key in node]
    element = etree.Element(tag, {key: str(node[key]) for key in named})
    singular = {plural: name for name, plural in CHILDREN.items()}
    for key, value in node.items():
        if key == "infons":
            for name, infon in value.items():
                etree.SubElement(element, "infon", key=name).text = xml.writable(infon)
        elif key in singular:
            element.extend(to_element(singular[key], child) for child in value)
        elif key not in named:
            etree.SubElement(element, key).text = xml.writable(str(value))
    return element


def write_xml(records: Iterable[Record], stream: BinaryIO) -> None:
    with etree.xmlfile(stream, encoding="UTF-8") as file:
        file.write_declaration()
        file.write_doctype('<!DOCTYPE collection SYSTEM "BioC.dtd">')
        with file.element("collection"):
            file.write(*to_element("collection", COLLECTION), "\n")
            for record in records:
                file.write(to_element("document", from_record(record)), "\n")


def write_json(records: Iterable[Record], stream: BinaryIO) -> None:
    stream.write(json.dumps(COLLECTION | {"infons": {}, "documents": []})[:-2].encode())
    for number, record in enumerate(records):
        stream.write(f"{',' * bool(number)}\n{json.dumps(from_record(record))}".encode())
    stream.write(b"\n]}\n")
