"""Writing tables: CSV, TSV and Parquet."""

import codecs
import csv
import re
from collections.abc import Iterable
from itertools import islice
from typing import Any, BinaryIO

from .record import Record
from .rows import Table
from .source import require

# A spreadsheet runs a cell that opens with one of these, unless it is a plain number.
FORMULA = re.compile(r"\s*[=+\-@](?!\d*\.?\d*\Z)|\s*[=@]")


def as_cell(value: Any) -> Any:
    return f"'{value}" if isinstance(value, str) and FORMULA.match(value) else value


def write_cells(rows: Iterable[Iterable[Any]], stream: BinaryIO, delimiter: str = ",") -> None:
    writer = csv.writer(codecs.getwriter("utf-8")(stream), delimiter=delimiter)
    writer.writerows(map(as_cell, row) for row in rows)


def write_csv(records: Iterable[Record], stream: BinaryIO, delimiter: str = ",") -> None:
    """The records are read twice: first for the columns."""
    table = Table.of(records)
    # Without this mark, Excel takes the file for the system's own encoding.
    stream.write(codecs.BOM_UTF8)
    write_cells([table.columns], stream, delimiter)
    write_cells(
        (row.values() for record in records for row in table.rows(record)), stream, delimiter
    )


def write_parquet(records: Iterable[Record], stream: BinaryIO) -> None:
    parquet, arrow = require("pyarrow.parquet", "parquet"), require("pyarrow", "parquet")
    table = Table.of(records)
    types = {str: arrow.string(), float: arrow.float64(), int: arrow.int64(), bool: arrow.bool_()}
    schema = arrow.schema({name: types[kind] for name, kind in table.columns.items()})
    rows = (row for record in records for row in table.rows(record))
    with parquet.ParquetWriter(stream, schema) as writer:
        while batch := list(islice(rows, 4096)):
            writer.write_table(arrow.Table.from_pylist(batch, schema))
