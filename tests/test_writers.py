"""Output formats, `bioie convert` and `bioie graph`."""

import csv
import json

import networkx
import pyarrow.parquet
import pytest
import rdflib
from hypothesis import given
from hypothesis import strategies as st
from test_formats import records
from test_reports import KIDNEY
from typer.testing import CliRunner

from bioie_spacy import api
from bioie_spacy.cli.main import app
from bioie_spacy.formats.record import Entity, Record, RecordRelation


@pytest.fixture
def bioie(monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    return lambda *words: CliRunner().invoke(app, list(map(str, words)))


def claim(pmid, chemical="Aspirin", concept="MESH:D001241", score=0.9, **more):
    text = f"{chemical} inhibits COX-1."
    entities = [
        Entity(start=0, end=len(chemical), label="CHEMICAL", ids=[concept] if concept else []),
        Entity(start=len(text) - 6, end=len(text) - 1, label="GENE", ids=["NCBIGene:5742"]),
    ]
    ends = {"head": [0], "tail": [1], "head_id": concept, "tail_id": "NCBIGene:5742"}
    relation = RecordRelation(label="INHIBITOR", score=score, evidence=[(0, len(text))], **ends)
    return Record(
        id=pmid, text=text, genre="literature", entities=entities, relations=[relation], **more
    )


def rows(path):
    with path.open(encoding="utf-8-sig", newline="") as stream:
        return list(csv.DictReader(stream))


@pytest.mark.parametrize("suffix", ["pubtator", "xml", "bioc.json", "spacy"])
@given(records(), st.sampled_from(["mention", "concept"]))
def test_round_trips_keep_offsets_ids_and_relations(tmp_path_factory, suffix, record, level):
    record.entities = list({(e.start, e.end, e.label): e for e in record.entities}.values())
    for entity in record.entities:
        entity.label = {"A": "CHEMICAL", "B": "Variant"}[entity.label]
        entity.ids = [
            concept for concept in entity.ids if entity.label == "Variant" or "|" not in concept
        ]
    if record.entities:
        last = len(record.entities) - 1
        record.relations = [
            RecordRelation(label="R", head=[last], tail=[0], head_id="X:1", level=level)
        ]

    def essence(one):
        return (
            one.text.split(),
            [(e.start, e.end, e.label, e.ids) for e in one.entities],
            one.relations,
        )

    path = tmp_path_factory.mktemp("trip") / f"out.{suffix}"
    api.write([record], path)
    assert [essence(back) for back in api.read(path)] == [essence(record)]


def test_a_report_is_one_row_with_its_evidence(nlp, tmp_path):
    given = [
        Record(id="007", text=KIDNEY, meta={"organ": "mine", "ward": "3"}),
        Record(id="2", text="", genre="pathology"),
    ]
    results = list(api.extract(nlp, given))
    api.write(results, tmp_path / "out.csv")
    api.write(results, tmp_path / "out.parquet")
    row, empty = rows(tmp_path / "out.csv")
    assert [row[key] for key in ("id", "organ", "organ_name", "input_organ", "ward")] == [
        "007",
        "C64",
        "Kidney",
        "mine",
        "3",
    ]
    assert row["t_basis"].startswith("inferred (AJCC") and "6.2 x 4.0 cm" in row["size_mm_evidence"]
    assert row["model"] == f"en_bioie {nlp.meta['version']}" and row["cancer_type"] == "KIRC"
    assert (empty["needs_review"], empty["review_reason"]) == (
        "True",
        "no diagnosis was recognised",
    )
    assert pyarrow.parquet.read_table(tmp_path / "out.parquet")["size_mm"].to_pylist() == [62, None]


def test_a_formula_stays_text_and_nothing_else_is_escaped(tmp_path):
    api.write(
        [claim("=1+1", "@SUM(A1)", meta={"+x": "-2.5", "b": "-2+3"}), claim("'007")],
        tmp_path / "out.csv",
    )
    first, second = rows(tmp_path / "out.csv")
    assert [first[key] for key in ("id", "head", "'+x", "b")] == [
        "'=1+1",
        "'@SUM(A1)",
        "-2.5",
        "'-2+3",
    ]
    assert (second["id"], second["evidence"]) == ("'007", "Aspirin inhibits COX-1.")


@pytest.mark.parametrize("suffix", ["jsonl", "csv", "html"])
def test_no_text_leaves_none(bioie, nlp, tmp_path, suffix):
    given = [Record(id="1", text=KIDNEY, meta={"name": "Secret"}), claim("2", "Secretin")]
    api.write([*api.extract(nlp, given[:1]), given[1]], "in.jsonl")
    assert bioie("convert", "in.jsonl", "-o", f"out.{suffix}", "--no-text").exit_code == 0
    written = (tmp_path / f"out.{suffix}").read_text("utf-8")
    assert "8310/3" in written and "Secret" not in written and "nephrectomy" not in written
    assert bioie("convert", "in.jsonl", "-o", "out.pubtator", "--no-text").exit_code == 2


@pytest.mark.parametrize(("command", "output"), [("convert", "out.csv"), ("graph", "out.graphml")])
def test_an_output_is_replaced_only_when_asked(bioie, tmp_path, command, output):
    api.write([claim("1")], "in.jsonl")
    (tmp_path / output).write_text("mine")
    assert bioie(command, "in.jsonl", "-o", output).exit_code == 2
    assert (tmp_path / output).read_text() == "mine"
    assert bioie(command, "in.jsonl", "-o", output, "--overwrite").exit_code == 0
    assert "Aspirin" in (tmp_path / output).read_text("utf-8")
    assert bioie("convert", "in.jsonl", "-o", "in.jsonl", "--overwrite").exit_code == 2


CORPUS = [
    claim("1", meta={"year": 2001, "species": ["Humans"]}),
    claim("1", "ASA", score=0.6, meta={"year": 2001, "species": ["Humans"]}),
    claim("2", score=0.8, meta={"year": 2020, "species": ["Animals"]}),
    claim("3"),
    Record(id="3", text="", deleted=True),
    claim("4", "Zorbaxetine", None, 0.5),
    claim("5", "zorbaxetine", None, 0.5),
    claim("6", score=0.7, meta={"version": 2}),
    claim("6", "Other", None),
]


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        ([], {"MESH:D001241": ("1;2;6", 0.8), "CHEMICAL:zorbaxetine": ("4;5", 0.5)}),
        (["--min-score", "0.7"], {"MESH:D001241": ("2;6", 0.8)}),
        (["--min-documents", "3"], {"MESH:D001241": ("1;2;6", 0.8)}),
        (["--where", "year<2010", "--where", "species=humans"], {"MESH:D001241": ("1", 0.6)}),
        (["--label", "induces"], {}),
    ],
)
def test_graph(bioie, options, expected):
    api.write(CORPUS, "in.jsonl")
    assert bioie("graph", "in.jsonl", "-o", "out.graphml", *options).exit_code == 0
    edges = networkx.read_graphml("out.graphml").edges(data=True)
    assert {head: (data["pmids"], data["score"]) for head, _, data in edges} == expected


def test_graph_as_turtle_and_for_neo4j(bioie, tmp_path):
    api.write(CORPUS, "in.jsonl")
    assert bioie("graph", "in.jsonl", "-o", "out.ttl").exit_code == 0
    triple = [
        "http://id.nlm.nih.gov/mesh/D001241",
        "urn:bioie:INHIBITOR",
        "https://www.ncbi.nlm.nih.gov/gene/5742",
    ]
    assert tuple(map(rdflib.URIRef, triple)) in rdflib.Graph().parse("out.ttl")
    assert bioie("graph", "in.jsonl", "-o", "out.csv").exit_code == 0
    nodes = {row["id:ID"]: row["name"] for row in rows(tmp_path / "out_nodes.csv")}
    edge = rows(tmp_path / "out_edges.csv")[1]
    assert (nodes[edge[":START_ID"]], nodes[edge[":END_ID"]], edge["documents:int"]) == (
        "Aspirin",
        "COX-1",
        "3",
    )
    assert edge["evidence"].startswith("[2] Aspirin inhibits COX-1. | ")


def test_a_filter_on_a_key_that_no_document_has_is_refused(bioie):
    api.write(CORPUS, "in.jsonl")
    run = bioie("graph", "in.jsonl", "-o", "out.ttl", "--where", "yaer>2000")
    assert run.exit_code == 2 and "yaer" in run.stderr


def test_convert_goes_on_after_a_bad_record(bioie, tmp_path):
    (tmp_path / "in.jsonl").write_text('{"text": "a"}\n{\n{"title": "b"}')
    run = bioie("convert", "in.jsonl")
    assert run.exit_code == 1 and "in.jsonl, line 2" in run.stderr
    assert [json.loads(line)["text"] for line in run.stdout.splitlines()] == ["a", "b"]
