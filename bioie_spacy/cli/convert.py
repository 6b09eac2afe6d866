"""The work of `bioie convert` and `bioie graph`, which run no model."""

import sys
from pathlib import Path
from typing import Any

from ..formats import jsonl
from ..formats.output import check_target, choose_format, replacing, save
from ..formats.record import Failure, InputError, Record
from ..formats.source import Options, logger
from ..graph.conditions import Condition
from ..graph.export import choose_writers
from ..graph.merge import merge
from .console import reporting
from .streams import Streams, find_inputs


def convert(
    inputs: list[Path],
    output: Path | None,
    options: Options,
    *,
    undirected: bool,
    no_text: bool,
    overwrite: bool,
) -> None:
    def prepare(item: Record | Failure) -> Record | Failure:
        if isinstance(item, Failure):
            return item
        if item.text_removed and output and choose_format(output).needs_text:
            return Failure(f"id {item.id}", "it has no text, which this format needs")
        for relation in item.relations if undirected else []:
            relation.directed = False
        return item.without_text() if no_text else item

    with reporting(quiet=output is None) as reporter:
        streams = Streams(find_inputs(inputs, options), options, output)
        streams.check(overwrite=overwrite, no_text=no_text)
        records = reporter.count(map(prepare, streams.read(reporter)))
        if output:
            save(records, output)
        else:
            jsonl.write(records, sys.stdout.buffer)


def graph(
    inputs: list[Path], output: Path, where: list[str], *, overwrite: bool, **filters: Any
) -> None:
    with reporting() as reporter:
        files = find_inputs(inputs, Options())
        writers = choose_writers(output)
        for path in writers:
            check_target(path, files, overwrite=overwrite)
        conditions = [*map(Condition.parse, where)]
        records = reporter.count(reporter.read(files, Options()))
        # Each condition must see each record, to know whether its key is ever there.
        merged = merge(
            records, keep=lambda record: False not in [c(record) for c in conditions], **filters
        )
        if unknown := [condition.key for condition in conditions if not condition.seen]:
            raise InputError(f"--where: no document has {' or '.join(unknown)} in its metadata")
        if not merged.edges:
            logger.warning("the graph is empty. Give the results of bioie extract, or filter less.")
        for path, write in writers.items():
            with replacing(path) as stream:
                write(merged, stream)
        names = " and ".join(map(str, writers))
        reporter.console.print(
            f"{len(merged.nodes):,} concepts and {len(merged.edges):,} edges in {names}",
            markup=False,
        )
