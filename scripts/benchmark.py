"""Time a pipeline through each interface, on abstracts and on one long text."""

import subprocess
import tempfile
import time
from collections.abc import Callable
from functools import partial
from itertools import islice
from pathlib import Path

import spacy
import typer

from bioie_spacy.formats.files import read_records
from bioie_spacy.formats.jsonl import format_line


def seconds(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def main(model: str, abstracts: Path, count: int = 300) -> None:
    records = list(islice(read_records(abstracts), count))
    texts = [record.text for record in records]
    nlp = spacy.load(model)
    list(nlp.pipe(texts[:10]))
    print(f"nlp(): {count / seconds(lambda: list(map(nlp, texts))):.1f} abstracts a second")
    print(f"nlp.pipe: {count / seconds(lambda: list(nlp.pipe(texts))):.1f} abstracts a second")
    for part in (texts[: count // 10], texts):
        joined = "\n\n".join(part)
        print(f"One text of {len(joined.split()):,} words: {seconds(partial(nlp, joined)):.1f} s")
    with tempfile.TemporaryDirectory() as folder:
        source, output = Path(folder, "in.jsonl"), Path(folder, "out.jsonl")
        command = ["bioie", "extract", str(source), "-o", str(output), "--model", model]
        for size in (1, count):
            source.write_text("".join(map(format_line, records[:size])), "utf-8")
            taken = seconds(lambda: subprocess.run(command, check=True))
            print(f"bioie extract, {size} abstract(s): {taken:.1f} s")


if __name__ == "__main__":
    typer.run(main)
