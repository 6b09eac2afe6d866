"""What the `bioie` command does, as functions."""

import html
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

from spacy.tokens import Doc

from .formats.docs import to_record
from .formats.files import list_files, read_files, warn_of_repeats
from .formats.output import check_target, choose_format, save
from .formats.record import Failure, InputError, Record
from .formats.source import Options
from .jobs.extraction import extract
from .review.page import render

__all__ = ["Failure", "InputError", "Record", "extract", "read", "show", "write"]


def read(
    *paths: str | Path,
    text_columns: Iterable[str] = (),
    id_column: str | None = None,
    encoding: str | None = None,
    format: str | None = None,
) -> Iterator[Record | Failure]:
    """The documents of files and folders. One that can't be read is a `Failure` in its place."""
    columns = (text_columns,) if isinstance(text_columns, str) else tuple(text_columns)
    options = Options(True, encoding, columns, id_column, format)
    return warn_of_repeats(read_files(list_files(map(Path, paths)), options))


def write(
    items: Iterable[Record | Failure],
    path: str | Path,
    *,
    overwrite: bool = False,
    on_failure: Callable[[Failure], object] | None = None,
) -> None:
    """Write the format that the extension names. With no `on_failure`, a failure is raised."""
    path = Path(path)
    check_target(path, [], overwrite=overwrite)
    check = choose_format(path).check

    def records() -> Iterator[Record]:
        for item in items:
            if isinstance(item, Record):
                check(item)
                yield item
            elif on_failure:
                on_failure(item)
            else:
                raise InputError(str(item))

    save(records(), path)


@dataclass(repr=False)
class View:
    page: str
    height: int

    def _repr_html_(self) -> str:
        """In a frame, the page and the notebook can't touch each other."""
        style = f"width:100%;height:{self.height}px;border:1px solid #dde1e7"
        return (
            f'<iframe sandbox="allow-scripts" style="{style}" '
            f'srcdoc="{html.escape(self.page)}"></iframe>'
        )


def show(items: Doc | Record | Iterable[Doc | Record], height: int = 520) -> View:
    """The review page, for Jupyter."""
    several = [items] if isinstance(items, Doc | Record) else items
    records = (
        to_record(item, i) if isinstance(item, Doc) else item for i, item in enumerate(several, 1)
    )
    return View(render(records), height)
