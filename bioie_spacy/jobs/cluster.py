"""The same job on Ray Data. All machines must see the output's folder under the same path.

The input is dealt into shards there. Each actor holds one pipeline and turns a shard into a part of
the output, which appears whole or not at all. So a part that exists is done.
"""

import json
import os
import shutil
from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

from ..formats.jsonl import write
from ..formats.output import Replay, replacing
from ..formats.record import Failure, InputError, Record
from ..formats.source import require
from .journal import chain_digest
from .settings import Extractor, Settings, in_batches, is_installed

SHARD_RECORDS = 256


def part_of(shard: Path) -> Path:
    return shard.parent.parent / f"part-{shard.stem}.jsonl"


class Actor:
    def __init__(self, settings: Settings) -> None:
        self.extract = Extractor(settings, threads=1)

    def __call__(self, row: dict[str, Any]) -> dict[str, Any]:
        shard = Path(row["shard"])
        with shard.open("rb") as lines:
            results = [
                result for batch in in_batches(Replay(lines)) for result in self.extract(batch)
            ]
        failures = [vars(result) for result in results if isinstance(result, Failure)]
        shard.with_suffix(".failures").write_text(json.dumps(failures))
        with replacing(part_of(shard)) as stream:
            write((result for result in results if isinstance(result, Record)), stream)
        return row


def deal(items: Iterable[Record | Failure], folder: Path) -> Iterator[Failure | Path]:
    """The shards, and the failures between them."""
    (folder / ".shards").mkdir(parents=True, exist_ok=True)
    for number, batch in enumerate(in_batches(items, SHARD_RECORDS)):
        shard = folder / ".shards" / f"{number:08}.input"
        records = [item for item in batch if isinstance(item, Record)]
        digest, noted = chain_digest("", records), shard.with_suffix(".digest")
        if not part_of(shard).exists():
            with replacing(shard) as stream:
                write(records, stream)
            noted.write_text(digest)
        elif noted.read_text() != digest:
            raise InputError("--resume: the earlier run had another input")
        yield from (item for item in batch if isinstance(item, Failure))
        yield shard


def run(
    address: str, settings: Settings, shards: list[Path], actors: int | None
) -> Iterator[Failure]:
    """Make the parts that are missing, then give the failures of all."""
    if waiting := [{"shard": str(shard)} for shard in shards if not part_of(shard).exists()]:
        os.environ["RAY_USAGE_STATS_ENABLED"] = "0"
        ray = require("ray", "ray")
        with ray.init(address, log_to_driver=False, logging_level="ERROR"):
            context = ray.data.DataContext.get_current()
            context.enable_progress_bars = context.print_on_execution_start = False
            # An actor may start in any folder, and sees only the one GPU that Ray gives it.
            settings = replace(
                settings,
                model=settings.model
                if is_installed(settings.model)
                else str(Path(settings.model).resolve()),
                vocabulary=settings.vocabulary and settings.vocabulary.resolve(),
                gpu_id=min(settings.gpu_id, 0),
            )
            uses_gpu = settings.gpu_id >= 0
            available = int(ray.cluster_resources().get("GPU" if uses_gpu else "CPU", 1))
            done = ray.data.from_items(waiting, override_num_blocks=len(waiting)).map(
                Actor,
                fn_constructor_args=[settings],
                compute=ray.data.ActorPoolStrategy(
                    min_size=1, max_size=min(actors or available, len(waiting))
                ),
                num_cpus=1,
                num_gpus=int(uses_gpu),
            )
            for row in done.iter_rows():
                Path(row["shard"]).unlink()
    for shard in shards:
        shard.unlink(missing_ok=True)
        yield from (
            Failure(**failure) for failure in json.loads(shard.with_suffix(".failures").read_text())
        )


def read_parts(shards: list[Path]) -> Iterator[Record]:
    for shard in shards:
        with part_of(shard).open("rb") as lines:
            yield from Replay(lines)


def clear(folder: Path) -> None:
    """Remove what an earlier run has left in the folder, and nothing else."""
    shutil.rmtree(folder / ".shards", ignore_errors=True)
    for part in folder.glob(f"part-{'[0-9]' * 8}.jsonl"):
        part.unlink()
