"""Which abstracts train the shipped pipeline, and which it must never see."""

import zlib
from collections.abc import Iterable
from pathlib import Path

from ..formats.files import read_records
from ..formats.record import Record
from . import literature

# This much of the official dev sets is kept for tuning and calibration. The rest is trained on.
CDR_DEV_SIZE = 150
CHEMPROT_DEV_SIZE = 200


class LeakError(ValueError):
    """A held-out document is among the training data."""


def shuffled(records: Iterable[Record]) -> list[Record]:
    """An arbitrary order that depends on the ids alone."""
    return sorted(records, key=lambda record: zlib.crc32(str(record.id).encode()))


def held_out_sets(folder: Path) -> dict[str, list[Record]]:
    return {
        "dev/cdr": shuffled(literature.read_cdr(folder, "Development"))[:CDR_DEV_SIZE],
        "dev/chemprot": shuffled(literature.read_chemprot(folder, "development"))[
            :CHEMPROT_DEV_SIZE
        ],
        "test/cdr": literature.read_cdr(folder, "Test"),
        "test/chemprot": literature.read_chemprot(folder, "test"),
    }


def training_sets(folder: Path, held_out: set[str]) -> dict[str, list[Record]]:
    """Each abstract once, in the first set that has it. DrugProt holds all of ChemProt."""
    sources = {
        "train/cdr": [
            *literature.read_cdr(folder, "Training"),
            *literature.read_cdr(folder, "Development"),
        ],
        "train/drugprot": literature.read_drugprot(folder),
        "train/biored": literature.read_biored(folder),
        "train/ncbi": literature.read_ncbi_disease(folder),
        "unlabelled/chemdisgene": literature.read_chemdisgene(folder),
        "unlabelled/reviews": literature.read_drug_reviews(folder),
    }
    taken = set(held_out)
    for name, records in sources.items():
        sources[name] = [record for record in records if record.id not in taken]
        taken.update(str(record.id) for record in records)
    return sources


def check_no_leak(ids: Iterable[object], held_out: Path) -> None:
    """Stop if any of `ids` is listed in the file `held_out`."""
    if leaked := sorted(set(map(str, ids)) & set(held_out.read_text("utf-8").split())):
        raise LeakError(
            f"{len(leaked)} training document(s) are held out for evaluation in {held_out}: "
            f"{', '.join(leaked[:10])}. Remove them from the training data."
        )


def read_training_records(paths: Iterable[Path], held_out: Path) -> list[Record]:
    """Records that weights, graphs or vocabularies may be built from."""
    records = [record for path in paths for record in read_records(path)]
    check_no_leak((record.id for record in records), held_out)
    return records
