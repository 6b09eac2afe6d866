"""PubMed Central's full texts, in JATS. An article is one document."""

from collections.abc import Iterator
from functools import partial
from typing import Any

from lxml import etree

from . import xml
from .record import Record, join_sections
from .source import Parsers, Source
from .xml import text_of

# Citations, the cells of tables and the TeX of formulas are no prose.
SKIPPED = ["ref-list", "table", "tex-math", "object-id"]
# These may stand inside a paragraph, and are read after it.
NESTED = ["fig", "table-wrap", "boxed-text", "list", "disp-quote", "supplementary-material", "fn"]


def read(source: Source) -> Parsers:
    return xml.read(
        source, ["article"], lambda article: [partial(parse_article, article, source.name.stem)]
    )


def parse_article(article: Any, default_id: str) -> Record:
    for element in article.iter(etree.Element):
        element.tag = etree.QName(element).localname
        if element.tag == "break":
            element.text = " "
    etree.strip_elements(article, *SKIPPED, with_tail=False)
    about = "front/article-meta"
    ids = {
        name.get("pub-id-type"): text_of(name) for name in article.iterfind(f"{about}/article-id")
    }
    pmc = ids.get("pmc") or ids.get("pmcid")
    pmc = pmc and f"PMC{pmc.removeprefix('PMC')}"
    parts = [("title", text_of(article.find(f"{about}/title-group/article-title")))]
    parts += [
        ("abstract", "\n\n".join(paragraphs(a))) for a in article.findall(f"{about}/abstract")
    ]
    for part in article.xpath("body/* | back/* | floats-group | floats-wrap | sub-article/body"):
        name = text_of(part.find("title")) or part.getparent().tag.replace("article", "floats")
        parts.append((name, "\n\n".join(paragraphs(part))))
    text, sections = join_sections(parts, "\n\n")
    years = [text_of(year) for year in article.iterfind(f"{about}/pub-date/year")]
    meta = {
        "year": min((int(year) for year in years if year.isdigit()), default=None),
        "publication_types": [kind] if (kind := article.get("article-type")) else [],
        "pmcid": pmc,
    }
    return Record(id=ids.get("pmid") or pmc or default_id, text=text, sections=sections, meta=meta)


def paragraphs(element: Any) -> Iterator[str]:
    if element.tag not in ("p", "title"):
        for child in element:
            yield from paragraphs(child)
        return
    nested = [child for child in element if child.tag in NESTED]
    later = [words for child in nested for words in paragraphs(child)]
    for child in nested:
        child.clear(keep_tail=True)
        child.text = " "
    yield from filter(None, [text_of(element), *later])
