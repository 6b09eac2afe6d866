"""The shipped pipeline on pathology reports. The cases are invented and model-labelled."""

import pytest
import spacy
from hypothesis import given
from hypothesis import strategies as st
from spacy.tokens import DocBin

from bioie_spacy.formats.docs import to_record

KIDNEY = (
    "Kidney, right, radical nephrectomy: clear cell renal cell carcinoma, Fuhrman grade 2.\n"
    "Tumour size: 6.2 x 4.0 cm. The renal vein is free of tumour. Hilar lymph nodes: 0/3."
)
CASES = [
    (
        "Caecum, resection: adenocarcinoma. pT4aN2bM1.",
        {"t": "T4a", "n": "N2b", "m": "M1", "organ": "C18"},
    ),
    ("Right lung, lobectomy: adenocarcinoma. Stage pTlb pNO.", {"t": "T1b", "n": "N0", "m": None}),
    (
        "Left breast, excision: invasive ductal carcinoma. ypT2(m) ypN1mi(sn)",
        {"t": "T2", "n": "N1mi"},
    ),
    ("Stomach, gastrectomy: adenocarcinoma, pT3 no vascular invasion.", {"t": "T3", "n": None}),
    ("T2 vertebra, biopsy: chordoma.", {"t": None, "organ": "C41", "cancer_type": None}),
    ("Colon, biopsy: adenocarcinoma. Blocks: T1 lesion, M1 mucosa.", {"t": None, "m": None}),
    (
        "Thyroid, lobectomy: papillary carcinoma. The lobe measures 5.0 x 3.0 x 2.0 cm and "
        "contains "
        "a 1.4 x 1.9 cm tumour, 0.2 cm from the margin.",
        {"size_mm": 19, "histology": "8260/3", "cancer_type": "THCA"},
    ),
    ("Pancreas, Whipple: ductal adenocarcinoma. Tumor size: 2,8 em.", {"size_mm": 28}),
    ("Rectum, excision: adenocarcinoma, invasive to a depth of 3 mm.", {"size_mm": None}),
    ("Left lung, lobectomy: adenocarcinoma. Tumour size (cm): 4.300000001", {"size_mm": 43}),
    ("Liver, resection: hepatocellular carcinoma, 14 mm, 41 mm and 9 mm.", {"size_mm": 41}),
    (
        "Thyroid, thyroidectomy: papillary carcinoma, tall cell variant (5.1 cm). Separate "
        "hyperplastic nodule (1.6 cm). Gross: the right lobe is 7.0 x 3.0 x 2.0 cm.",
        {"size_mm": 51},
    ),
    ("Site: caecumHistologic type: AdenocarcinomaHistologic grade: 2", {"histology": "8140/3"}),
    (
        "Left neck, dissection: squamous cell carcinoma of the tonsil. Posterior cervical: 0/4.",
        {"organ": "C09"},
    ),
    (
        "Stomach, biopsy: adenocarcinoma. Four pieces of tissue, up to 4 mm.",
        {"size_mm": None, "t": None},
    ),
    (
        "Rectum, resection: adenocarcinoma. Five of twenty-two lymph nodes contain metastatic "
        "carcinoma.",
        {"nodes_positive": 5, "nodes_examined": 22, "n": "N2a", "cancer_type": "READ"},
    ),
    (
        "1. Tongue, glossectomy: squamous cell carcinoma.\n2. Level II lymph nodes: 1/9.\n"
        "3. Level III lymph nodes: 2/6.",
        {"nodes_positive": 3, "nodes_examined": 15},
    ),
    ("Received 4/11. Skin, back, biopsy: melanoma. Mitoses 2/10 HPF.", {"nodes_positive": None}),
    (
        "Clinical history: Gleason 3+4 in 2019.\nDiagnosis: Prostate, prostatectomy: "
        "adenocarcinoma, "
        "Gleason score 9 (5+4).",
        {"gleason": "5+4", "grade": None, "cancer_type": "PRAD"},
    ),
    ("Right kidney, nephrectomy: renal cell carcinoma, Fuhrman grade II-III.", {"grade": "G3"}),
    (
        "Right breast, mastectomy: invasive ductal carcinoma, grade 2. DCIS, high nuclear grade.",
        {"grade": "G2", "malignancy": "malignant"},
    ),
    (
        "A. Right ovary, oophorectomy: simple cyst.\nB. Left ovary, oophorectomy: serous "
        "carcinoma.",
        {"laterality": "left", "cancer_type": "OV"},
    ),
    ("Lung, RML, wedge: squamous cell carcinoma.", {"laterality": "right", "cancer_type": "LUSC"}),
    ("Colon, right hemicolectomy: adenocarcinoma.", {"laterality": None}),
    (
        "Colon, resection: adenocarcinoma, pT2 pN0.\nAddendum: the stage is revised to pT3 pN0.",
        {"t": "T3"},
    ),
    (
        "Appendix, appendectomy: acute appendicitis, 7.5 cm. No evidence of\nmalignancy.",
        {"malignancy": "none", "size_mm": None, "histology": None, "cancer_type": None},
    ),
    (
        "History of melanoma. Colon, biopsy: tubular adenoma.",
        {"malignancy": "none", "cancer_type": None},
    ),
    (
        "Cervix, cone excision: squamous cell carcinoma in situ.",
        {"malignancy": "in_situ", "cancer_type": None},
    ),
    (
        "Bladder, cystectomy: no residual urothelial carcinoma. ypT0.",
        {"malignancy": "no_residual", "t": "T0"},
    ),
    (
        "Thyroid, biopsy: papillary carcinoma cannot be excluded.",
        {"malignancy": "uncertain", "cancer_type": None},
    ),
    ("Gallbladder, cholecystectomy: adenocarcinoma.", {"organ": "C23", "cancer_type": None}),
    ("Skin, nose, excision: basal cell carcinoma.", {"histology": "8090/3", "cancer_type": None}),
    ("Thyroid, thyroidectomy: medullary carcinoma.", {"histology": "8345/3", "cancer_type": None}),
    (
        "Skin, excision: porocarcinoma.",
        {"malignancy": "malignant", "histology": None, "cancer_type": None},
    ),
    ("Nose, biopsy: esthesioneuroma. Margins negative for carcinoma.", {"malignancy": None}),
    (
        "Liver, biopsy: metastatic adenocarcinoma, consistent with a colonic primary.",
        {"organ": "C18", "t": None},
    ),
]


def values(doc):
    found = {name: finding.value for name, finding in doc._.findings.items()}
    return found | ({"cancer_type": max(doc.cats, key=doc.cats.get)} if doc.cats else {})


@pytest.mark.parametrize(("text", "expected"), CASES)
def test_cases(nlp, text, expected):
    doc = nlp(text)
    assert doc._.genre == "pathology"
    assert {name: values(doc).get(name) for name in expected} == expected


def test_a_finding_has_its_basis_score_and_evidence(nlp):
    doc = nlp(KIDNEY)
    size, t, n = (doc._.findings[name] for name in ("size_mm", "t", "n"))
    assert (size.value, size.basis) == (62, "stated") and "6.2 x 4.0 cm" in size.evidence[0].text
    assert (t.value, t.basis, t.rule) == ("T1b", "inferred", "AJCC 7: from the tumour's size")
    assert (n.value, n.basis) == ("N0", "inferred") and "0/3" in n.evidence[0].text
    assert all(0 < f.score <= 1 and f.evidence for f in doc._.findings.values())
    assert doc._.findings["organ"].name == "Kidney" and doc._.flags == []


@pytest.mark.parametrize(("date", "t"), [("", "T2b"), ("Reported 03/04/2024.", "T3")])
def test_the_edition_follows_the_date(nlp, date, t):
    assert (
        values(nlp(f"Left lung, lobectomy: adenocarcinoma. Tumour size: 6.0 cm. {date}"))["t"] == t
    )


def test_two_tumours_are_flagged_and_the_larger_described(nlp):
    doc = nlp(
        "1. Left kidney, partial nephrectomy: papillary renal cell carcinoma, 2.1 cm.\n"
        "2. Right kidney, nephrectomy: clear cell renal cell carcinoma, 8.0 cm."
    )
    assert doc._.flags == ["multiple_tumours"]
    assert [values(doc)[name] for name in ("laterality", "histology", "size_mm")] == [
        "right",
        "8310/3",
        80,
    ]
    assert [other.value for other in doc._.findings["size_mm"].alternatives] == [21]


def test_a_contradiction_is_flagged_with_both_values(nlp):
    doc = nlp("Stomach, gastrectomy: adenocarcinoma, pT3 pN0. Lymph nodes: 4/17 positive.")
    n = doc._.findings["n"]
    assert doc._.flags == ["conflict"] and (n.value, n.alternatives[0].value) == ("N0", "N2")


def test_each_genre_gets_only_its_own_work(nlp, examples):
    report = nlp(f"{KIDNEY} Sunitinib caused hypertension.")
    assert report._.relations == list(report.spans["entities"]) == []
    assert not report.has_annotation("DEP")
    abstract = nlp(
        "We studied whether sunitinib prolongs survival in 375 patients with renal cell carcinoma."
    )
    assert (abstract._.genre, abstract.cats, abstract._.findings) == ("literature", {}, {})


def test_a_genre_that_is_set_is_kept(nlp):
    doc = nlp.make_doc(KIDNEY)
    doc._.genre = "literature"
    assert nlp(doc)._.genre == "literature" and not doc._.findings


@pytest.mark.parametrize(
    "change",
    [
        str.upper,
        str.lower,
        lambda t: " ".join(t.split()),
        lambda t: f"TCGA-AB-1234 8310/3 C50.9\n{t}",
    ],
)
def test_case_line_breaks_and_codes_change_nothing(nlp, change):
    assert values(nlp(change(KIDNEY))) == values(nlp(KIDNEY))


def test_the_diagnosis_is_found_at_the_end_of_a_long_report(nlp):
    gross = "Gross description: the specimen is received in formalin and is serially sectioned. "
    assert values(nlp(f"{gross * 300}\nFinal diagnosis: {KIDNEY}"))["cancer_type"] == "KIRC"


def test_same_in_a_mixed_batch_and_after_docbin(nlp, examples):
    texts = [KIDNEY, *examples.values(), "", CASES[0][0]]
    data = DocBin(store_user_data=True, docs=nlp.pipe(texts)).to_bytes()
    stored = DocBin().from_bytes(data).get_docs(spacy.blank("en").vocab)
    assert [to_record(doc, 0) for doc in stored] == [to_record(nlp(text), 0) for text in texts]


PIECES = [
    "pT1",
    "NO",
    "carcinoma",
    "left",
    "breast",
    "biopsy:",
    "3. 5 cm",
    "0/2",
    "nodes",
    "grade",
    "II",
]
PIECES += [
    "no",
    "İ",
    "😀",
    "history:",
    "(",
    ".",
    "\n",
    " ",
    " ",
    " ",
    "TCGA-AB-1234",
    "of",
    "one",
    "x",
]


@given(st.lists(st.sampled_from(PIECES), max_size=30).map("".join))
def test_evidence_lies_in_the_text_whatever_it_is(nlp, text):
    doc = nlp.make_doc(text)
    doc._.genre = "pathology"
    for finding in to_record(nlp(doc), 0).findings.values():
        assert finding.evidence and all(text[start:end].strip() for start, end in finding.evidence)
