"""The `bioie_linker` component."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import Any

from spacy.language import Language
from spacy.pipeline import Pipe
from spacy.tokens import Doc, Span
from spacy.training import Example

from ..annotations.mentions import get_mentions, get_scores, join_ids, set_mentions
from ..linking.composites import readings
from ..linking.lexicon import Lexicon, index_names
from ..linking.vocabulary import read_vocabulary
from ..text.abbreviations import find_abbreviations
from .stateful import Tables


class Linker(Tables, Pipe):
    """Gives concept ids to the mentions that nothing has tried to link yet."""

    def __init__(
        self, name: str, *, min_similarity: dict[str, float], symbol_labels: list[str]
    ) -> None:
        """
        min_similarity: by label, how alike an unlisted name must be to a listed one. Labels that
            are left out are linked by their listed names alone.
        symbol_labels: labels whose short forms are official symbols. Any other short form that a
            text defines means what its long form means.
        """
        self.name = name
        self.min_similarity = min_similarity
        self.symbol_labels = symbol_labels
        self.lexicons: dict[str, list[Lexicon]] = {}

    def initialize(
        self,
        get_examples: Callable[[], Iterable[Example]] | None = None,
        *,
        nlp: Language | None = None,
        vocabularies: Sequence[Path] = (),
    ) -> None:
        """Later vocabularies win over earlier ones."""
        self.lexicons = {}
        for path in vocabularies:
            self.add_vocabulary(path)

    def add_vocabulary(self, path: Path | str) -> None:
        """Link to the concepts of a vocabulary file, in preference to those known so far."""
        by_label = defaultdict(list)
        for concept in read_vocabulary(path):
            by_label[concept.label].append(concept)
        for label, concepts in by_label.items():
            self.lexicons.setdefault(label, []).insert(0, Lexicon(**index_names(concepts)))

    def __call__(self, doc: Doc) -> Doc:
        mentions = get_mentions(doc)
        if all(mention.kb_id_ for mention in mentions):
            return doc
        long_forms = find_abbreviations(doc)
        ending_at = {(mention.end, mention.label_): mention for mention in mentions}
        known: dict[tuple[str, str], str] = {}
        for mention in mentions:
            key = mention.text, mention.label_
            if not mention.kb_id_ and key not in known:
                known[key] = join_ids(self.link_mention(mention, long_forms, ending_at))
        linked = [
            Span(doc, m.start, m.end, m.label, kb_id=m.kb_id_ or known[m.text, m.label_])
            for m in mentions
        ]
        set_mentions(doc, linked, get_scores(doc))
        return doc

    def link_mention(
        self, mention: Span, long_forms: dict[str, Span], ending_at: dict[tuple[int, str], Span]
    ) -> list[str]:
        name, label = mention.text, mention.label_
        short = next((s for s in (name, f"{name}s", name.removesuffix("s")) if s in long_forms), "")
        if not short:
            spelt_out = "".join(
                long_forms.get(token.text, token).text + token.whitespace_ for token in mention
            )
            return self.link(name, label, guess=False) or self.link(spelt_out, label)
        long = long_forms[short]
        names = [ending_at.get((long.end, label), long).text, long.text]
        names += [name] if label in self.symbol_labels else []
        attempts = (self.link(n, label, guess=guess) for guess in (False, True) for n in names)
        return next(filter(None, attempts), [])

    def link(self, name: str, label: str, *, guess: bool = True) -> list[str]:
        """The ids for a name: none, one, or several for a coordination."""
        lexicons = self.lexicons.get(label, [])

        def exact(text: str) -> str | None:
            return next(filter(None, (lexicon.exact(text) for lexicon in lexicons)), None)

        def nearest(text: str) -> str | None:
            least = self.min_similarity[label]
            guesses = (one.nearest(text, least) or one.loose(text) for one in lexicons)
            return next(filter(None, guesses), None)

        steps = [exact]
        if guess and label in self.min_similarity:
            steps.append(lambda text: exact(text) or nearest(text))
        for step in steps:
            # A coordination is guessed at only by its parts, lest it get the id of one of them.
            ways = [[name], *readings(name)] if step is exact else [*readings(name), [name]]
            for parts in ways:
                ids = [concept for part in parts if (concept := step(part))]
                if len(ids) == len(parts):
                    return list(dict.fromkeys(ids))
        return []

    def get_tables(self) -> dict[str, Any]:
        return {
            label: [[lexicon.spellings, lexicon.bags] for lexicon in layers]
            for label, layers in self.lexicons.items()
        }

    def set_tables(self, tables: dict[str, Any]) -> None:
        self.lexicons = {
            label: [Lexicon(*layer) for layer in layers] for label, layers in tables.items()
        }
