import gzip
import io
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from bioie_spacy.formats.docs import to_doc, to_record
from bioie_spacy.formats.files import read_stream
from bioie_spacy.formats.jsonl import format_line
from bioie_spacy.formats.record import Entity, Failure, Record
from bioie_spacy.formats.source import MAX_TEXT, Options

PUBTATOR = """7|t|Naloxone and β-blockers.
7|a|Renal and hepatic failure.
7\t0\t8\tNaloxone\tChemical\tD009270
7\t13\t23\tβ-blockers\tChemical\t-1
7\t25\t50\tRenal and hepatic failure\tDisease\tD051437|D017093\tRenal failure|hepatic failure
7\tCID\tD009270\tD017093

008|t|A title alone.
"""


def read(data, name="in.txt", **options):
    stream = io.BytesIO(data.encode() if isinstance(data, str) else data)
    return list(read_stream(stream, Path(name), Options(**options)))


def test_pubtator():
    first, second = read(PUBTATOR)
    assert [(e.label, e.ids) for e in first.entities] == [
        ("CHEMICAL", ["MESH:D009270"]),
        ("CHEMICAL", []),
        ("DISEASE", ["MESH:D051437", "MESH:D017093"]),
    ]
    assert [(r.head, r.tail, r.tail_id) for r in first.relations] == [([0], [2], "MESH:D017093")]
    assert (second.id, second.text) == ("008", "A title alone.")


@pytest.mark.parametrize(
    ("data", "options"),
    [
        (PUBTATOR.replace("\n", "\r\n"), {}),
        (PUBTATOR.replace("\n\n", "\n"), {}),
        (f"\n \n{PUBTATOR}\n\n", {}),
        (PUBTATOR.encode("utf-8-sig"), {}),
        (PUBTATOR.encode("utf-16"), {}),
        (PUBTATOR.encode("cp1253"), {"encoding": "cp1253"}),
        (gzip.compress(PUBTATOR.encode()), {"name": "IN.PubTator.GZ"}),
    ],
)
def test_other_savings_read_the_same(data, options):
    assert read(data, **options) == read(PUBTATOR)


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ('{"text": "secret', "not a line of JSON"),
        ('["secret"]', "one JSON object a line"),
        ('{"words": "secret"}', "--text-column"),
        ('{"text": ["secret"]}', "valid string"),
        ('{"text": "secret \\ud800"}', "unicode"),
        ('{"text": "secret", "entities": [{"start": 0, "end": 9, "label": "A"}]}', "outside"),
        (
            '{"text": "secret", "entities": [{"start": 0, "end": 2, "label": "A", "text": "ec"}]}',
            "differs from the text",
        ),
    ],
)
def test_a_bad_line_is_named_without_its_text_and_the_rest_are_read(line, cause):
    before, bad, after = read(f'{{"text": "a"}}\n{line}\n{{"ID": 3, "Text": "b"}}', "in.jsonl")
    assert (before.id, after.id) == ("in:1", 3)
    assert bad.place == "in.jsonl, line 2" and cause in bad.cause and "secret" not in str(bad)


@pytest.mark.parametrize(
    ("data", "name", "cause"),
    [
        ("café au lait".encode("cp1252"), "in.txt", "--encoding"),
        ('[{"text": "a', "in.json", "malformed"),
        ("a,b", "in.docx", ".docx files can't be read"),
        (b"PK\x03\x04\x00\x00", "in.txt", "binary"),
        (gzip.compress(b"some text")[:-9], "in.txt.gz", "ended"),
        ("a" * (MAX_TEXT + 1), "in.txt", "at most 1,000,000"),
    ],
    ids=["encoding", "array", "format", "binary", "cut", "long"],
)
def test_a_bad_file_is_named(data, name, cause):
    (failure,) = read(data, name)
    assert failure.place == name and cause in failure.cause


@given(st.text("12|ta\t\n-C", max_size=60))
def test_pubtator_never_crashes(rest):
    items = read(f"1|t|Title\n{rest}")
    assert items and all(isinstance(item, Record | Failure) for item in items)


@st.composite
def records(draw):
    text = draw(st.text("ab1 .-(\n\r\u2028β😀", min_size=1, max_size=40))
    places = st.lists(st.integers(0, len(text)), min_size=2, max_size=2, unique=True).map(sorted)
    ids = st.lists(st.sampled_from(["X:1", "p|SUB|V"]), max_size=2, unique=True)
    entities = [
        Entity(start=a, end=b, label=draw(st.sampled_from("AB")), text=text[a:b], ids=draw(ids))
        for a, b in draw(st.lists(places, max_size=5))
        if text[a:b].strip()
    ]
    return Record(id="1", text=text, genre="literature", entities=entities)


@given(records())
def test_records_round_trip_through_jsonl(record):
    line = format_line(record)
    assert len(line.splitlines()) == 1 and read(line, "in.jsonl") == [record]


@given(records())
def test_kept_entities_come_back_unchanged(plain, record):
    assert to_record(plain(to_doc(plain, record, keep_entities=True)), "1") == record
