"""Results for a person to read on a terminal."""

from rich import box
from rich.table import Table
from rich.text import Text

from ..formats.record import Record
from ..formats.rows import is_report
from ..reports.review import cancer_type, review_reasons


def plain(text: object, style: str = "") -> Text:
    """One line, in which neither markup nor a terminal's control codes have any effect."""
    printable = "".join(char if char.isprintable() else " " for char in str(text))
    return Text(" ".join(printable.split()), style)


def record_table(record: Record) -> Table | Text:
    return finding_table(record) if is_report(record) else relation_table(record)


def finding_table(record: Record) -> Table:
    reasons = "; ".join(review_reasons(record))
    table = Table(
        title=plain(record.id, "bold"),
        title_justify="left",
        caption=plain(reasons and f"Needs review: {reasons}", "yellow"),
        caption_justify="left",
        box=box.SIMPLE_HEAD,
    )
    for column in ("Field", "Value", "Basis", "Score", "Evidence"):
        table.add_column(column, overflow="fold", no_wrap=column not in ("Value", "Evidence"))
    if best := cancer_type(record):
        table.add_row("cancer_type", plain(f"{best[0]} {best[1] or ''}"), "", f"{best[2]:.2f}", "")
    for name, finding in record.findings.items():
        value = plain(f"{finding.value} {finding.name or ''}", "cyan")
        table.add_row(
            name,
            value,
            finding.basis,
            f"{finding.score:.2f}",
            plain(record.quote(finding.evidence)),
        )
    return table


def relation_table(record: Record) -> Table | Text:
    entities = record.entities or []
    if not record.relations:
        return plain(f"{record.id}: no relations among {len(entities)} mentions", "dim")
    table = Table(title=plain(record.id, "bold"), title_justify="left", box=box.SIMPLE_HEAD)
    for column in ("Head", "Relation", "Tail", "Score", "Evidence"):
        table.add_column(column, overflow="fold", no_wrap=column in ("Relation", "Score"))

    def argument(mentions: list[int], concept: str | None) -> Text:
        return Text("\n").join(
            [plain(entities[mentions[0]].text or ""), plain(concept or "", "dim")]
        )

    for relation in sorted(record.relations, key=lambda relation: -relation.score):
        table.add_row(
            argument(relation.head, relation.head_id),
            plain(relation.label, "cyan"),
            argument(relation.tail, relation.tail_id),
            f"{relation.score:.2f}",
            plain(record.quote(relation.evidence)),
        )
    return table
