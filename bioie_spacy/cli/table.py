"""Results for a person to read on a terminal."""

from rich import box
from rich.table import Table
from rich.text import Text

from ..formats.record import Record


def plain(text: object, style: str = "") -> Text:
    """One line, in which neither markup nor a terminal's control codes have any effect."""
    printable = "".join(char if char.isprintable() else " " for char in str(text))
    return Text(" ".join(printable.split()), style)


def relation_table(record: Record) -> Table | Text:
    entities = record.entities or []
    if not record.relations:
        return plain(f"{record.id}: no relations among {len(entities)} mentions", "dim")
    table = Table(title=plain(record.id, "bold"), title_justify="left", box=box.SIMPLE_HEAD)
    for column in ("Head", "Relation", "Tail", "Score", "Evidence"):
        table.add_column(column, overflow="fold", no_wrap=column in ("Relation", "Score"))

    def argument(mentions: list[int], concept: str | None) -> Text:
        return Text("\n").join([plain(entities[mentions[0]].text), plain(concept or "", "dim")])

    for relation in sorted(record.relations, key=lambda relation: -relation.score):
        table.add_row(
            argument(relation.head, relation.head_id),
            plain(relation.label, "cyan"),
            argument(relation.tail, relation.tail_id),
            f"{relation.score:.2f}",
            plain(" … ".join(record.text[start:end] for start, end in relation.evidence)),
        )
    return table
