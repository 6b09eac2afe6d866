"""Read the public corpora, set the held-out abstracts aside, and write each set as JSON Lines."""

from pathlib import Path

import typer

from bioie_spacy.corpora.splits import held_out_sets, training_sets


def main(data: Path, output: Path) -> None:
    sets = held_out_sets(data)
    held_out = {str(record.id) for records in sets.values() for record in records}
    for name, records in (sets | training_sets(data, held_out)).items():
        path = output / f"{name}.jsonl"
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text("".join(f"{record.model_dump_json()}\n" for record in records), "utf-8")
        print(f"{name}: {len(records)} abstracts")
    (output / "held_out.txt").write_text("\n".join(sorted(held_out)), "utf-8")


if __name__ == "__main__":
    typer.run(main)
