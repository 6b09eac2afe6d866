"""PubMed and MEDLINE XML."""

import re
from collections.abc import Callable
from functools import partial
from typing import Any

from . import xml
from .record import InputError, Record, join_sections
from .source import Parsers, Source
from .xml import text_of

TAGS = ["PubmedArticle", "PubmedBookArticle", "MedlineCitation", "DeleteCitation", "DeleteDocument"]
SPECIES = ("Humans", "Animals")


def read(source: Source) -> Parsers:
    return xml.read(source, TAGS, split)


def split(element: Any) -> list[Callable[[], Record]]:
    if element.tag.startswith("Delete"):
        return [partial(deletion, pmid) for pmid in element.iterfind("PMID")]
    return [
        partial(
            parse_citation,
            element[0] if len(element) and element.tag != "MedlineCitation" else element,
        )
    ]


def version_of(pmid: Any) -> dict[str, int]:
    version = pmid.get("Version", "1")
    return {"version": int(version)} if version.isdigit() and version != "1" else {}


def deletion(pmid: Any) -> Record:
    return Record(id=text_of(pmid), text="", deleted=True, meta=version_of(pmid))


def parse_citation(citation: Any) -> Record:
    """The title and the abstract's sections, each after its label, joined by spaces."""
    pmid = citation.find("PMID")
    if not text_of(pmid):
        raise InputError("the record has no PMID")
    article = citation.find("Article")
    article = citation if article is None else article
    titles = (
        text_of(article.find(path))
        for path in ("ArticleTitle", "Book/BookTitle", "VernacularTitle")
    )
    parts = [("title", next(filter(None, titles), ""))]
    # A publisher's abstract stands apart, and may be a translation.
    others = (o for o in citation.iterfind("OtherAbstract") if o.get("Language", "eng") == "eng")
    abstract = article.findall("Abstract/AbstractText") or [
        p for o in others for p in o.iterfind("AbstractText")
    ]
    for part in abstract:
        label, words = part.get("Label", "").strip(), text_of(part)
        label = "" if label.upper() == "UNLABELLED" else label
        parts.append((label or "abstract", f"{label}: {words}".strip() if label else words))
    text, sections = join_sections(parts, " ")
    year = re.search(r"\d{4}", text_of(article.find(".//PubDate")))
    headings = {
        name.text for name in citation.iterfind("MeshHeadingList/MeshHeading/DescriptorName")
    }
    meta = {
        "year": int(year[0]) if year else None,
        "publication_types": [text_of(kind) for kind in article.iter("PublicationType")],
        "species": [name for name in SPECIES if name in headings],
    }
    return Record(id=text_of(pmid), text=text, sections=sections, meta=meta | version_of(pmid))
