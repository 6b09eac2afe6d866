"""The form in which two spellings of a name are compared."""

import re
import unicodedata

GREEK = {
    code: f" {unicodedata.name(chr(code)).split()[-1].lower()} ".replace("lamda", "lambda")
    for code in range(ord("α"), ord("ω") + 1)
}
# Applied in order to both spellings, so a rule need only be consistent, not good English.
SPELLINGS = [
    (re.compile(r"['’]s\b"), ""),
    (re.compile(r"[ao]e(?=[a-z]{2})|oe(?=a)"), "e"),
    (re.compile(r"(?<=[a-z]{2})our(?=s?\b|al)"), "or"),
    (re.compile(r"sulph"), "sulf"),
    (re.compile(r"(?<=[a-z]{3})ies\b"), "y"),
    (re.compile(r"(?<=[a-z]{2}[^\W\disu])s\b"), ""),
]


def words_of(name: str) -> list[str]:
    """Runs of letters and of digits, in lower case and singular, with Greek letters spelt out."""
    text = name.lower()
    if not text.isascii():
        decomposed = unicodedata.normalize("NFKD", text).translate(GREEK)
        text = "".join(char for char in decomposed if not unicodedata.combining(char))
    for pattern, replacement in SPELLINGS:
        text = pattern.sub(replacement, text)
    return re.findall(r"[^\W\d_]+|\d+", text)


def normalise(name: str) -> str:
    """The same for "TNF-α" and "tnf alpha", and for "Haemorrhages" and "hemorrhage"."""
    return " ".join(words_of(name))
