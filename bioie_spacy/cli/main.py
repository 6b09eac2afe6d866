"""The commands and their options. The work is imported late, so that `--help` answers at once."""

from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

# Typer's own tracebacks can print local variables, and with them a patient's text.
app = typer.Typer(no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False)


@app.callback()
def main() -> None:
    """Chemical-disease and chemical-gene relations from biomedical text, offline."""


@app.command()
def extract(
    inputs: Annotated[
        list[Path],
        Argument(
            exists=True,
            allow_dash=True,
            help="Text, JSONL or PubTator files, folders of them, or - for standard input.",
        ),
    ],
    output: Annotated[
        Path | None,
        Option("--output", "-o", dir_okay=False, help="The .jsonl or .jsonl.gz file to write."),
    ] = None,
    keep_entities: Annotated[
        bool, Option("--keep-entities", help="Use the input's own mentions and ids.")
    ] = False,
    model: Annotated[str, Option(help="An installed pipeline or a folder.")] = "en_bioie",
    threshold: Annotated[
        float | None, Option(min=0, max=1, help="The lowest score of a relation to report.")
    ] = None,
    vocabulary: Annotated[
        Path | None,
        Option(exists=True, dir_okay=False, help="Concepts of your own to link to, as JSONL."),
    ] = None,
    encoding: Annotated[
        str | None, Option(help="The input's encoding, if it is not Unicode: cp1252, say.")
    ] = None,
) -> None:
    """Find mentions and relations.

    Writes JSON Lines in the input's order, or a table on a terminal. A record that can't be read
    is reported and the others go on; the exit status is then 1.
    """
    from .extract import Job

    job = Job(inputs, output, keep_entities, model, threshold, vocabulary, encoding)
    raise typer.Exit(1 if job.run() else 0)
