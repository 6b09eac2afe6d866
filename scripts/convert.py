"""Convert the annotated abstracts to parsed gold Docs, each with the scope of its corpus."""

from pathlib import Path

import spacy
import typer

from bioie_spacy.annotations.scope import Scope
from bioie_spacy.corpora.literature import CHEMPROT_GROUPS, INDUCES
from bioie_spacy.formats.files import read_records
from bioie_spacy.training.gold import write_gold

GROUP_OF = {label: group for group, labels in CHEMPROT_GROUPS.items() for label in labels}
SCOPES = {
    "cdr": Scope(["CHEMICAL", "DISEASE"], [INDUCES]),
    "biored": Scope(["CHEMICAL", "DISEASE", "GENE"], [INDUCES]),
    "ncbi": Scope(["DISEASE"], []),
    "chemprot": Scope(["CHEMICAL", "GENE"], list(CHEMPROT_GROUPS), GROUP_OF),
    "drugprot": Scope(["CHEMICAL", "GENE"], [*GROUP_OF, "DIRECT-REGULATOR", "PART-OF"]),
}


def main(corpus: Path, parser: Path) -> None:
    nlp = spacy.load(parser)
    nlp.add_pipe("bioie_sentences", first=True)
    for path in sorted(corpus.glob("*/*.jsonl")):
        if path.stem in SCOPES:
            write_gold(nlp, read_records(path), SCOPES[path.stem], path.with_suffix(".spacy"))


if __name__ == "__main__":
    typer.run(main)
