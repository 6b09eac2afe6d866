"""Each input format, on samples made from its specification."""

import csv
import io
import json
import sys

import openpyxl
import pyarrow.parquet
import pypdfium2
import pytest
from hypothesis import given
from hypothesis import strategies as st
from test_formats import read

from bioie_spacy import api
from bioie_spacy.formats.record import Failure, Record


def article(pmid, title="A title.", abstract=""):
    return f"""<PubmedArticle><MedlineCitation><PMID Version="1">{pmid}</PMID><Article>
<Journal><JournalIssue>
<PubDate><MedlineDate>2019 Dec-2020 Jan</MedlineDate></PubDate></JournalIssue></Journal>
<ArticleTitle>{title}</ArticleTitle><Abstract>{abstract}</Abstract>
<PublicationTypeList><PublicationType>Review</PublicationType></PublicationTypeList></Article>
<MeshHeadingList><MeshHeading><DescriptorName>Humans</DescriptorName></MeshHeading></MeshHeadingList>
</MedlineCitation></PubmedArticle>\n"""


def pubmed(*articles, doctype=""):
    body = "".join(articles)
    return f'<?xml version="1.0"?>\n{doctype}<PubmedArticleSet>\n{body}</PubmedArticleSet>'


def test_pubmed():
    parts = (
        '<AbstractText Label="AIM">Ca<sup>2+</sup> &amp; '
        "&beta;.</AbstractText><AbstractText>So.</AbstractText>"
    )
    deletion = "<DeleteCitation><PMID>3</PMID><PMID>4</PMID></DeleteCitation>"
    first, bare, *gone = read(
        pubmed(article(1, "On <i>E. coli</i>.", parts), article(2), deletion), "in.xml"
    )
    assert first.text == "On E. coli. AIM: Ca2+ & β. So."
    assert [(s.name, first.text[s.start : s.end]) for s in first.sections][1] == (
        "AIM",
        "AIM: Ca2+ & β.",
    )
    assert first.meta == {"year": 2019, "publication_types": ["Review"], "species": ["Humans"]}
    assert bare.text == "A title." and [(r.id, r.deleted) for r in gone] == [
        ("3", True),
        ("4", True),
    ]


@pytest.mark.parametrize(
    "bad", [article(2, "secret <i>a"), article(2, "secret")[:-30], article("", "secret")]
)
def test_a_malformed_xml_record_fails_alone(bad):
    first, failure, last = read(pubmed(article(1), bad, article(3, "A &lt; B.")), "in.xml")
    assert (first.id, last.text) == ("1", "A < B.")
    assert failure.place == "in.xml, line 10" and "secret" not in str(failure)


def test_a_cut_xml_file_is_named():
    record, failure = read(pubmed(article(1))[:-10], "in.xml")
    assert record.id == "1" and "ends early" in failure.cause


def test_no_entity_is_expanded(tmp_path):
    (tmp_path / "other.txt").write_text("other file")
    doctype = (
        f'<!DOCTYPE PubmedArticleSet [<!ENTITY far SYSTEM "{(tmp_path / "other.txt").as_uri()}">]>'
    )
    failure, record = read(pubmed(article(1, "&far;"), article(2), doctype=doctype), "in.xml")
    assert "entity is not expanded" in failure.cause and record.id == "2"


def test_jats():
    (record,) = read(
        """<article article-type="case-report"><front><article-meta>
<article-id pub-id-type="pmc">55</article-id>
<title-group><article-title>Title</article-title></title-group>
<pub-date><year>2021</year></pub-date><abstract><p>Short.</p></abstract></article-meta></front>
<body><sec><title>Results</title>
<p>It <italic>works</italic><fig><caption><p>A plot.</p></caption></fig>well.</p></sec></body>
<back><ref-list><ref><mixed-citation>Cited.</mixed-citation></ref></ref-list></back></article>""",
        "in.nxml",
    )
    assert record.text.split("\n\n") == ["Title", "Short.", "Results", "It works well.", "A plot."]
    assert (record.id, record.meta["year"], record.sections[-1].name) == ("PMC55", 2021, "Results")


@pytest.mark.parametrize("offset", [9, 10], ids=["characters", "bytes"])
def test_pubtator3_json_and_either_kind_of_offset(offset):
    note = {
        "infons": {"type": "Gene", "identifier": "7124"},
        "text": "TNF",
        "locations": [{"offset": offset, "length": 3}],
    }
    passage = {
        "offset": 0,
        "text": "β-AR and TNF",
        "infons": {"type": "title"},
        "annotations": [note],
    }
    (record,) = read(
        json.dumps({"PubTator3": [{"id": "1", "passages": [passage]}]}, indent=2), "in.json"
    )
    assert [(e.start, e.label, e.ids) for e in record.entities] == [(9, "GENE", ["NCBIGene:7124"])]


def test_brat(tmp_path):
    (tmp_path / "a.txt").write_bytes("µ-Opioids:\r\nrenal and hepatic failure".encode())
    (tmp_path / "a.ann").write_text(
        "T1\tChemical 0 9\tµ-Opioids\nT2\tHarm 12 17;30 37\trenal failure\n"
        "R1\tCAUSES Arg1:T1 Arg2:T2\nN1\tReference T1 MESH:D000701\topioids\n",
        "utf-8",
    )
    (record,) = api.read(tmp_path)
    assert [(e.label, e.ids, e.parts) for e in record.entities] == [
        ("CHEMICAL", ["MESH:D000701"], []),
        ("Harm", None, [(12, 17), (30, 37)]),
    ]
    assert [(r.label, r.head, r.tail) for r in record.relations] == [("CAUSES", [0], [1])]
    assert list(api.read(tmp_path / "a.ann")) == [record]


def test_chemprot(tmp_path):
    (tmp_path / "x_abstracts.tsv").write_text('5\t"NA" binds.\tTo α2.\n', "utf-8")
    (tmp_path / "x_entities.tsv").write_text(
        "5\tT1\tCHEMICAL\t1\t3\tNA\n5\tT2\tGENE-Y\t15\t17\tα2\n", "utf-8"
    )
    (tmp_path / "x_relations.tsv").write_text("5\tAGONIST\tArg1:T1\tArg2:T2\n")
    (record,) = api.read(tmp_path)
    assert [e.label for e in record.entities] == ["CHEMICAL", "GENE"] and record.relations[
        0
    ].tail == [1]


ROWS = [
    ["Accession No.", "Report Text", "score"],
    ["007", 'Line one,\n"two"; µm', "5"],
    ["8", "", "x"],
]
EXPECTED = [("007", ROWS[1][1], {"score": "5"}), ("8", "", {"score": "x"})]


def summary(records):
    return [(record.id, record.text, record.meta) for record in records]


def as_csv(rows, **dialect):
    stream = io.StringIO()
    csv.writer(stream, **dialect).writerows(rows)
    return stream.getvalue()


@pytest.mark.parametrize("delimiter", ",;\t|")
@pytest.mark.parametrize("above", [[], [["Report"], [], ["Exported today", ""]]])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_csv_as_people_save_it(delimiter, above, encoding):
    data = as_csv([*above, *ROWS, ["", "", ""]], delimiter=delimiter).encode(encoding)
    assert summary(read(data, "IN.CSV")) == EXPECTED


def test_a_tabbed_text_export_is_a_table():
    assert summary(read(as_csv(ROWS, delimiter="\t"), "in.txt")) == EXPECTED


@pytest.mark.parametrize(
    ("header", "options", "text"),
    [
        ("pmid,title,abstract", {}, "a b"),
        (
            "key,gross,micro",
            {"text_columns": ("Gross", "micro"), "id_column": "key"},
            "gross:\na\n\nmicro:\nb",
        ),
    ],
)
def test_columns_are_joined(header, options, text):
    assert summary(read(f"{header}\n1,a,b", "in.csv", **options)) == [("1", text, {})]


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        ("a,b\n1,2", "--text-column"),
        ("note,body\n1,2", "could each be"),
        ("id,text\n1,a,b", "3 cells"),
        ("id,text\nTotal", "1 cells"),
        ('id,text\n1,"a\n2,b', "quotes"),
    ],
)
def test_an_unclear_table_is_refused_with_the_cause(data, cause):
    (failure,) = read(data, "in.csv")
    assert cause in failure.cause


@given(st.text('ab,;"\n\t', max_size=40))
def test_csv_never_crashes(rest):
    assert all(isinstance(item, Record | Failure) for item in read(f"id,text\n{rest}", "in.csv"))


def test_excel_keeps_the_zeros_that_a_sheet_shows(tmp_path):
    book = openpyxl.Workbook()
    book.active.append(["Cover sheet"])
    sheet = book.create_sheet()
    for row in [["Reports of May"], ROWS[0], [7, ROWS[1][1], 5], ROWS[2]]:
        sheet.append(row)
    sheet["A3"].number_format = "000"
    book.save(tmp_path / "in.xlsx")
    assert summary(api.read(tmp_path / "in.xlsx")) == EXPECTED


def test_parquet(tmp_path):
    table = pyarrow.table({name: cells for name, *cells in zip(*ROWS, strict=True)})
    pyarrow.parquet.write_table(table, tmp_path / "in.parquet")
    assert summary(api.read(tmp_path / "in.parquet")) == EXPECTED


def test_a_missing_extra_is_named(monkeypatch):
    monkeypatch.setitem(sys.modules, "openpyxl", None)
    assert "pip install 'en_bioie[excel]'" in read(b"PK", "in.xlsx")[0].cause


PDF = b"""%PDF-1.4
1 0 obj<</Type/Catalog/Pages 2 0 R>>endobj
2 0 obj<</Type/Pages/Kids[3 0 R]/Count 1>>endobj
3 0 obj<</Type/Page/Parent 2 0 R/MediaBox[0 0 300 200]/Contents 4 0 R
/Resources<</Font<</F<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>>>>>>>endobj
4 0 obj<</Length 67>>stream
BT /F 12 Tf 20 150 Td (Left kidney:) Tj 0 -20 Td (carcinoma.) Tj ET
endstream endobj
trailer<</Root 1 0 R>>"""


def test_pdf_and_a_scanned_page():
    assert read(PDF, "r1.pdf") == [Record(id="r1", text="Left kidney:\ncarcinoma.")]
    pdf, stream = pypdfium2.PdfDocument(PDF), io.BytesIO()
    page, picture = pdf.new_page(300, 200), pypdfium2.PdfImage.new(pdf)
    picture.set_bitmap(pdf[0].render())
    picture.set_matrix(pypdfium2.PdfMatrix().scale(300, 200))
    page.insert_obj(picture)
    page.gen_content()
    pdf.save(stream)
    assert str(read(stream.getvalue(), "r2.pdf")[0]).startswith("r2.pdf: page 2 is a scan")


HL7 = r"""MSH|^~\&|LAB||||202401021200||ORU^R01|M1|P|2.5.1
PID|1||0042^^^^MR
OBR|1||S24-1||||20240101
OBX|1|TX|22636-5^Clinical history^LN||Mass \T\ pain in C:\scans||||||F
OBX|2|FT|22637-3^Final diagnosis^LN||Colon:\.br\carcinoma~grade 2||||||F
OBX|3|TX|22637-3^Final diagnosis^LN||Wrong patient||||||W
OBR|2||S24-2
OBX|1|NM|^Size||3.5|cm
"""


@pytest.mark.parametrize("ending", ["\r", "\r\n", "<CR>\n"])
def test_hl7(ending):
    first, second = read(HL7.replace("\n", ending))
    assert (
        first.text == "Clinical history:\nMass & pain in C:\\scans\n\nFinal "
        "diagnosis:\nColon:\ncarcinoma\ngrade 2"
    )
    assert (first.id, first.meta) == (
        "S24-1",
        {"patient": "0042", "date": "2024-01-01", "message": "M1"},
    )
    assert (second.id, second.text) == ("S24-2", "Size:\n3.5 cm")


def test_other_keys_are_carried_and_a_repeated_id_is_warned_of(tmp_path, caplog):
    (tmp_path / "in.json").write_text(
        json.dumps([{"id": 1, "text": "a", "model": "rat", "n": [2]}] * 2)
    )
    assert [record.meta for record in api.read(tmp_path)] == [{"model": "rat", "n": [2]}] * 2
    assert "id 1 is repeated" in caplog.text


def test_prodigy():
    spans = [{"start": 0, "end": 1, "label": "Chemical"}, {"start": 8, "end": 9, "label": "GENE"}]
    relation = {
        "label": "BINDS",
        "head": 0,
        "child": 2,
        "head_span": spans[0],
        "child_span": spans[1],
    }
    task = {
        "text": "A binds B",
        "spans": spans,
        "relations": [relation],
        "tokens": [],
        "_input_hash": 1,
    }
    lines = (json.dumps(task | {"answer": answer}) for answer in ("accept", "reject"))
    accepted, rejected = read("\n".join(lines), "in.jsonl")
    assert [e.label for e in accepted.entities] == ["CHEMICAL", "GENE"] and accepted.meta == {}
    assert [(r.label, r.head, r.tail) for r in accepted.relations] == [("BINDS", [0], [1])]
    assert (rejected.entities, rejected.relations) == (None, [])
