"""Convert CRAFT's CoNLL-U files to train, dev and test DocBins."""

from pathlib import Path

import typer
from spacy.tokens import DocBin
from spacy.training.converters import conllu_to_docs

from bioie_spacy.corpora.files import lines


def main(data: Path, output: Path) -> None:
    output.mkdir(parents=True, exist_ok=True)
    for split in ("train", "dev", "test"):
        docs = DocBin()
        for pmid in "".join(lines(data, f"craft-ids-{split}.txt")).split():
            for doc in conllu_to_docs("".join(lines(data, f"{pmid}.conllu")), 6, no_print=True):
                docs.add(doc)
        docs.to_disk(output / f"{split}.spacy")


if __name__ == "__main__":
    typer.run(main)
