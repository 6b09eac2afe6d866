"""A corpus reader that hands the pipeline the gold tokens, parse and mentions."""

from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import Any

from spacy.language import Language
from spacy.tokens import Doc, DocBin
from spacy.training import Example
from spacy.training.corpus import walk_corpus

from ..annotations.genre import get_genre, has_genre, set_genre
from ..annotations.mentions import get_mentions, set_mentions
from ..corpora.splits import check_no_leak
from ..formats.docs import ID_KEY


def find_docbins(path: Path) -> list[Path]:
    if not path.exists():
        raise FileNotFoundError(f"There is no corpus at {path}.")
    return walk_corpus(path, ".spacy")


def read_gold(nlp: Language, path: Path, held_out: Path | None = None) -> list[Doc]:
    """The Docs of a DocBin or of a folder of them. One whose id is in `held_out` stops the run."""
    files = find_docbins(path)
    docs = [doc for file in files for doc in DocBin().from_disk(file).get_docs(nlp.vocab)]
    if held_out is not None:
        check_no_leak((doc.user_data.get(ID_KEY) for doc in docs), held_out)
    return docs


def parse_missing(nlp: Language, docs: list[Doc], components: Sequence[str]) -> list[Doc]:
    """The Docs, after those of the named components have run on any that has no parse."""
    unparsed = [doc for doc in docs if not doc.has_annotation("DEP")]
    for name in filter(nlp.has_pipe, components):
        component: Any = nlp.get_pipe(name)
        unparsed = list(component.pipe(unparsed))
    return docs


def with_gold_mentions(gold: Doc) -> Doc:
    """A copy of a gold Doc without its relations, findings and categories."""
    doc = gold.copy()
    doc.user_data.clear()
    doc.cats = {}
    if has_genre(gold):
        set_genre(doc, get_genre(gold))
    set_mentions(doc, get_mentions(doc))
    return doc


def configure_reader(
    path: Path | None,
    extra: Path | None = None,
    held_out: Path | None = None,
    repeat: dict[str, int] | None = None,
    parse_with: list[str] = [],  # noqa: B006
) -> Callable[[Language], Iterator[Example]]:
    """
    path, extra: DocBins or folders of them.
    held_out: a file of ids. A Doc that has one of them stops the run.
    repeat: how often the files of these names count in an epoch.
    parse_with: the pipeline's trained components that parse a Doc which has no parse.
    """

    def read(nlp: Language) -> Iterator[Example]:
        if path is None:
            raise ValueError("No corpus is given. Set --paths.train and --paths.dev.")
        for file in (file for root in (path, extra) if root for file in find_docbins(Path(root))):
            docs = parse_missing(nlp, read_gold(nlp, file, held_out and Path(held_out)), parse_with)
            examples = [Example(with_gold_mentions(gold), gold) for gold in docs]
            yield from examples * (repeat or {}).get(file.stem, 1)

    return read
