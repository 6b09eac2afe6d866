"""HL7 v2 ORU messages. Each order (OBR) with its observations (OBX) is one document.

The `hl7` package is not used: it drops the text after a stray backslash, and logs the field.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from itertools import groupby

from .record import InputError, Record, join_sections
from .source import Parsers, Source, failing

START = re.compile(r"[\s\x0b]*(?:MSH|FHS|BHS)[^\w\s]{5}")
# Printed examples spell out the end of a segment, and a network capture frames each message.
FRAMING = re.compile(r"^[\x0b\x1c\s]+|(?:<CR>|\x1c)*\s*$")
CODED = ("CE", "CWE", "CNE")
ATTACHED = ("ED", "RP")
WITHDRAWN = ("D", "W")


@dataclass(frozen=True)
class Segment:
    """Numbered as the standard does: `segment(3, 2)` is the second component of field 3."""

    fields: list[str]
    signs: str  # That separate fields, components and repeats, that escapes, and of subcomponents.

    def raw(self, number: int) -> str:
        return self.fields[number] if number < len(self.fields) else ""

    def __call__(self, number: int, component: int = 1) -> str:
        components = self.raw(number).split(self.signs[2])[0].split(self.signs[1])
        return self.unescape("".join(components[component - 1 : component])).strip()

    def unescape(self, text: str) -> str:
        known = dict(zip("FSRET", self.signs, strict=True)) | {"H": "", "N": ""}

        def meaning(match: re.Match[str]) -> str:
            if match[1][0] == "X":
                return (
                    bytes.fromhex(match[1][1:])
                    .decode("latin-1")
                    .replace("\r\n", "\n")
                    .replace("\r", "\n")
                )
            return known.get(match[1], "\n" if match[1][:3] in (".br", ".sp", ".ce") else " ")

        escape = re.escape(self.signs[3])
        return re.sub(
            rf"{escape}([FSRETHN]|X(?:[\dA-Fa-f]{{2}})+|\.[a-z]{{2}} ?[+-]?\d*){escape}",
            meaning,
            text,
        )


def read(source: Source) -> Parsers:
    for number, lines in messages(source):
        signs = lines[0][3:8]
        if not lines[0].startswith("MSH") or len(set(signs)) < 5:
            yield f", line {number}", failing("a message must open with an MSH segment")
            continue
        segments = [Segment(line.split(signs[0]), signs) for line in lines]
        patient = None
        orders: list[tuple[Segment | None, list[Segment]]] = []
        for segment in segments:
            if segment.fields[0] == "PID":
                patient = segment
            elif segment.fields[0] == "OBR" or (segment.fields[0] == "OBX" and not orders):
                orders.append((patient, [segment]))
            elif orders:
                orders[-1][1].append(segment)
        if not orders:
            yield f", line {number}", failing("the message has no OBR or OBX segment")
        for subject, order in orders:
            yield f", line {number}", partial(parse_order, segments[0], subject, order)


def messages(source: Source) -> Iterator[tuple[int, list[str]]]:
    start = 1
    lines: list[str] = []
    for number, written in enumerate(source.lines(), 1):
        for line in FRAMING.sub("", written).split("<CR>"):
            if line.startswith("MSH") and lines:
                yield start, lines
                lines = []
            if (
                lines
                and line
                and not re.match(rf"[A-Z][A-Z\d]{{2}}(?:{re.escape(lines[0][3:4])}|$)", line)
            ):
                # A line break within a field, which the sender should have escaped.
                lines[-1] += f"\n{line}"
            elif line and not line.startswith(("FHS", "BHS", "BTS", "FTS")):
                start = start if lines else number
                lines.append(line)
    if lines:
        yield start, lines


def parse_order(header: Segment, patient: Segment | None, segments: list[Segment]) -> Record:
    """Observations of one name stand together, under that name as their heading."""
    order = segments[0] if segments[0].fields[0] == "OBR" else Segment([], header.signs)
    observed = [
        s
        for s in segments
        if s.fields[0] == "NTE" or (s.fields[0] == "OBX" and s(11) not in WITHDRAWN)
    ]
    parts = []
    for name, group in groupby(observed, heading):
        words = "\n".join(map(value, group)).strip()
        parts.append((name, words and f"{name}:\n{words}"))
    text, sections = join_sections(parts, "\n\n")
    if not text and any(segment(2) in ATTACHED for segment in observed):
        raise InputError("the report is only an attachment. Give that file itself.")
    date = re.match(r"(\d{4})(\d\d)?(\d\d)?", order(7) or order(22) or header(6))
    meta = {
        "patient": patient(3) if patient else None,
        "date": "-".join(filter(None, date.groups())) if date else None,
        # MSH's first separator counts as a field, so its numbers are one lower here.
        "message": header(9),
    }
    return Record(id=order(3) or order(2) or header(9), text=text, sections=sections, meta=meta)


def heading(segment: Segment) -> str:
    name = "Note" if segment.fields[0] == "NTE" else segment(3, 2) or segment(3) or "Report"
    # NAACCR's names of the sections.
    return re.sub(r"(?i)^path report\.", "", name).replace("relevant Hx", "relevant history")


def value(segment: Segment) -> str:
    if segment(2) in CODED and segment.fields[0] == "OBX":
        return segment(5, 2) or segment(5, 9) or segment(5)
    if segment(2) in ATTACHED:
        return ""
    written = segment.raw(3 if segment.fields[0] == "NTE" else 5)
    if segment(2) in ("NM", "SN"):
        return f"{written.replace(segment.signs[1], '')} {segment(6)}".strip()
    return "\n".join(map(segment.unescape, written.split(segment.signs[2])))
