"""Time the pipeline beside spaCy's stock `transformer` component. Run it on an idle machine."""

import re
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterable
from functools import partial
from itertools import cycle, islice
from pathlib import Path
from typing import Any

import smart_open
import spacy
import typer
from spacy.language import Language
from spacy.training import Example
from spacy.training.initialize import init_nlp
from spacy.util import load_config, minibatch

from bioie_spacy import api
from bioie_spacy.experiments.runs import table
from bioie_spacy.formats.files import read_records
from bioie_spacy.training.reader import configure_reader

PEERS = ["google-bert/bert-base-uncased", "sentence-transformers/all-MiniLM-L6-v2"]
STOCK = "nlp = spacy.blank('en'); nlp.add_pipe('transformer', config={{'model': {{'name': '{}'}}}})"
# A child's peak starts at its parent's size, so a small process stands between.
PEAK = """import resource, subprocess, sys
subprocess.run(sys.argv[1:], check=True, stdout=subprocess.DEVNULL)
print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)"""
app = typer.Typer()


def seconds(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def measure(*command: object) -> list[str]:
    """A command's time, and the peak memory of its largest process."""
    start = time.perf_counter()
    peak = subprocess.check_output(
        [sys.executable, "-c", PEAK, *map(str, command)], stderr=subprocess.DEVNULL
    )
    return [f"{time.perf_counter() - start:.1f} s", f"{int(peak) / 1024:.0f} MB"]


def texts_of(path: Path, count: int) -> list[str]:
    return [record.text for record in islice(read_records(path), count)]


def stock(encoder: str) -> Language:
    nlp = spacy.blank("en")
    nlp.add_pipe("transformer", config={"model": {"name": encoder}})
    return nlp


def rate(nlp: Language, texts: list[str], batch_size: int | None) -> float:
    """Texts a second. With no batch size, `nlp()` is called on each."""
    docs = nlp.pipe(texts, batch_size=batch_size) if batch_size else map(nlp, texts)
    return len(texts) / seconds(lambda: sum(1 for _ in docs))


def show(header: list[str], rows: Iterable[Any]) -> None:
    for line in table(header, rows):
        print(line, flush=True)


@app.command()
def speed(
    abstracts: Path, full_texts: Path, reports: Path, model: str = "en_bioie", count: int = 100
) -> None:
    """`full_texts` holds consecutive parts of articles, which are joined to 30,000 characters.

    The pipeline is warmed up on other texts, a fifth as many.
    """
    joined = " ".join(texts_of(full_texts, 1000))
    kinds = {
        "Abstracts": texts_of(abstracts, count * 6 // 5),
        "Full texts": [joined[start : start + 30_000] for start in range(0, 90_000, 30_000)],
        "Reports": texts_of(reports, count * 6 // 25),
    }
    nlp, peers = spacy.load(model), [*map(stock, PEERS)]
    for peer in peers:
        peer.initialize()

    def row(name: str, both: list[str]) -> list[str]:
        texts, warming = both[: len(both) * 5 // 6], both[len(both) * 5 // 6 :]
        rate(nlp, warming, 32)
        ours = rate(nlp, texts, 32)
        theirs = [max(rate(peer, texts, size) for size in (1, 8)) for peer in peers]
        beside = [f"{other:.2f} ({ours / other:.1f}×)" for other in theirs]
        return [name, f"{rate(nlp, texts, None):.1f}", f"{ours:.1f}", *beside]

    show(
        ["A second", "`nlp()`", "`nlp.pipe`", "BERT-base", "MiniLM"],
        (row(*kind) for kind in kinds.items()),
    )


@app.command()
def command(abstracts: Path, reports: Path, model: str = "en_bioie", count: int = 1000) -> None:
    """Start-up, and `bioie extract` on few and many documents."""
    python = [sys.executable, "-c"]

    def extract(path: Path, size: int, *options: str) -> list[str]:
        with tempfile.TemporaryDirectory() as folder:
            source, output = Path(folder, "in.jsonl"), Path(folder, "out.jsonl")
            api.write(islice(cycle(read_records(path)), size), source)
            return measure("bioie", "extract", source, "-o", output, "--model", model, *options)

    def median(run: Callable[[], list[str]]) -> list[str]:
        return sorted((run() for _ in range(5)), key=lambda row: float(row[0].split()[0]))[2]

    peer = f"import spacy; {STOCK.format(PEERS[0])}; nlp.initialize(); nlp('Text.')"
    runs: dict[str, Callable[[], list[str]]] = {
        "`bioie --help`": partial(measure, "bioie", "--help"),
        "`import spacy`": partial(measure, *python, "import spacy"),
        "BERT-base, one text": partial(median, partial(measure, *python, peer)),
        "One abstract": partial(median, partial(extract, abstracts, 1)),
        f"{count:,} abstracts": partial(extract, abstracts, count),
        f"{count:,} abstracts, `--workers 2`": partial(extract, abstracts, count, "--workers", "2"),
        f"{count:,} reports, `--workers 2`": partial(extract, reports, count, "--workers", "2"),
    }
    show(["", "Time", "Peak memory"], ([name, *run()] for name, run in runs.items()))


@app.command()
def length(abstracts: Path, model: str = "en_bioie") -> None:
    """One text, and one ten times as long."""
    nlp, words = spacy.load(model), " ".join(texts_of(abstracts, 1000)).split()
    nlp(" ".join(words[-5000:]))
    for size in (10_000, 100_000):
        print(f"{size:,} words: {seconds(partial(nlp, ' '.join(words[:size]))):.1f} s")


@app.command()
def reading(pubmed: Path) -> None:
    """`bioie convert` on PubMed XML, with the records of a PubMed file over and over."""
    with smart_open.open(pubmed, encoding="utf-8") as stream:
        records = re.findall(
            r"<(?:PubmedArticle|MedlineCitation)[ >].*?</MedlineCitation>", stream.read(), re.S
        )
    citations = [record[record.index("<MedlineCitation") :] for record in records]
    with tempfile.TemporaryDirectory() as folder:
        for size in (3_000, 30_000):
            source = Path(folder, f"{size}.xml")
            with source.open("w", encoding="utf-8") as file:
                file.writelines(
                    [
                        "<MedlineCitationSet>",
                        *islice(cycle(citations), size),
                        "</MedlineCitationSet>",
                    ]
                )
            print(f"{size:,} records:", *measure("bioie", "convert", source))


@app.command()
def training(corpus: Path, steps: int = 12) -> None:
    """Word pieces a second through `nlp.update`, beside the stock component with a linear head."""
    ours = init_nlp(
        load_config(
            "configs/own_corpus.cfg", {"paths.train": str(corpus), "paths.dev": str(corpus)}
        )
    )
    examples = list(islice(configure_reader(corpus)(ours), 8 * steps))
    peer = stock(PEERS[1])
    listener = {
        "@architectures": "spacy-transformers.TransformerListener.v1",
        "pooling": {"@layers": "reduce_mean.v1"},
    }
    peer.add_pipe(
        "tagger", config={"model": {"@architectures": "spacy.Tagger.v2", "tok2vec": listener}}
    )
    docs = [peer.make_doc(example.text) for example in examples]
    tagged = [Example.from_dict(doc, {"tags": [str(t.is_alpha) for t in doc]}) for doc in docs]
    peer.initialize(lambda: tagged)
    transformer: Any = peer.get_pipe("transformer")
    timed = examples[len(examples) // 2 :]
    pieces = sum(len(transformer.model.tokenizer.tokenize(example.text)) for example in timed)

    def update(nlp: Language, part: list[Example]) -> None:
        for batch in minibatch(part, 8):
            nlp.update(batch, exclude=["parser"])

    for name, nlp, own in (("bioie_relation", ours, examples), ("Stock", peer, tagged)):
        update(nlp, own[: -len(timed)])
        print(
            f"{name}: {pieces / seconds(partial(update, nlp, own[-len(timed) :])):,.0f} pieces "
            f"a second"
        )


if __name__ == "__main__":
    app()
