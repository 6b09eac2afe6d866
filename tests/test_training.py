import copy
import os
import re
import subprocess
import sys
from pathlib import Path

import pytest
import spacy
import torch
from conftest import ASSETS, ROOT, blank
from markup import CONCEPT, record
from spacy.cli.train import train
from spacy.training import Example
from spacy.util import fix_random_seed

from bioie_spacy import api
from bioie_spacy.annotations.scope import Scope
from bioie_spacy.corpora.splits import LeakError, read_training_records
from bioie_spacy.formats.docs import to_doc, to_gold_doc
from bioie_spacy.formats.files import read_records
from bioie_spacy.formats.jsonl import format_line
from bioie_spacy.formats.record import Entity
from bioie_spacy.models.wrapper import get_shim
from bioie_spacy.relations.batches import make_batches
from bioie_spacy.training.gold import write_gold
from bioie_spacy.training.reader import configure_reader, read_gold, with_gold_mentions

LISTENER = {
    "@architectures": "spacy-transformers.TransformerListener.v1",
    "pooling": {"@layers": "reduce_mean.v1"},
}
SMALL = {"@architectures": "bioie.RelationModel.v1", "width": 32, "gcn_width": 8}


@pytest.fixture(scope="module")
def parsed():
    return spacy.load("en_bioie", enable=["bioie_sentences", "parser"])


@pytest.fixture(scope="module")
def corpus(parsed, tmp_path_factory):
    """Both levels, directed and undirected labels, two labels on a pair, and a nested mention."""
    nested = record("[Glutamate transporter|GENE] was blocked.", id="nested")
    nested.entities.append(Entity(start=0, end=9, label="CHEMICAL"))
    nested.relations = record("[a|A] [b|B]", ("BINDS", 1, 0), ("CARRIED_BY", 1, 0)).relations
    records = [*list(read_records(ASSETS / "demo_train.jsonl"))[:22], nested]
    path = tmp_path_factory.mktemp("corpus") / "train.spacy"
    write_gold(parsed, records, Scope(), path)
    return path


def spacy_train(encoder, corpus, output, **more):
    overrides = {
        "paths.train": str(corpus),
        "paths.dev": str(corpus),
        "paths.encoder": str(encoder),
        "components.bioie_mentions.model.width": 32,
        "components.bioie_relation.model.width": 32,
        "components.transformer.model.mask_rate": 0.0,
        "initialize.components.bioie_relation.graph_min_count": 1,
        "training.optimizer.learn_rate.initial_rate": 0.002,
        "training.optimizer.learn_rate.warmup_steps": 5,
        "training.max_steps": 200,
        "training.eval_frequency": 200,
    }
    train(ROOT / "configs/literature.cfg", output, overrides=overrides | more)
    return spacy.load(output / "model-last")


@pytest.fixture(scope="module")
def trained(tiny_encoder, corpus, tmp_path_factory):
    return spacy_train(tiny_encoder, corpus, tmp_path_factory.mktemp("trained"))


def small_pipeline(encoder, corpus, tok2vec=LISTENER, **stages):
    fix_random_seed(0)
    nlp = blank()
    if tok2vec is LISTENER:
        model = {"@architectures": "bioie.Encoder.v1", "name": str(encoder)}
        nlp.add_pipe("transformer", config={"model": model})
        tagger = {"@architectures": "bioie.MentionTagger.v1", "tok2vec": LISTENER}
        nlp.add_pipe("bioie_mentions", config={"model": tagger})
    nlp.add_pipe("bioie_relation", config={"model": SMALL | stages | {"tok2vec": tok2vec}})
    examples = list(configure_reader(corpus)(nlp))
    nlp.initialize(lambda: examples)
    return nlp, examples


def has_gradient(parameter):
    return parameter.grad is not None and bool(parameter.grad.any())


def transformer_of(nlp):
    models = (
        node for _, pipe in nlp.pipeline if hasattr(pipe, "model") for node in pipe.model.walk()
    )
    return next(node.transformer for node in models if hasattr(node, "transformer"))


def test_overfits_through_spacy_train(trained, corpus):
    scores = trained.evaluate(configure_reader(corpus)(trained))
    assert scores["spans_relations_f"] == 1
    assert set(scores["spans_relations_per_type"]) == {"BINDS", "CARRIED_BY", "INTERACTS", "TREATS"}


def test_the_mention_tagger_overfits_nested_mentions(trained):
    with trained.select_pipes(disable="bioie_relation"):
        doc = trained("Glutamate transporter was blocked.")
    assert [(m.text, m.label_) for m in doc.spans["entities"]] == [
        ("Glutamate transporter", "GENE"),
        ("Glutamate", "CHEMICAL"),
    ]


def test_a_second_pass_takes_the_semantic_graph_of_the_first(
    trained, tiny_encoder, corpus, tmp_path
):
    assert not trained.get_pipe("bioie_relation").graphs.weights[:, 0].any()
    trained.to_disk(tmp_path / "first")
    script = [ROOT / "scripts/build_graphs.py", tmp_path / "first", corpus, tmp_path / "graphs"]
    subprocess.run([sys.executable, *script], check=True)
    settings = {"paths.graphs": str(tmp_path / "graphs"), "training.max_steps": 1}
    second = spacy_train(tiny_encoder, corpus, tmp_path / "second", **settings)
    assert second.get_pipe("bioie_relation").graphs.weights.any(axis=0).all()


def test_a_run_goes_on_from_a_checkpoint(trained, tiny_encoder, corpus, tmp_path):
    trained.to_disk(tmp_path / "checkpoint")
    settings = {"paths.resume": str(tmp_path / "checkpoint"), "training.max_steps": 1}
    resumed = spacy_train(tiny_encoder, corpus, tmp_path / "resumed", **settings)
    assert resumed.meta["performance"]["spans_relations_f"] == 1


def encoders(path):
    own = {"@architectures": "bioie.Encoder.v1", "name": str(path)}
    stock = {
        "@architectures": "spacy-transformers.Tok2VecTransformer.v3",
        "name": str(path),
        "get_spans": {"@span_getters": "spacy-transformers.doc_spans.v1"},
        "tokenizer_config": {},
        "pooling": {"@layers": "reduce_mean.v1"},
    }
    embedded = {"@architectures": "bioie.EmbeddedEncoder.v1", "encoder": own}
    return {"listener": LISTENER, "embedded": embedded, "stock": stock}


@pytest.mark.parametrize("kind", ["listener", "embedded", "stock"])
def test_gradients_reach_the_transformer_and_every_stage(tiny_encoder, corpus, kind):
    nlp, examples = small_pipeline(tiny_encoder, corpus, encoders(tiny_encoder)[kind])
    nlp.update(examples, sgd=False, exclude=["bioie_mentions"])
    network = get_shim(nlp.get_pipe("bioie_relation").model).network
    assert {"positions", "bilstm", "attention", "gcn"} <= dict(network.named_children()).keys()
    assert [name for name, p in network.named_parameters() if not has_gradient(p)] == []
    for weights in (network.gcn.within, network.gcn.between):
        assert weights.grad.flatten(2).any(-1).all()
    assert all(map(has_gradient, transformer_of(nlp).encoder.layer[0].output.parameters()))


@pytest.mark.parametrize(
    ("stages", "absent"),
    [
        ({"positions": False}, "positions"),
        ({"bilstm": False}, "bilstm"),
        ({"attention_heads": 0}, "attention"),
        ({"gcn_depth": 0}, "gcn"),
        ({"graphs": []}, "gcn"),
        ({"graphs": ["sequential"]}, "gcn.between"),
    ],
)
def test_each_stage_can_be_switched_off(corpus, stages, absent):
    no_transformer = {
        "@architectures": "spacy.HashEmbedCNN.v2",
        **{"width": 32, "depth": 1, "embed_size": 200, "window_size": 1, "maxout_pieces": 2},
        **{"subword_features": False, "pretrained_vectors": False},
    }
    nlp, examples = small_pipeline(None, corpus, no_transformer, **stages)
    losses = [nlp.update(examples)["bioie_relation"] for _ in range(10)]
    assert losses[-1] < losses[0]
    network = get_shim(nlp.get_pipe("bioie_relation").model).network
    assert not any(name.startswith(absent) for name, _ in network.named_parameters())


LONG = "[Aspirin|CHEMICAL] eased [pain|DISEASE] in one more of the ten patients. " * 500
ODD_TEXTS = ["", " \n", "Nothing here.", "Only [aspirin|CHEMICAL].", LONG]


@pytest.mark.parametrize("markup", ODD_TEXTS, ids=["empty", "space", "none", "one", "long"])
@pytest.mark.parametrize("company", [0, 2])
def test_trains_on_odd_texts(tiny_encoder, corpus, parsed, markup, company):
    nlp, examples = small_pipeline(tiny_encoder, corpus)
    relations = [("TREATS", 0, 1, CONCEPT)] if markup is LONG else []
    gold = parsed(to_gold_doc(nlp, record(markup, *relations)))
    nlp.update([Example(with_gold_mentions(gold), gold), *examples[:company]], sgd=False)
    gradients = [p.grad for p in transformer_of(nlp).parameters() if p.grad is not None]
    assert all(gradient.isfinite().all() for gradient in gradients)
    # With no pair to score, what the mention tagger sent must still reach the transformer.
    assert any(gradient.any() for gradient in gradients) == bool(markup.strip() or company)


def test_trains_from_raw_text_on_the_gold_mentions(tiny_encoder, corpus):
    nlp, _ = small_pipeline(tiny_encoder, corpus, graphs=["sequential"])
    examples = [Example(nlp.make_doc(gold.text), gold) for gold in read_gold(nlp, corpus)]
    assert nlp.update(examples)["bioie_relation"] > 0


def test_takes_mentions_from_another_recogniser(trained, parsed):
    doc = parsed("Salbutamol is used to treat asthma.")
    doc.ents = [doc.char_span(0, 10, "CHEMICAL"), doc.char_span(28, 34, "DISEASE")]
    with trained.select_pipes(disable="bioie_mentions"):
        assert [relation.label for relation in trained(doc)._.relations] == ["TREATS"]


def test_a_missing_parse_is_named(trained):
    with pytest.raises(ValueError, match="no parse"):
        trained(to_doc(trained, record("[a|CHEMICAL] [b|DISEASE]"), keep_entities=True))


def test_a_corpus_without_relations_is_named(tiny_encoder, plain, tmp_path):
    write_gold(plain, [record("Only [aspirin|CHEMICAL].")], Scope(), tmp_path / "none.spacy")
    with pytest.raises(ValueError, match="no relations"):
        small_pipeline(tiny_encoder, tmp_path / "none.spacy")


@pytest.mark.parametrize("pmid", ["8701013", "10076535"], ids=["cdr", "chemprot"])
def test_a_test_abstract_in_the_training_data_stops_the_run(tiny_encoder, plain, tmp_path, pmid):
    held_out = tmp_path / "held_out.txt"
    held_out.write_text("8701013\n10076535\n")
    records = [record("[a|A] [b|B]", ("R", 0, 1), id=i) for i in ("1", pmid)]
    write_gold(plain, records, Scope(), tmp_path / "train.spacy")
    with pytest.raises(LeakError, match=pmid):
        settings = {"paths.held_out": str(held_out)}
        spacy_train(tiny_encoder, tmp_path / "train.spacy", tmp_path / "out", **settings)
    (tmp_path / "train.jsonl").write_text("".join(map(format_line, records)))
    with pytest.raises(LeakError, match=pmid):
        read_training_records([tmp_path / "train.jsonl"], held_out)


def test_a_corpus_without_candidates_is_named(tiny_encoder, plain, tmp_path):
    apart = record("We gave [aspirin|CHEMICAL]. Then came [pain|DISEASE].", ("CAUSES", 0, 1))
    write_gold(plain, [apart], Scope(), tmp_path / "apart.spacy")
    with pytest.raises(ValueError, match="among the candidates"):
        small_pipeline(tiny_encoder, tmp_path / "apart.spacy")


def test_inference_follows_each_update(tiny_encoder, corpus):
    nlp, examples = small_pipeline(tiny_encoder, corpus)
    nlp.get_pipe("bioie_relation").threshold = 0

    def scores(pipeline):
        return [r.score for r in pipeline(examples[0].predicted.copy())._.relations]

    before = scores(nlp)
    for _ in range(5):
        nlp.update(examples)
    reloaded = small_pipeline(tiny_encoder, corpus)[0].from_bytes(nlp.to_bytes())
    reloaded.get_pipe("bioie_relation").threshold = 0
    assert before != scores(nlp) == scores(reloaded)


def test_a_warm_start_keeps_the_known_labels_beside_new_ones(parsed, tmp_path):
    known = record("[Imatinib|CHEMICAL] inhibits [ABL1|GENE].", ("INHIBITOR", 0, 1))
    new = record("[Aspirin|CHEMICAL] eased [pain|DISEASE].", ("EASES", 0, 1))
    write_gold(parsed, [known, new], Scope(), tmp_path / "two.spacy")
    paths = {f"paths.{name}": str(tmp_path / "two.spacy") for name in ("train", "dev")}
    overrides = paths | {"paths.start": "en_bioie", "training.max_steps": 1}
    train(ROOT / "configs/relation.cfg", tmp_path / "out", overrides=overrides)
    nlp = spacy.load(tmp_path / "out/model-last")
    assert nlp.get_pipe("bioie_relation").labels == ("EASES", "INHIBITOR")
    assert [r.label for r in nlp(to_doc(nlp, known, keep_entities=True))._.relations] == [
        "INHIBITOR"
    ]


def test_the_tutorial_runs(tiny_encoder, tmp_path):
    """Its commands, on the demo corpus, with a small encoder and fewer steps."""
    page = (ROOT / "docs/training.md").read_text("utf-8")
    commands = re.search(r"## Your own corpus.*?```sh\n(.*?)```", page, re.S)[1]
    for name in ("configs", "scripts"):
        (tmp_path / name).symlink_to(ROOT / name)
    for split, demo in {"Train": "train", "Dev": "dev", "Test": "dev"}.items():
        api.write(api.read(ASSETS / f"demo_{demo}.jsonl"), tmp_path / f"{split}.PubTator")
    quick = f"--paths.encoder {tiny_encoder} --training.max_steps 100 --training.eval_frequency 100"
    commands = commands.replace("--paths.train", f"{quick} --paths.train")
    path = {"PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"}
    subprocess.run(["bash", "-ec", commands], cwd=tmp_path, env=os.environ | path, check=True)
    assert {r.label for one in read_records(tmp_path / "results.jsonl") for r in one.relations} == {
        "TREATS",
        "INTERACTS",
    }
    assert list(tmp_path.glob("packages/*/dist/*.tar.gz"))


def test_add_pipe_after_another_pipelines_recogniser(tiny_encoder, corpus, parsed):
    nlp = spacy.blank("en")
    nlp.add_pipe("parser", source=parsed)
    ruler = nlp.add_pipe("entity_ruler")
    nlp.add_pipe(
        "bioie_relation", config={"model": {"tok2vec": {"encoder": {"name": str(tiny_encoder)}}}}
    )
    examples = list(configure_reader(corpus)(nlp))
    nlp.get_pipe("bioie_relation").initialize(lambda: examples, nlp=nlp)
    nlp.get_pipe("bioie_relation").threshold = 0
    ruler.add_patterns(
        [{"label": "CHEMICAL", "pattern": "Aspirin"}, {"label": "DISEASE", "pattern": "pain"}]
    )
    assert [(r.head.text, r.tail.text) for r in nlp("Aspirin eased pain.")._.relations] == [
        ("Aspirin", "pain")
    ]


def test_no_tensor_is_tied_to_the_cpu(trained, corpus):
    """On PyTorch's meta device, any tensor that a network made on the CPU would raise."""
    relation = trained.get_pipe("bioie_relation")
    doc = with_gold_mentions(read_gold(trained, corpus)[0])
    batches = make_batches(relation.describe(doc), relation.kinds)
    network = copy.deepcopy(get_shim(relation.model).network).to("meta")
    moved = [batch._make(part.to("meta") for part in batch) for batch in batches]
    assert network(torch.zeros(len(doc), 32, device="meta"), moved).is_meta
