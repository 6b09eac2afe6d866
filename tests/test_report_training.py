import csv

import pytest
import spacy
from conftest import ASSETS, ROOT
from spacy.cli.train import train
from test_reports import KIDNEY

from bioie_spacy import api
from bioie_spacy.corpora.invented_reports import Inventor
from bioie_spacy.corpora.reports import read_labelled, read_labels, write_reports
from bioie_spacy.formats.record import InputError

TYPES = {
    "LUNG": "Lung, lobectomy: alveoli and bronchus.",
    "SKIN": "Skin, excision: dermis and epidermis.",
}


@pytest.fixture(scope="module")
def corpus(tmp_path_factory):
    inventor = Inventor(ASSETS / "report_sites.tsv", ASSETS / "report_phrases.tsv")
    reports = [(str(i), *inventor.invent()) for i in range(24)]
    reports = [(i, text, labels | {"cancer_type": None}) for i, text, labels in reports]
    reports += [(name, text, {"cancer_type": name}) for name, text in TYPES.items()] * 5
    path = tmp_path_factory.mktemp("reports") / "train.spacy"
    write_reports([*reports, ("empty", "", {})], path)
    return path


def spacy_train(config, corpus, output, steps, **more):
    overrides = {"paths.train": str(corpus), "paths.dev": str(corpus), "training.max_steps": steps}
    overrides |= {"training.eval_frequency": steps, "training.optimizer.learn_rate.warmup_steps": 3}
    train(ROOT / f"configs/{config}.cfg", output, overrides=overrides | more)
    return spacy.load(output / "model-last")


def test_findings_are_learned_from_labels_of_documents(corpus, tmp_path):
    assert spacy_train("findings", corpus, tmp_path, 60).meta["performance"]["findings_f"] > 0.9


@pytest.mark.parametrize(
    "branches",
    [{}, {"components.textcat.model.max_terms": 0}, {"components.textcat.model.tok2vec": None}],
)
def test_the_classifier_trains_under_spacys_textcat(corpus, tmp_path, branches):
    nlp = spacy_train("cancer_type_paper", corpus, tmp_path, 40, **branches)
    assert type(nlp.get_pipe("textcat")) is spacy.pipeline.TextCategorizer
    assert all(nlp(text).cats[name] > 0.6 for name, text in TYPES.items())
    assert sum(nlp("12 %").cats.values()) == pytest.approx(1)


@pytest.mark.parametrize("config", ["findings", "cancer_type"])
def test_fine_tuning_starts_from_the_shipped_weights(config, tmp_path):
    reports = [
        ("1", KIDNEY, {"cancer_type": "KIRC", "size_mm": 62}),
        ("2", "Skin: naevus.", {"cancer_type": "NEW"}),
    ]
    write_reports(reports * 5, tmp_path / "two.spacy")
    doc = spacy_train(
        config, tmp_path / "two.spacy", tmp_path / "out", 1, **{"paths.start": "en_bioie"}
    )(KIDNEY)
    if config == "findings":
        assert doc._.findings["size_mm"].value == 62
    else:
        assert set(doc.cats) == {"KIRC", "NEW"} and doc.cats["KIRC"] > 0.9


def test_a_corrected_table_is_training_data(nlp, tmp_path):
    api.write(api.extract(nlp, [api.Record(id="007", text=KIDNEY)]), tmp_path / "table.csv")
    with (tmp_path / "table.csv").open(encoding="utf-8-sig", newline="") as stream:
        (row,) = csv.DictReader(stream)
    with (tmp_path / "corrected.csv").open("w", encoding="utf-8", newline="") as stream:
        csv.writer(stream, delimiter=";").writerows(
            [row, (row | {"t": "pt3a", "grade": "", "m": "absent"}).values()]
        )
    ((report_id, text, labels),) = read_labelled(tmp_path / "corrected.csv")
    assert (report_id, text) == ("007", KIDNEY) and "grade" not in labels
    assert [labels[name] for name in ("t", "m", "size_mm", "cancer_type")] == [
        "T3a",
        None,
        62,
        "KIRC",
    ]


def test_a_misspelt_label_is_named():
    with pytest.raises(InputError, match='"organ" must be written like C64'):
        read_labels({"Organ": "kidney"})
