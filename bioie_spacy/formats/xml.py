"""The records of an XML file, one at a time.

Each is cut out of the text and parsed alone. So one malformed record leaves the others readable,
memory stays flat, and the parser never sees the DTD or an entity's declaration.
"""

import html.entities
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any

from lxml import etree

from .record import InputError, Record
from .source import Parsers, Source, failing

ROOT = re.compile(r"<!--.*?-->|<([A-Za-z][\w:.-]*)[^<>]*>", re.S)
DECLARED = re.compile(r"""\s*<\?xml[^>]*encoding=["']([\w.-]+)""")
NAMESPACE = re.compile(r"""xmlns:\w+\s*=\s*(?:"[^"]*"|'[^']*')""")
ENTITY = re.compile(r"<!\[CDATA\[.*?]]>|&(?!(?:amp|lt|gt|quot|apos);)([A-Za-z]\w*;)", re.S)
CHUNK = 1 << 20
MAX_RECORD = 200 * CHUNK
PARSER = etree.XMLParser(
    resolve_entities=False, no_network=True, remove_comments=True, remove_pis=True
)
# What XML 1.0 can't hold, even escaped.
FORBIDDEN = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")


def find_root(head: str) -> re.Match[str] | None:
    return next((match for match in ROOT.finditer(head) if match[1]), None)


def read(
    source: Source, tags: Sequence[str], split: Callable[[Any], Iterable[Callable[[], Record]]]
) -> Parsers:
    """`split` gives a parser for each record of an element that has one of the tags."""
    root = find_root(source.head)
    namespaces = " ".join(NAMESPACE.findall(root[0])) if root else ""
    declared = DECLARED.match(source.head)
    if declared and not source.options.encoding and source.encoding == "utf-8":
        source.encoding = "utf-8" if declared[1].lower().startswith("utf") else declared[1]
    for line, text in cut_elements(source, tags, root[1] if root else ""):
        try:
            element = etree.fromstring(
                f"<r {namespaces}>{ENTITY.sub(spell_entity, text)}</r>", PARSER
            )[0]
        except etree.XMLSyntaxError as error:
            cause = "an entity is not expanded" if "ntity" in error.msg else "the XML is malformed"
            yield f", line {line}", failing(f"{cause} at line {line + (error.lineno or 1) - 1}")
        else:
            yield from ((f", line {line}", parse) for parse in split(element))


def spell_entity(match: re.Match[str]) -> str:
    """The DTDs name the same characters as HTML does."""
    characters = html.entities.html5.get(match[1] or "")
    return "".join(f"&#{ord(c)};" for c in characters) if characters else match[0]


def cut_elements(source: Source, tags: Sequence[str], root: str) -> Iterator[tuple[int, str]]:
    """Each element's first line and text. One that is never closed ends where the next begins."""
    opening = re.compile(rf"<!--|<({'|'.join(tags)})(?=[\s>])")
    lines, buffer, position, line, ended = source.lines(), "", 0, 1, False
    while True:
        match = opening.search(buffer, position)
        end = -1
        if match and match[1]:
            boundary = re.compile(rf"</{match[1]}\s*>|(?=<{match[1]}[\s>])").search(
                buffer, match.end()
            )
            end = boundary.end() if boundary else len(buffer) if ended else -1
        elif match and (end := buffer.find("-->", match.end())) < 0 and ended:
            match = None
        if match and end >= 0:
            line += buffer.count("\n", position, match.start())
            if match[1]:
                yield line, buffer[match.start() : end]
            line += buffer.count("\n", match.start(), end)
            position = end
        elif ended:
            if root not in tags and not re.search(
                rf"</{root}\s*>|<{root}[^<>]*/>", buffer[position:]
            ):
                raise InputError(f"the file ends early, at line {line}")
            return
        elif len(buffer) - position > MAX_RECORD:
            raise InputError(f"no record ends within {MAX_RECORD:,} characters of line {line}")
        else:
            more = lines.read(max(CHUNK, len(buffer) - position))
            buffer, position, ended = buffer[position:] + more, 0, not more


def text_of(element: Any) -> str:
    """The words of an element, through any inline tags, with single spaces."""
    return (
        "" if element is None else re.sub(r"[ \t\r\n]+", " ", "".join(element.itertext())).strip()
    )


def writable(text: str) -> str:
    """The text at its own length, with spaces for the characters that XML forbids."""
    return FORBIDDEN.sub(" ", text)
