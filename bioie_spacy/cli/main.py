"""The commands and their options. The work is imported late, so that `--help` answers at once."""

from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

# Typer's own tracebacks can print local variables, and with them a patient's text.
app = typer.Typer(no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False)

READING, WRITING, RUNNING = "Input", "Output", "Large runs"
Inputs = Annotated[
    list[Path],
    Argument(
        exists=True,
        allow_dash=True,
        help="Files, folders or - for standard input: text, CSV, Excel, Parquet, JSONL, PDF, HL7, "
        "PubMed XML, JATS, PubTator, BioC, brat or ChemProt. Any may be gzipped.",
    ),
]
Output = Annotated[
    Path | None,
    Option(
        "--output",
        "-o",
        help="The file to write: .jsonl, .csv, .tsv, .parquet, .html, .pubtator, .xml (BioC), "
        ".bioc.json or .spacy.",
        rich_help_panel=WRITING,
    ),
]
Overwrite = Annotated[
    bool, Option("--overwrite", help="Replace an existing output.", rich_help_panel=WRITING)
]
NoText = Annotated[
    bool,
    Option(
        "--no-text",
        help="Leave out the text, quotations and carried columns.",
        rich_help_panel=WRITING,
    ),
]
TextColumns = Annotated[
    list[str] | None,
    Option(
        "--text-column",
        help="The column or key of the text. Repeat it to join several.",
        rich_help_panel=READING,
    ),
]
IdColumn = Annotated[
    str | None, Option(help="The column or key of the id.", rich_help_panel=READING)
]
Encoding = Annotated[
    str | None,
    Option(
        help="The input's encoding, if it is not Unicode: cp1252, say.", rich_help_panel=READING
    ),
]
Format = Annotated[
    str | None,
    Option(help="Read the input as if it had this extension: csv, say.", rich_help_panel=READING),
]


class Genre(StrEnum):
    LITERATURE = "literature"
    PATHOLOGY = "pathology"


@app.callback()
def main() -> None:
    """Relations from biomedical literature and registry fields from pathology reports, offline."""


@app.command()
def extract(
    inputs: Inputs,
    output: Output = None,
    keep_entities: Annotated[
        bool, Option("--keep-entities", help="Use the input's own mentions and ids.")
    ] = False,
    genre: Annotated[
        Genre | None, Option(case_sensitive=False, help="Take every document for this.")
    ] = None,
    model: Annotated[str, Option(help="An installed pipeline or a folder.")] = "en_bioie",
    threshold: Annotated[
        float | None, Option(min=0, max=1, help="The lowest score of a relation to report.")
    ] = None,
    vocabulary: Annotated[
        Path | None,
        Option(exists=True, dir_okay=False, help="Concepts of your own to link to, as JSONL."),
    ] = None,
    text_columns: TextColumns = None,
    id_column: IdColumn = None,
    encoding: Encoding = None,
    format: Format = None,
    no_text: NoText = False,
    overwrite: Overwrite = False,
    workers: Annotated[
        int | None,
        Option(
            min=1, help="Processes, or Ray's actors: one for each core.", rich_help_panel=RUNNING
        ),
    ] = None,
    resume: Annotated[
        bool, Option("--resume", help="Go on with a stopped run.", rich_help_panel=RUNNING)
    ] = False,
    gpu_id: Annotated[
        int, Option(min=-1, help="The GPU to use. -1 is the CPU.", rich_help_panel=RUNNING)
    ] = -1,
    ray: Annotated[
        str | None,
        Option(
            metavar="ADDRESS",
            help="Run on this Ray cluster. -o may be a folder.",
            rich_help_panel=RUNNING,
        ),
    ] = None,
) -> None:
    """Find relations in literature, and the cancer type and registry fields in reports.

    With no -o, writes JSON Lines, or a table on a terminal. A record that can't be read is
    reported and the others go on; the exit status is then 1.
    """
    from ..formats.source import Options
    from ..jobs.settings import Settings
    from .extract import Job

    options = Options(keep_entities, encoding, tuple(text_columns or ()), id_column, format)
    settings = Settings(
        model, keep_entities, genre and genre.value, threshold, vocabulary, no_text, gpu_id
    )
    Job(inputs, output, options, settings, workers, ray, resume, overwrite).run()


@app.command()
def convert(
    inputs: Inputs,
    output: Output = None,
    undirected: Annotated[
        bool, Option("--undirected", help="Mark the relations as having no direction, as BioRED's.")
    ] = False,
    text_columns: TextColumns = None,
    id_column: IdColumn = None,
    encoding: Encoding = None,
    format: Format = None,
    no_text: NoText = False,
    overwrite: Overwrite = False,
) -> None:
    """Write documents or results in another format, without running the model."""
    from ..formats.source import Options
    from .convert import convert

    options = Options(True, encoding, tuple(text_columns or ()), id_column, format)
    convert(inputs, output, options, undirected=undirected, no_text=no_text, overwrite=overwrite)


@app.command()
def graph(
    inputs: Annotated[
        list[Path],
        Argument(
            exists=True,
            allow_dash=True,
            help="Results of extract, oldest first, or annotated files.",
        ),
    ],
    output: Annotated[
        Path,
        Option(
            "--output",
            "-o",
            help="A .graphml or .ttl file, or NAME.csv for Neo4j's NAME_nodes.csv and "
            "NAME_edges.csv.",
        ),
    ],
    label: Annotated[
        list[str] | None, Option(help="Keep only this relation. Repeat it for several.")
    ] = None,
    min_score: Annotated[
        float, Option(min=0, max=1, help="The lowest score of a relation to count.")
    ] = 0.0,
    min_documents: Annotated[int, Option(min=1, help="The fewest documents behind an edge.")] = 1,
    where: Annotated[
        list[str] | None,
        Option(help="Keep documents by their metadata: 'year>=2015', species=Humans. Repeatable."),
    ] = None,
    overwrite: Annotated[bool, Option("--overwrite", help="Replace an existing output.")] = False,
) -> None:
    """Merge relations over documents into a knowledge graph."""
    from .convert import graph

    filters = {"labels": label or [], "min_score": min_score, "min_documents": min_documents}
    graph(inputs, output, where or [], overwrite=overwrite, **filters)
