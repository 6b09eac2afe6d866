"""All that the patterns propose for a report, thinned to a bounded number."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass

from .fields.diagnosis import propose_histology, propose_malignancy
from .fields.extent import propose_extent
from .fields.grade import propose_gleason, propose_grade
from .fields.nodes import propose_nodes
from .fields.site import propose_laterality, propose_organ
from .fields.size import propose_size
from .fields.tnm import propose_tnm
from .proposal import Proposal
from .report import Report

MENTIONS_OF_A_VALUE = {"malignancy": 2, "organ": 3, "histology": 3, "laterality": 6, "extent": 6}
MENTIONS_OF_A_FIELD = {"organ": 20, "size_mm": 16, "nodes_examined": 12, "nodes_positive": 12}
SECTION_RANKS = {"diagnosis": 0, "synoptic": 0, "addendum": 0, "gross": 2, "history": 3}


@dataclass(frozen=True)
class Option:
    """A proposal, with how it stands among all those of its field."""

    proposal: Proposal
    mentions: int  # Of its value.
    rank: int  # Of its value, by mentions.
    values: int  # That the field has.
    is_first: bool
    is_greatest: bool


def propose_first(report: Report) -> list[Option]:
    """The fields that the others depend on."""
    return thin(report, [*propose_malignancy(report), *propose_organ(report)])


def propose_rest(report: Report, organ: str | None) -> list[Option]:
    stated = list(propose_tnm(report))
    proposals = [
        *stated,
        *propose_histology(report, organ),
        *propose_laterality(report, organ),
        *propose_size(report),
        *propose_grade(report, organ),
        *propose_gleason(report),
        *propose_extent(report, organ),
        *propose_nodes(report, [p for p in stated if p.field == "n"]),
    ]
    return thin(report, proposals)


def thin(report: Report, proposals: Iterable[Proposal]) -> list[Option]:
    """Keep the mentions that stand best: anchored, in a diagnosis, or near the name of a tumour."""

    def standing(proposal: Proposal) -> float:
        near = (
            abs(t.place.start - proposal.start) for t in report.tumours_around(proposal.start) if t
        )
        section = SECTION_RANKS.get(report.outline.section(proposal.start), 1)
        before = report.text.before(proposal.start, 60) + report.text.after(proposal.start, 50)
        lesion = any(word in before for word in ("tumor", "mass", "lesion", "nodule"))
        distance = min(min(near, default=300), 100 if lesion else 300)
        return (
            section
            + distance / 100
            - 4 * (proposal.anchored or len(proposal.places) > 2 or "total" in proposal.kind)
        )

    by_field = defaultdict(list)
    for proposal in proposals:
        by_field[proposal.field].append(proposal)
    options = []
    for field, own in by_field.items():
        mentions = Counter(proposal.value for proposal in own)
        ranks = {count: rank for rank, count in enumerate(sorted(set(mentions.values()))[::-1])}
        first = min(own, key=lambda proposal: proposal.start).value
        greatest = max((value for value in mentions if value is not None), default=None)
        seen: Counter[object] = Counter()
        kept = []
        for proposal in sorted(own, key=standing):
            seen[proposal.value] += 1
            if seen[proposal.value] <= MENTIONS_OF_A_VALUE.get(field, 4):
                count = mentions[proposal.value]
                value = proposal.value
                kept.append(
                    Option(
                        proposal,
                        count,
                        ranks[count],
                        len(mentions),
                        value == first,
                        value == greatest,
                    )
                )
        options += kept[: MENTIONS_OF_A_FIELD.get(field, 24)]
    return options
