"""scispaCy's tokenizer, cut finer so that mentions fall on token boundaries."""

import warnings
from collections.abc import Callable

from scispacy.custom_tokenizer import combined_rule_tokenizer
from spacy.language import Language
from spacy.tokenizer import Tokenizer
from spacy.util import compile_infix_regex, compile_prefix_regex, compile_suffix_regex

# scispaCy keeps "cisplatin-induced", "Na+/K+" and "[3H]dopamine" whole.
SEPARATOR = r"[-‐‑‒–—−/()\[\]{}+=<>;:*±®™]"
INFIXES = [SEPARATOR, r"(?<!\d),|,(?!\d)", r"(?<=[a-z)\]])\.(?=[A-Z][a-z])"]
ABBREVIATIONS = [
    *("i.v.", "i.p.", "i.m.", "s.c.", "p.o.", "i.c.v.", "i.t.", "i.g.", "b.w."),
    *("b.i.d.", "t.i.d.", "q.i.d.", "q.d.", "o.d.", "S.D.", "S.E.", "S.E.M.", "U.S."),
    *("approx.", "ca.", "cf.", "sp.", "spp.", "subsp.", "var.", "viz."),
]


def create_tokenizer(nlp: Language) -> Tokenizer:
    # scispaCy builds on the tokenizer that the pipeline already has.
    nlp.tokenizer = Tokenizer(nlp.vocab)
    # One of its character classes repeats a bar, which `re` warns of at every compilation.
    with warnings.catch_warnings(action="ignore", category=FutureWarning):
        tokenizer = combined_rule_tokenizer(nlp)

    def pattern(rule: Callable) -> str:
        return rule.__self__.pattern.replace("||", "|")  # type: ignore[attr-defined]

    prefixes = [SEPARATOR, pattern(tokenizer.prefix_search).removeprefix("^")]
    suffixes = [SEPARATOR, r"(?<=\w)\.", pattern(tokenizer.suffix_search).removesuffix("$")]
    infixes = [*INFIXES, pattern(tokenizer.infix_finditer)]
    # Emoticons ("8)", ":3") and initials ("vitamin D.") would hide brackets and full stops.
    rules = {
        text: tokens for text, tokens in tokenizer.rules.items() if is_word_or_abbreviation(text)
    } | {text: [{"ORTH": text}] for text in ABBREVIATIONS}
    return Tokenizer(
        nlp.vocab,
        rules,
        compile_prefix_regex(prefixes).search,
        compile_suffix_regex(suffixes).search,
        compile_infix_regex(infixes).finditer,
    )


def is_word_or_abbreviation(text: str) -> bool:
    """Whether a tokenizer exception is worth keeping. "id" and "Ill" are no contractions here."""
    if text.isspace():
        return True
    letters = text.replace(".", "").replace("'", "").replace("’", "")
    return letters.isalpha() and len(letters) > 1 and letters != text


def configure_tokenizer() -> Callable[[Language], Tokenizer]:
    return create_tokenizer
