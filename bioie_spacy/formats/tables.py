"""Reading tables: CSV, TSV, Excel and Parquet. A row is a document."""

import csv
import datetime
import io
import re
import warnings
import zipfile
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import partial
from itertools import chain, count, islice
from typing import Any

from .columns import Columns, find_columns
from .record import InputError, Record
from .source import MAX_TEXT, Options, Parsers, Source, failing, logger, require

# A row's place, and its cells or why it has none.
Row = tuple[int, list[str] | str]
DELIMITERS = ",\t;|"
HEADER_ROWS = 30


def find_header(rows: list[list[str]], options: Options) -> int:
    """The first of the widest rows that name a text column. Any above it are a title."""
    widths, problem = {}, None
    for number, cells in enumerate(rows):
        try:
            find_columns(name_columns(cells), options)
            widths[number] = sum(bool(cell.strip()) for cell in cells)
        except InputError as error:
            problem = error if problem is None or "could each" in str(error) else problem
    if not widths:
        raise problem or InputError("the table is empty")
    return max(widths, key=lambda number: min(widths[number], 2))


def name_columns(cells: list[str]) -> tuple[str, ...]:
    """Distinct names. One that is blank or repeated gets its column's number."""
    seen: Counter[str] = Counter()
    names = []
    for number, name in enumerate(map(str.strip, cells), 1):
        names.append(name if name and not seen[name] else f"{name or 'column'}_{number}")
        seen[name] += 1
    return tuple(names)


def read_rows(rows: Iterable[Row], options: Options, place: str, stem: str) -> Parsers:
    filled = (row for row in rows if "".join(row[1]).strip())
    head = list(islice(filled, HEADER_ROWS))
    top = find_header([cells if isinstance(cells, list) else [] for _, cells in head], options)
    header = list(head[top][1])
    names = name_columns(header)
    columns = find_columns(names, options)
    unnamed = {name for name, cell in zip(names, header, strict=True) if not cell.strip()}
    for count_, (number, cells) in enumerate(chain(head[top + 1 :], filled), 1):
        if isinstance(cells, str):
            yield f"{place} {number}", failing(cells)
        elif cells != header:
            parse = partial(parse_row, columns, names, unnamed, cells, f"{stem}:{count_}")
            yield f"{place} {number}", parse


def parse_row(
    columns: Columns, names: tuple[str, ...], unnamed: set[str], cells: list[str], default_id: str
) -> Record:
    if "".join(cells[len(names) :]).strip() or set(columns.text) & set(names[len(cells) :]):
        raise InputError(
            f"the row has {len(cells)} cells, and the header {len(names)}. Is it cut, or a text "
            f"unquoted?"
        )
    padded = zip(names, chain(cells, [""] * len(names)), strict=False)
    row = {name: cell for name, cell in padded if cell.strip() or name not in unnamed}
    if columns.id:
        row[columns.id] = row[columns.id].strip()
    return columns.to_record(row, default_id)


def is_tabbed(source: Source) -> bool:
    """Whether a text file is a spreadsheet's export: its first line names an id and a text."""
    with suppress(InputError):
        cells = source.head.lstrip().partition("\n")[0].split("\t")
        return len(cells) > 1 and bool(find_columns(name_columns(cells), source.options).id)
    return False


def read_csv(source: Source) -> Parsers:
    def header_width(delimiter: str) -> int:
        with suppress(InputError, csv.Error):
            rows = list(
                islice(
                    filter(any, csv.reader(io.StringIO(source.head), delimiter=delimiter)),
                    HEADER_ROWS,
                )
            )
            return len(rows[find_header(rows, source.options)])
        return 0

    def rows() -> Iterator[Row]:
        while True:
            first = reader.line_num + 1
            try:
                yield first, [re.sub(r"\r\n?", "\n", cell) for cell in next(reader)]
            except StopIteration:
                return
            except csv.Error as error:
                yield first, f"the quotes don't match, up to line {reader.line_num} ({error})"

    csv.field_size_limit(max(csv.field_size_limit(), 4 * MAX_TEXT))
    order = "\t" + DELIMITERS if source.name.suffix.lower() == ".tsv" else DELIMITERS
    delimiter = max(order, key=header_width)
    reader = csv.reader(
        source.lines(newline=""), delimiter=delimiter, strict=True, skipinitialspace=True
    )
    return read_rows(rows(), source.options, ", line", source.name.stem)


def read_excel(source: Source) -> Parsers:
    """Every sheet that has a text column."""
    openpyxl = require("openpyxl", "excel")
    with source.seekable() as stream:
        try:
            # It warns of styles and extensions that it drops, which don't concern a reader.
            with warnings.catch_warnings(action="ignore", category=UserWarning):
                sheets = openpyxl.load_workbook(stream, read_only=True, data_only=True).worksheets
        except (zipfile.BadZipFile, KeyError, SyntaxError):
            raise InputError("the file is no .xlsx workbook, or is damaged or encrypted") from None
        problems: dict[str, InputError] = {}
        for sheet in sheets:
            # Some programs state a sheet's size wrongly, and the rest would be cut off.
            sheet.reset_dimensions()
            rows = enumerate(show_rows(sheet), 1)
            stem = source.name.stem + (
                f":{sheet.title}" if len(problems) < sheets.index(sheet) else ""
            )
            try:
                yield from read_rows(rows, source.options, f", sheet {sheet.title}, row", stem)
            except InputError as error:
                problems[sheet.title] = error
    if len(problems) == len(sheets):
        raise next(iter(problems.values()))
    for title, problem in problems.items():
        logger.warning("%s: sheet %s was left out: %s", source.name, title, problem)


def show_rows(sheet: Any) -> Iterator[list[str]]:
    """A sheet doesn't store the empty cells at the end of a row."""
    width = 0
    for row in sheet.iter_rows():
        width = max(width, len(row))
        yield [*map(show_cell, row), *[""] * (width - len(row))]


def show_cell(cell: Any) -> str:
    """The cell as the sheet shows it, so that an id of 007 is not 7."""
    value = cell.value
    if isinstance(value, int | float) and not isinstance(value, bool) and value == int(value):
        zeros = len(cell.number_format) if re.fullmatch("0+", cell.number_format or "") else 0
        return f"{int(value):0{zeros}}"
    if isinstance(value, datetime.datetime):
        return value.isoformat().removesuffix("T00:00:00")
    return "" if value is None else str(value).replace("_x000D_", "")


def read_parquet(source: Source) -> Parsers:
    parquet, arrow = require("pyarrow.parquet", "parquet"), require("pyarrow", "parquet")
    with source.seekable() as stream:
        try:
            table = parquet.ParquetFile(stream)
            columns = find_columns(tuple(table.schema_arrow.names), source.options)
            rows = (row for batch in table.iter_batches(1024) for row in batch.to_pylist())
            for number, row in zip(count(1), rows):
                yield (
                    f", row {number}",
                    partial(columns.to_record, row, f"{source.name.stem}:{number}"),
                )
        except arrow.ArrowException:
            raise InputError("the file is not Parquet, or is damaged") from None
