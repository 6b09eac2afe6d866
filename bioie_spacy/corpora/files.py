"""Finding a corpus file in a data folder, however the folder is laid out."""

from collections.abc import Iterator
from pathlib import Path

import smart_open


def find_all(folder: Path, pattern: str) -> list[Path]:
    """The files anywhere under `folder` whose name matches, gzipped or not."""
    paths = [*folder.rglob(pattern), *folder.rglob(f"{pattern}.gz")]
    by_name = {path.name.removesuffix(".gz"): path for path in sorted(paths)}
    if not by_name:
        raise FileNotFoundError(
            f"No {pattern} under {folder}. Run `spacy project assets`, or set --vars.data."
        )
    return [by_name[name] for name in sorted(by_name)]


def lines(folder: Path, pattern: str) -> Iterator[str]:
    for path in find_all(folder, pattern):
        with smart_open.open(path, encoding="utf-8", newline="\n") as stream:
            yield from stream


def rows(folder: Path, pattern: str) -> Iterator[list[str]]:
    """Tab-separated fields. These files know no quoting."""
    return (line.rstrip("\r\n").split("\t") for line in lines(folder, pattern) if line.strip())
