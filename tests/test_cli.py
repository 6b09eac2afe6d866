import json
import re
import subprocess
import sys

import pytest
import spacy
from conftest import ASSETS, ROOT
from rich.console import Console
from test_formats import PUBTATOR

from bioie_spacy.cli.table import relation_table
from bioie_spacy.formats.docs import to_record
from bioie_spacy.relations.candidates import configure_candidates


def parse(lines):
    return [json.loads(line) for line in lines.splitlines()]


def test_the_command_works_with_no_network(tmp_path):
    code = """
import sys
def refuse(event, arguments):
    if event in ("socket.connect", "socket.getaddrinfo", "socket.sendto"):
        raise SystemExit(f"the network was used: {event}")
sys.addaudithook(refuse)
from bioie_spacy.cli.main import app
app()
"""
    command = [sys.executable, "-c", code, "extract", ASSETS / "examples.jsonl"]
    run = subprocess.run(command, capture_output=True, text=True, cwd=tmp_path, check=True)
    assert [bool(record["relations"]) for record in parse(run.stdout)] == [True] * 3
    assert run.stderr == ""


def test_output_is_valid_input(bioie, tmp_path):
    assert bioie(ASSETS / "examples.jsonl", "-o", "out.jsonl.gz").exit_code == 0
    first = bioie(ASSETS / "examples.jsonl").stdout
    assert bioie("out.jsonl.gz").stdout == bioie("out.jsonl.gz", "--keep-entities").stdout == first


def test_reads_folders_and_standard_input_in_order(bioie, tmp_path):
    (tmp_path / "b.txt").write_text("")
    (tmp_path / "a.txt").write_text(PUBTATOR, "utf-8")
    run = bioie(".", "-", input="Aspirin inhibits COX-1.")
    assert [record["id"] for record in parse(run.stdout)] == ["7", "008", "b", "stdin"]


def test_keeps_the_inputs_entities(bioie):
    record = parse(bioie("-", "--keep-entities", input=PUBTATOR).stdout)[0]
    assert [(e["start"], e["end"], len(e["ids"])) for e in record["entities"]] == [
        (0, 8, 1),
        (13, 23, 0),
        (25, 50, 2),
    ]


def test_bad_records_fail_alone(bioie, nlp, monkeypatch):
    monkeypatch.setattr(nlp, "max_length", 200)
    monkeypatch.setattr(
        nlp.get_pipe("bioie_relation"), "suggest", configure_candidates(max_candidates=3)
    )
    texts = {
        "long": "a " * 200,
        "dense": "Aspirin, heparin and morphine caused rash and fever.",
        "fine": "Fine.",
    }
    lines = [json.dumps({"id": name, "text": text}) for name, text in texts.items()]
    run = bioie("-", input="\n".join([*lines, "{"]))
    assert run.exit_code == 1
    assert [record["id"] for record in parse(run.stdout)] == ["fine"]
    assert re.search(r"id long: .*\nid dense: .*\nstdin, line 4: .*\n.* 3 failed", run.stderr)


@pytest.mark.parametrize("output", ["in.jsonl", "out.docx", "missing/out.jsonl"])
def test_a_bad_output_is_refused_and_the_input_kept(bioie, tmp_path, output):
    (tmp_path / "in.jsonl").write_text('{"text": "a"}')
    assert bioie("in.jsonl", "-o", output).exit_code == 2
    assert [path.read_text() for path in tmp_path.iterdir()] == ['{"text": "a"}']


def test_threshold_and_vocabulary(bioie, nlp, monkeypatch, tmp_path):
    linker = nlp.get_pipe("bioie_linker")
    monkeypatch.setattr(linker, "lexicons", {})
    (tmp_path / "own.jsonl").write_text('{"id": "X:1", "label": "CHEMICAL", "names": ["aspirin"]}')
    run = bioie("-", "--threshold", "0", "--vocabulary", "own.jsonl", input="Aspirin eased pain.")
    assert [relation["head_id"] for relation in parse(run.stdout)[0]["relations"]] == ["X:1"]


def test_the_table_shows_text_as_text(nlp):
    record = to_record(nlp("Doxorubicin caused cardiomyopathy in [bold]rats\x1b[2J."), "[red]7")
    console = Console(width=200, record=True)
    console.print(relation_table(record))
    shown = console.export_text()
    assert all(part in shown for part in ("[red]7", "[bold]rats", "INDUCES", "MESH:D004317"))
    assert "\x1b" not in shown


@pytest.mark.parametrize(
    "page", ["README.md", "docs/usage.md", "docs/reports.md", "docs/formats.md"]
)
def test_the_python_examples_of_the_docs_print_what_they_say(page, nlp, monkeypatch, capsys):
    monkeypatch.setattr(spacy, "load", lambda name: nlp)
    monkeypatch.chdir(ROOT)
    code = "".join(re.findall(r"```python\n(.*?)```", (ROOT / page).read_text("utf-8"), re.S))
    exec(code, {})
    assert capsys.readouterr().out.splitlines() == re.findall(r"^# (.*)", code, re.M) != []


def test_a_tabbed_text_is_a_table_unless_its_format_is_named(bioie, tmp_path):
    (tmp_path / "a.txt").write_text("id\ttext\n1\tOne.\n2\tTwo.\n")
    assert len(bioie("a.txt").stdout.splitlines()) == 2
    assert len(bioie("a.txt", "--format", "txt").stdout.splitlines()) == 1
