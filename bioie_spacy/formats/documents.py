"""Files that are one document each: plain text, which brat may annotate, and PDF."""

from functools import partial

from . import brat
from .record import InputError, Record
from .source import MAX_TEXT, Parsers, Source, require

TOO_LONG = (
    f"a file of this kind is one document, of at most {MAX_TEXT:,} characters. "
    "Give many documents as JSONL, or as a folder of files."
)
# A page that is mostly a picture, and has fewer letters than this, is a scan with a stamp on it.
FEWEST_LETTERS = 100


def read_text(source: Source) -> Parsers:
    yield "", partial(parse_text, source)


def parse_text(source: Source) -> Record:
    annotations = source.path.with_suffix(".ann") if source.path else None
    is_brat = annotations is not None and annotations.is_file()
    # brat's offsets count carriage returns.
    text = source.lines(newline="" if is_brat else None).read(MAX_TEXT + 1)
    if len(text) > MAX_TEXT:
        raise InputError(TOO_LONG)
    if "\0" in text:
        raise InputError("the file is binary, not text")
    if annotations and is_brat and source.options.annotations:
        lines = annotations.read_text(source.options.encoding or "utf-8-sig").split("\n")
        return brat.parse_document(source.name.stem, text, lines)
    return Record(id=source.name.stem, text=text)


def read_pdf(source: Source) -> Parsers:
    yield "", partial(parse_pdf, source)


def parse_pdf(source: Source) -> Record:
    pdfium = require("pypdfium2", "pdf")
    pages: list[str] = []
    try:
        with source.seekable() as stream, pdfium.PdfDocument(stream) as pdf:
            for number, page in enumerate(pdf, 1):
                words = page.get_textpage().get_text_bounded()
                pictures = page.get_objects([pdfium.raw.FPDF_PAGEOBJ_IMAGE])
                area = sum(
                    (r - left) * (t - b) for left, b, r, t in (p.get_bounds() for p in pictures)
                )
                is_picture = area > page.get_width() * page.get_height() / 2
                if is_picture and sum(map(str.isalpha, words)) < FEWEST_LETTERS:
                    raise InputError(
                        f"page {number} is a scan with no text layer. Run OCR on it first."
                    )
                # PDFium marks a hyphen at the end of a line with a control character.
                pages.append(words.replace("\r\n", "\n").replace("\x02", "-"))
                if sum(map(len, pages)) > MAX_TEXT:
                    raise InputError(TOO_LONG)
    except pdfium.PdfiumError:
        raise InputError("the file is no PDF, or is damaged or needs a password") from None
    if not "".join(pages).strip():
        raise InputError("the PDF is a scan or has no text layer. Run OCR on it first.")
    return Record(id=source.name.stem, text="\n\n".join(pages))
