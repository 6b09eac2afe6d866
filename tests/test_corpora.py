import numpy
import pytest
from conftest import ASSETS
from markup import CONCEPT, record
from scipy.special import expit

from bioie_spacy.corpora import literature, splits
from bioie_spacy.corpora.statements import make_statements, read_templates
from bioie_spacy.corpora.trials import judge_trial, label_trial
from bioie_spacy.formats.record import Record
from bioie_spacy.relations.scores import probability
from bioie_spacy.training.calibration import calibration_error, fit
from bioie_spacy.training.report import Outcomes


def test_test_abstracts_are_taken_out_of_every_source(tmp_path, monkeypatch):
    def pubtator(*pmids):
        return "".join(f"{pmid}|t|Title.\n{pmid}|a|Body.\n\n" for pmid in pmids)

    def tables(pattern, pmids, *others):
        abstracts = "".join(f"{pmid}\tTitle.\tBody.\n" for pmid in pmids)
        return {pattern.format(name): "" if i else abstracts for i, name in enumerate(others)}

    cdr_test, chemprot_test = "901", "902"
    leaks = [cdr_test, chemprot_test]
    chemprot = ("abstracts", "entities", "gold_standard")
    files = {
        "CDR_TrainingSet.PubTator.txt": pubtator("1", chemprot_test),
        "CDR_DevelopmentSet.PubTator.txt": pubtator("800"),
        "CDR_TestSet.PubTator.txt": pubtator(cdr_test),
        **tables("chemprot_development_{}.tsv", ["801"], *chemprot),
        **tables("chemprot_test_{}.tsv", [chemprot_test], *chemprot),
        **tables("drugprot_all_{}.tsv", ["2", "801", *leaks], "abstracs", "entities", "relations"),
        "Train.PubTator": pubtator("1", "3", *leaks),
        "Dev.PubTator": pubtator("800"),
        "NCBItrainset_corpus.txt": pubtator("4", *leaks),
        "NCBIdevelopset_corpus.txt": "",
        "dev_abstracts.txt": pubtator("5", *leaks),
        "Topic.csv": "pubmedID,title,abstract\n" + "".join(f"{i},T,A\n" for i in ["6", *leaks]),
    }
    for name, content in files.items():
        (tmp_path / name).write_text(content)
    monkeypatch.setattr(literature, "COHEN_TOPICS", ["Topic"])
    held_out = {r.id for records in splits.held_out_sets(tmp_path).values() for r in records}
    training = splits.training_sets(tmp_path, held_out)
    assert [r.id for records in training.values() for r in records] == list("123456")


def test_every_template_gives_valid_records():
    annotated = [
        record(
            f"[drug{i}|CHEMICAL|c{i}] [illness{i}|DISEASE|d{i}] [gene{i}|GENE]",
            ("INDUCES", 0, 1, CONCEPT),
            ("INHIBITOR", 0, 2),
        )
        for i in range(4)
    ]
    for template in read_templates(ASSETS / "statements.tsv"):
        for made in make_statements([template], annotated, 10):
            Record.model_validate(made.model_dump())
            assert not set(made.text) & set("(){}|")
            assert bool(made.relations) == bool(template.relations)


def test_trial_labels_find_their_mentions():
    trial = record("[Enalapril|CHEMICAL] for [hypertension|DISEASE] gave [dry cough|DISEASE].")
    for entity in trial.entities:
        entity.text = trial.text[entity.start : entity.end]
    labelled = label_trial(trial, [("enalapril", "cough")])
    assert [(r.head, r.tail) for r in labelled.relations] == [([0], [2])]
    pairs = [("enalapril", "rash"), ("enalapril", "cough")]
    assert judge_trial(labelled, pairs) == ([True], [False, True])


def test_calibration_error_of_two_bins():
    scores, right = numpy.array([0.95, 0.95, 0.55, 0.55]), numpy.array([1, 1, 0, 1])
    assert calibration_error(scores, right) == pytest.approx((0.1 + 0.1) / 4)


def test_calibration_recovers_the_true_chances():
    random = numpy.random.default_rng(0)
    logits = random.normal(0, 2, 4000)
    mentions = numpy.where(random.random((4000, 1)) < 0.5, 1, random.uniform(0.4, 0.99, (4000, 2)))
    chances = probability(logits, mentions, [0.6, -0.5, 0.8, 0.5])
    fitted = fit(numpy.column_stack([expit(logits), mentions, random.random(4000) < chances]))
    assert probability(logits, mentions, fitted) == pytest.approx(chances, abs=0.06)


def test_the_interval_holds_the_score():
    docs = [({("a",): 0.9, ("b",): 0.2}, {("a",), ("c",)}), ({("d",): 0.8}, set())] * 20
    f1, low, high = Outcomes.compare(docs).above(0.5).f1()
    assert low < f1 == 0.5 < high
