import pytest
from conftest import blank
from markup import record

from bioie_spacy.annotations.mentions import get_ids
from bioie_spacy.formats.docs import to_doc
from bioie_spacy.linking.vocabulary import Concept, write_vocabulary

CONCEPTS = [
    Concept(id="kidney", label="DISEASE", names=["Kidney Diseases"]),
    Concept(id="rf", label="DISEASE", names=["Renal Insufficiency", "Failure, Renal"]),
    Concept(id="lf", label="DISEASE", names=["Liver Failure", "Hepatic Failure"]),
    Concept(id="hepb", label="DISEASE", names=["Hepatitis B"]),
    Concept(id="lymphoma", label="DISEASE", names=["Lymphoma"]),
    Concept(id="hodgkin", label="DISEASE", names=["Hodgkin Lymphoma"]),
    Concept(id="thrombo", label="DISEASE", names=["Thrombocytopenia"]),
    Concept(id="any", label="DISEASE", names=["Disease"]),
    Concept(id="warfarin", label="CHEMICAL", names=["Warfarin"]),
    Concept(id="dopamine", label="CHEMICAL", names=["Dopamine"], usage={"DA": 3}),
    Concept(id="g1", label="GENE", names=["TNF", "TNF-alpha", "shared"]),
    Concept(id="g2", label="GENE", names=["IL6", "shared"]),
]


@pytest.fixture
def linker(tmp_path):
    write_vocabulary(CONCEPTS, tmp_path / "vocabulary.jsonl")
    nlp = blank()
    nlp.add_pipe("bioie_linker").initialize(vocabularies=[tmp_path / "vocabulary.jsonl"])
    return nlp


def last_ids(nlp, markup):
    doc = nlp(to_doc(nlp, record(markup), keep_entities=True))
    return get_ids(doc.spans["entities"][-1])


@pytest.mark.parametrize(
    ("markup", "ids"),
    [
        ("[renal failure|DISEASE]", ["rf"]),
        ("[renal toxicity|DISEASE]", ["kidney"]),
        ("[renal and hepatic failure|DISEASE]", ["rf", "lf"]),
        ("[gastric lymphoma|DISEASE]", ["lymphoma"]),
        ("[thrombocytopenias|DISEASE]", ["thrombo"]),
        ("[thrombocytopenic|DISEASE]", ["thrombo"]),
        ("[hepatitis C|DISEASE]", []),
        ("[Fabry disease|DISEASE]", []),
        ("[Hepatic failure|DISEASE] (HF) led to [HF|DISEASE]", ["lf"]),
        ("[warfarin sodium|CHEMICAL]", ["warfarin"]),
        ("[hydroxywarfarin|CHEMICAL]", []),
        ("[warfarin|DISEASE]", []),
        ("[DA|CHEMICAL]", ["dopamine"]),
        ("Rats got domoic acid (DA). [DA|CHEMICAL]", []),
        ("[TNF-α|GENE]", ["g1"]),
        ("[IL-6|GENE]", ["g2"]),
        ("[shared|GENE]", []),
        ("[warfarin|CHEMICAL|mine]", ["mine"]),
    ],
)
def test_links(linker, markup, ids):
    assert last_ids(linker, markup) == ids


def test_a_users_vocabulary_wins_and_is_saved(linker, tmp_path):
    own = [Concept(id="X:1", label="CHEMICAL", names=["warfarin", "newdrug"])]
    write_vocabulary(own, tmp_path / "own.jsonl")
    linker.get_pipe("bioie_linker").add_vocabulary(tmp_path / "own.jsonl")
    copy = blank()
    copy.add_pipe("bioie_linker")
    copy.from_bytes(linker.to_bytes())
    found = [last_ids(copy, f"[{name}|CHEMICAL]") for name in ("Warfarin", "newdrug", "dopamine")]
    assert found == [["X:1"], ["X:1"], ["dopamine"]]
