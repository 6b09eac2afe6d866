"""Lymph nodes, positive and examined.

A report counts the nodes of each specimen, often twice over, and may give a total as well. So each
count is proposed alone, and so is the sum of each section's counts.
"""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise

from ..assertions import get_status
from ..proposal import Proposal
from ..report import Report
from ..text import Place

UNITS = """zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen
fifteen sixteen seventeen eighteen nineteen""".split()  # noqa: SIM905
TENS = ["twenty", "thirty", "forty", "fifty", "sixty", "seventy", "eighty", "ninety"]
WORDS = {word: i for i, word in enumerate(UNITS)} | {w: 20 + 10 * i for i, w in enumerate(TENS)}
WORDS |= {"single": 1, "none": 0, "no": 0, "both": 2}
SPELT = rf"(?:{'|'.join(TENS)})(?:[ -]?(?:{'|'.join(UNITS[1:10])}))?|{'|'.join(UNITS[::-1])}|single"
COUNT = rf"(?:{SPELT}|\d{{1,3}})\b"
ECHO = r"(?: ?\(\d{1,3}\))?"
NODE = r"(?:(?:lymph|lymphatic)[ -]?)?(?:nodes?|lns?)\b"
NODE_WORD = re.compile(
    r"node|nodal|\blns?\b|lymphaden|lymphonod|sentinel|\bp?n ?[0-3o][a-c]?\b|\blevel"
)
FRACTION = re.compile(
    r"(?<![\w/.+-])(?:(?P<a>\d{1,2}|[oli])\+? ?/ ?(?P<b>\d{1,3}|[li])(?![\w/]|\.\d| ?/)"
    r"|(?<=\()(?P<c>[0o])[1il](?P<d>\d{1,2})(?=\)))"
)
ROMAN = re.compile(r"(?:\(|\(?\bno ?:? ?)([01]|[ivxl]{1,7}) ?/ ?([ivx]{1,7})\b")
NOT_NODES_BEFORE = re.compile(
    r"\b(?:page|grade|score|ck|ae1|cytokeratin|collected|received|date|dated|on|levels?|stations?"
    r"|outer|inner|upper|lower|distal|proximal|blocks?|cassettes?|mitoses|fuhrman)[ :(]*$"
)
NOT_NODES_AFTER = re.compile(
    r" ?(?:hpf|high|[cm]m\b|cores?|(?:of (?:the )?)?(?:myo|wall|thick)|of the cerv)"
)
SOME_OF = re.compile(
    rf"(?<![\w/.])(?P<a>{COUNT}|none|no){ECHO}(?: (?:positive|metastatic|lymph|nodes?)){{0,3}}"
    rf" \(?(?:out )?of (?:the |a total of |total )?(?P<b>{COUNT}){ECHO}"
)
ADJECTIVE = r"(?!(?:cm|mm|x|of|in|and|to|with|is|are|cassettes?|blocks?)\b)[a-z-]+,? "
NODES = re.compile(
    rf"(?<![\w/.#-])\(?(?P<count>{COUNT})\)?{ECHO} (?:{ADJECTIVE}){{0,4}}?{NODE}"
    rf"|\b{NODE}(?: ?\( ?x? ?(?P<after>{COUNT}) ?\))?"
)
OF_WHICH = re.compile(
    rf"(?<![\w/.#-])(?P<b>{COUNT}) (?:{ADJECTIVE}){{0,3}}{NODE}(?: examined| identified"
    rf"| found)?[,;]? "
    rf"(?:of which |with )?(?P<a>{COUNT}|none)(?: of (?:which|them))?(?: is| are| were)? "
    r"(?:positive|involved|contain|show|(?:with )?metasta)"
)
LABEL = re.compile(r"\b(?:levels?|stations?|part|specimen|no|number|zone|group|grade)[ #:]*$")
CLEAR = (
    r"negative|benign|reactive|uninvolved|unremarkable|free(?: of| from|(?= lymph))"
    r"|tumor[ -]free|not involved"
    r"|(?:no|without)(?: \w+){0,3} (?:tumor|\w*carcinoma|malignan\w+|metasta\w+|neoplas\w+"
    r"|patholog\w+)"
)
VERDICT = re.compile(
    rf"\b(?:(?P<clear>{CLEAR})|(?P<involved>positive|(?:micro|macro)?metasta\w+|involved by"
    r"|(?:with|contain\w*|show\w*) (?:\w+ ){0,3}\w*carcinoma))"
)
LEADING = re.compile(
    rf"\b(?:(?P<clear>{CLEAR})|(?P<involved>(?:micro|macro)?metasta\w+|\w*carcinoma))"
    r"(?: [a-z-]+,?){0,5}? (?:in|involving|involves|to|within) (?:all |any of |the |a )*$"
)
CLEARED = re.compile(rf"\b(?P<clear>{CLEAR})(?: \w+)? \($")
OF_NODES = rf"(?:(?:of )?(?:regional |sentinel |all )?{NODE} ?)?"
ANSWER = (
    rf"(?: ?\([a-z -]{{0,40}}\))?(?: (?:by|for) (?:tumor|carcinoma"
    rf"|metasta\w+))?[ :=-]+(?P<count>{COUNT}|none|o\b)(?![./]\d| ?/|%| ?[cm]m| of)"
)
EXAMINED = re.compile(
    rf"\b(?:(?:number|total|#|no) {OF_NODES}(?:examined|sampled|removed|identified|recovered|found)"
    rf"|{NODE}[ ,:-]+(?:total )?(?:examined|sampled|removed)|(?:total(?: number)?"
    rf"|number) (?:of )?{NODE}"
    rf"|examined(?= ?:)){ANSWER}"
)
INVOLVED = re.compile(
    rf"\b(?:(?:number|total|#|no) {OF_NODES}(?:involved|positive"
    rf"|with (?:macro)?metasta\w+(?: disease| carcinoma| tumor)?|with tumor"
    rf"|containing (?:metasta\w+ )?\w+)"
    rf"|{NODE}[ ,:-]+(?:involved|positive|with (?:macro)?metasta\w+)"
    rf"|(?:positive|involved|metastatic) {NODE}|number with metasta\w+|(?:involved"
    rf"|positive)(?= ?:)){ANSWER}"
)
MOST_NODES = 150


@dataclass(frozen=True)
class Count:
    place: Place
    kind: str
    positive: int | None
    examined: int | None


def number(written: str) -> int:
    if written.isdigit():
        return int(written)
    if written in ("o", "l", "i"):
        return int(written != "o")
    if set(written) <= set("ivxl"):
        # No node count needs an L, which is what OCR makes of an I.
        values = [{"v": 5, "x": 10}.get(letter, 1) for letter in written]
        return sum(-a if a < b else a for a, b in pairwise([*values, 0]))
    return sum(
        WORDS[word]
        for word in re.findall("|".join([*TENS, *sorted(WORDS, key=len)[::-1]]), written)
    )


def read_ratios(report: Report) -> Iterator[Count]:
    """Counts such as "2/11" and "three of nineteen"."""
    text = report.text
    for kind, pattern in (("fraction", FRACTION), ("fraction", ROMAN), ("some of", SOME_OF)):
        for match in pattern.finditer(report.flat):
            positive, examined = (number(group) for group in match.groups() if group)
            before, after = text.before(match.start(), 160), text.after(match.end(), 45)
            bracketed = before.endswith("(") and after.startswith(")")
            near = NODE_WORD.search(after) or NODE_WORD.search(
                before if bracketed else before[-90:]
            )
            near = near or (VERDICT.search(before[-40:]) if bracketed else None)
            if not near or NOT_NODES_BEFORE.search(before[-15:]) or NOT_NODES_AFTER.match(after):
                continue
            if positive <= examined <= MOST_NODES and examined:
                # "Three of three nodes are negative."
                clear = re.match(
                    rf" (?:[a-z-]+ ){{0,3}}?{NODE},? (?:are |is |were )?(?:{CLEAR})", after
                )
                leading = LEADING.search(before[-70:]) or CLEARED.search(before[-60:])
                if positive == examined and (clear or (leading and leading["clear"])):
                    positive = 0
                yield Count(Place(*match.span()), kind, positive, examined)
    for match in OF_WHICH.finditer(report.flat):
        yield Count(Place(*match.span()), "some of", number(match["a"]), number(match["b"]))


def read_verdicts(report: Report, ratios: list[Count]) -> Iterator[Count]:
    """Counts such as "fourteen nodes, negative", and verdicts on nodes that aren't counted."""
    text, flat = report.text, report.flat
    matches = list(NODES.finditer(flat))
    covered = {i for ratio in ratios for i in range(ratio.place.start, ratio.place.end + 30)}
    ratio_starts = {ratio.place.start for ratio in ratios}
    for match, following in zip(matches, [*matches[1:], None], strict=False):
        end = min(match.end() + 110, following.start() if following else len(flat))
        if match.start() in covered or ratio_starts.intersection(range(match.start(), end)):
            continue
        before = text.before(match.start(), 70)
        own = (
            VERDICT.search(before[-12:] + match[0])
            if not match["count"]
            else VERDICT.search(match[0])
        )
        verdict = own or LEADING.search(before) or VERDICT.search(flat, match.end(), end)
        if not verdict or re.search(r"\b(?:largest|size of|diameter of)\b[^:]*$", before[-30:]):
            continue
        involved = bool(verdict["involved"])
        if involved and verdict.string is flat:
            involved = get_status(text, Place(*verdict.span())) == "affirmed"
        elif involved:
            involved = not re.search(r"\b(?:no|negative|without|free)\b[^:]{0,45}$", before)
        written = match["after"] or (None if LABEL.search(before[-12:]) else match["count"])
        count = number(written) if written else 1 if match[0].endswith("node") else None
        # A count of the nodes examined may follow.
        examined = None if EXAMINED.search(flat, match.start(), end + 60) else count
        if count is None or 0 < count <= MOST_NODES:
            stop = verdict.end() if verdict.string is flat else match.end()
            kind = "counted" if written else "uncounted"
            yield Count(Place(match.start(), stop), kind, count if involved else 0, examined)


def read_totals(report: Report) -> Iterator[Count]:
    for pattern in (INVOLVED, EXAMINED):
        for match in pattern.finditer(report.flat):
            if NODE_WORD.search(report.text.before(match.end(), 200)):
                count = number(match["count"])
                counts = (count, None) if pattern is INVOLVED else (None, count)
                yield Count(Place(*match.span()), "total", *counts)


def read_counts(report: Report) -> list[Count]:
    """In the order of the text. "One of eight nodes (1/8)" is one count."""
    ratios = sorted(read_ratios(report), key=lambda count: count.place)
    kept: list[Count] = []
    for count in ratios:
        last = kept[-1] if kept else None
        if (
            last
            and last.kind != count.kind
            and (last.positive, last.examined) == (count.positive, count.examined)
            and count.place.start - last.place.end < 100
        ):
            kept[-1] = Count(
                Place(last.place.start, count.place.end), "fraction", last.positive, last.examined
            )
        else:
            kept.append(count)
    totals = list(read_totals(report))
    counts = [
        *kept,
        *read_verdicts(report, kept + [t for t in totals if t.positive is not None]),
        *totals,
    ]
    return sorted(
        (c for c in counts if not report.is_history(c.place.start)), key=lambda c: c.place
    )


def group_counts(report: Report, counts: list[Count]) -> Iterator[tuple[str, list[Count]]]:
    """The sets of counts that may add up to the total, each with its kind."""
    kinds = {
        "fractions": ["fraction"],
        "ratios": ["fraction", "some of"],
        "counts": ["fraction", "some of", "counted"],
        "all": ["fraction", "some of", "counted", "uncounted"],
        "totals": ["total"],
        "counts and totals": ["fraction", "some of", "counted", "uncounted", "total"],
    }
    for name, members in kinds.items():
        chosen = [count for count in counts if count.kind in members]
        sections, names = defaultdict(list), defaultdict(list)
        for count in chosen:
            sections[report.outline.section_number(count.place.start)].append(count)
            names[report.outline.section(count.place.start)].append(count)
        for group in (*sections.values(), *names.values()):
            yield f"{name} of a section", group
        yield f"{name} of the report", chosen


def propose_nodes(report: Report, stated_n: list[Proposal]) -> Iterator[Proposal]:
    counts = read_counts(report)
    category = min((str(stated.value) for stated in stated_n), default="")[:2]
    if category == "N0":
        places = next(stated.places for stated in stated_n if str(stated.value)[:2] == category)
        rule: str | None = "N0 means that no node is positive"
        yield Proposal("nodes_positive", 0, places, "category", (bool(counts),), rule)
    none_examined = {count.examined for count in counts} - {None} == {0}
    for field, attribute in (("nodes_positive", "positive"), ("nodes_examined", "examined")):
        known = {c: getattr(c, attribute) for c in counts if getattr(c, attribute) is not None}
        largest = max(known.values(), default=0)
        groups: dict[tuple[Count, ...], str] = {(count,): count.kind for count in known}
        for kind, group in group_counts(report, list(known)):
            if len(group) > 1:
                groups.setdefault(tuple(group), kind)
        sums = {sum(known[c] for c in group) for group in groups if len(group) > 1}
        for members, kind in groups.items():
            values = [known[count] for count in members]
            total = sum(values)
            half = len(values) // 2
            # A total among its own parts, or a list that is given twice.
            doubled = total > 0 and (
                2 * max(values) == total and len(values) > 2 or values[:half] == values[half:]
            )
            clues = (
                (field, category, min(total, 4) if attribute == "positive" else 0),
                (field, len(members) > 1, total >= largest, total in sums, doubled),
                (field, kind, min(len(members), 4), min(4 * len(members) // len(known), 4)),
            )
            places = tuple(c.place for c in sorted(members, key=lambda c: not known[c]))
            rule = "the sum over the specimens" if len(members) > 1 else None
            if total or (attribute == "positive" and not none_examined):
                yield Proposal(field, total, places, f"{field} {kind}", clues, rule)
