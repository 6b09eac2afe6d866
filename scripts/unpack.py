"""Unpack each archive in the data folder into a folder of its name."""

import shutil
from pathlib import Path

import typer


def main(data: Path) -> None:
    for archive in sorted(data.glob("*.zip")):
        if not archive.with_suffix("").exists():
            shutil.unpack_archive(archive, archive.with_suffix(""))


if __name__ == "__main__":
    typer.run(main)
