"""The shipped pipeline."""

import copy
import subprocess
import sys
import threading
from pathlib import Path

import pytest
import spacy
import torch
from hypothesis import given
from spacy.tokens import DocBin
from test_formats import records

import en_bioie
from bioie_spacy.formats.docs import to_doc, to_record
from bioie_spacy.models.threads import torch_threads


def triples(doc):
    return {(r.head.text.lower(), r.label, r.tail.text.lower()) for r in doc._.relations}


def results(docs):
    return [to_record(doc, 0) for doc in docs]


@pytest.fixture(scope="module")
def texts(examples):
    return [
        *examples.values(),
        "",
        " \n ",
        "Nothing to see.",
        "Only aspirin.",
        " ".join(examples.values()),
    ]


@pytest.fixture(scope="module")
def alone(nlp, texts):
    return results(map(nlp, texts))


def test_a_relation_has_spans_ids_a_score_and_evidence(nlp):
    doc = nlp("Cisplatin-induced acute kidney injury was seen in 11 patients.")
    (relation,) = doc._.relations
    assert (relation.head.text, relation.tail.text) == ("Cisplatin", "acute kidney injury")
    assert (relation.head_id, relation.tail_id) == ("MESH:D002945", "MESH:D058186")
    assert relation.label == "INDUCES" and 0.5 < relation.score <= 1
    assert [span.text for span in relation.evidence] == [doc.text]
    assert [span.label_ for span in doc.ents] == ["CHEMICAL", "DISEASE"]
    assert doc._.genre == "literature" and doc._.trf_data is None


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Imatinib inhibits ABL1.", {("imatinib", "INHIBITOR", "abl1")}),
        ("Imatinib did not inhibit EGFR.", set()),
        ("Isoniazid caused hepatitis in four patients.", {("isoniazid", "INDUCES", "hepatitis")}),
        ("Isoniazid caused no hepatotoxicity.", set()),
        ("Lisinopril is an effective treatment for hypertension.", set()),
        ("Opioids caused constipation in most patients.", {("opioids", "INDUCES", "constipation")}),
        ("Pembrolizumab induced colitis in two men.", {("pembrolizumab", "INDUCES", "colitis")}),
        ("Insulin caused hypoglycaemia at night.", {("insulin", "INDUCES", "hypoglycaemia")}),
    ],
)
def test_statements(nlp, text, expected):
    assert triples(nlp(text)) == expected


@pytest.mark.parametrize("text", ["It has an analgesic effect.", "Insulin resistance was common."])
def test_a_drug_term_that_modifies_a_word_is_no_chemical(nlp, text):
    doc = nlp(text)
    assert "CHEMICAL" not in {span.label_ for span in doc.spans["entities"]}


def test_an_unlinked_mention_keeps_its_relation(nlp):
    (relation,) = nlp("Zorbaxetine caused severe hypotension in three patients.")._.relations
    assert (relation.head_id, relation.tail_id) == (None, "MESH:D007022")


def test_same_in_a_batch(nlp, texts, alone):
    assert results(nlp.pipe(texts)) == alone
    assert results(nlp.pipe(texts[::-1], batch_size=3)) == alone[::-1]


@pytest.mark.parametrize("threads", [1, 2, 4])
def test_same_on_any_number_of_threads(nlp, texts, alone, threads):
    with torch_threads(threads):
        assert results(nlp.pipe(texts * 2, batch_size=8)) == alone * 2
        assert torch.get_num_threads() == threads


def test_a_pipe_that_is_left_early_leaves_no_thread(nlp, texts):
    before = set(threading.enumerate())
    with torch_threads(2):
        docs = nlp.get_pipe("transformer").pipe(map(nlp.make_doc, texts * 9), batch_size=8)
        assert next(docs)._.trf_data.tensors and set(threading.enumerate()) - before
        docs.close()
    assert set(threading.enumerate()) <= before


def test_a_large_batch_is_parsed_like_one_doc(nlp, examples):
    def arcs(doc):
        return [(token.head.i, token.dep_) for token in doc]

    words = " ".join(examples.values()).split()
    texts = [" ".join(words[start : start + 30]) for start in range(0, 100, 5)]
    with nlp.select_pipes(enable=["bioie_sentences", "parser"]):
        assert [*map(arcs, nlp.pipe(texts))] == [arcs(nlp(text)) for text in texts]


def test_a_long_text_is_parsed_in_parts_that_keep_its_sentences(nlp):
    sentence = "Cisplatin caused acute\nkidney injury in rats. "
    with nlp.select_pipes(enable=["bioie_sentences", "parser"]):
        doc = nlp(sentence * 700)
    assert [span.text for span in doc.sents] == [sentence.strip()] * 700
    assert {(span.root.text, span[0].dep_, span[3].head.text) for span in doc.sents} == {
        ("caused", "nsubj", "acute")
    }


def test_a_higher_threshold_only_filters(nlp, texts, alone, monkeypatch):
    monkeypatch.setattr(nlp.get_pipe("bioie_relation"), "threshold", 0.7)
    sure = [[r for r in record.relations or [] if r.score >= 0.7] for record in alone]
    assert any(sure) and [record.relations or [] for record in results(nlp.pipe(texts))] == sure


def test_loading_needs_no_scikit_learn_and_leaves_the_collector_on():
    code = "import gc, spacy, sys; spacy.load('en_bioie')('Text.'); "
    code += "print(gc.isenabled(), gc.get_freeze_count(), 'sklearn' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", code]).split() == [
        b"True",
        b"0",
        b"False",
    ]


@pytest.mark.parametrize("space", ["\n", "\r\n", "  ", "\xa0", "\t"])
def test_same_whatever_the_white_space(nlp, examples, space):
    def summary(text):
        return [(r.label, r.head_id, r.tail_id, r.score) for r in nlp(text)._.relations]

    for text in examples.values():
        assert summary(f" {text.replace(' ', space)}\n") == summary(text)


def test_same_in_two_processes(nlp, texts, alone):
    assert results(nlp.pipe(texts, n_process=2, batch_size=2)) == alone


def test_same_after_docbin(nlp, texts, alone):
    data = DocBin(store_user_data=True, docs=nlp.pipe(texts)).to_bytes()
    assert results(DocBin().from_bytes(data).get_docs(spacy.blank("en").vocab)) == alone


def test_same_after_to_disk(nlp, texts, alone, tmp_path):
    nlp.to_disk(tmp_path)
    assert results(spacy.load(tmp_path).pipe(texts)) == alone


@pytest.mark.parametrize(
    "filler",
    [
        "The samples were stored in the dark for two days. " * 500,
        "word " * 5000 + ". ",
        "é.," * 3000 + ". ",
    ],
    ids=["sentences", "no-stops", "one-word"],
)
def test_the_end_of_a_long_text_is_read(nlp, filler):
    doc = nlp(f"{filler}Ketoconazole inhibited CYP3A4. Doxorubicin caused cardiomyopathy.")
    assert triples(doc) == {
        ("ketoconazole", "INHIBITOR", "cyp3a4"),
        ("doxorubicin", "INDUCES", "cardiomyopathy"),
    }


@given(records())
def test_any_given_mentions_pass_through(nlp, record):
    for entity in record.entities:
        entity.label = {"A": "CHEMICAL", "B": "DISEASE" if entity.ids else "GENE"}[entity.label]
    assert to_record(nlp(to_doc(nlp, record, keep_entities=True)), 1).entities == record.entities


def test_the_weights_are_small_and_hold_no_pickle():
    files = [path for path in Path(en_bioie.__file__).parent.rglob("*") if path.is_file()]
    sizes = [path.stat().st_size for path in files]
    assert sum(sizes) < 80e6 and max(sizes) < 50e6
    assert not any(b"/data.pkl" in path.read_bytes() for path in files)


def test_other_pipelines_import_none_of_the_components():
    code = "import spacy, sys; spacy.blank('en'); print(*sys.modules)"
    modules = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert "bioie_spacy.factories" in modules
    assert not {"bioie_spacy.components", "bioie_spacy.annotations"} & set(modules)


def test_a_relation_component_of_0_1_loads(nlp):
    """It was saved with no regression."""
    relation = copy.copy(nlp.get_pipe("bioie_relation"))
    tables = relation.get_tables()
    del tables["cues"]
    relation.set_tables(tables)
    with nlp.select_pipes(disable=["bioie_relation", "doc_cleaner"]):
        assert triples(relation(nlp("Imatinib inhibits ABL1."))) == {
            ("imatinib", "INHIBITOR", "abl1")
        }
