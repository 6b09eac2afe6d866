import string
from pathlib import Path

import pytest
import spacy
from hypothesis import settings
from transformers import BertConfig, BertModel, BertTokenizer, set_seed
from typer.testing import CliRunner

from bioie_spacy.cli.main import app
from bioie_spacy.formats.files import read_records

ROOT = Path(__file__).parent.parent
ASSETS = ROOT / "assets"

settings.register_profile("quick", derandomize=True, max_examples=60, deadline=None, database=None)
settings.load_profile("quick")


def blank():
    nlp = spacy.blank("en", config={"nlp": {"tokenizer": {"@tokenizers": "bioie.Tokenizer.v1"}}})
    nlp.add_pipe("bioie_sentences")
    return nlp


@pytest.fixture(scope="session")
def plain():
    """Tokens and sentences only."""
    return blank()


@pytest.fixture(scope="session")
def nlp():
    return spacy.load("en_bioie")


@pytest.fixture(scope="session")
def examples():
    return {record.id: record.text for record in read_records(ASSETS / "examples.jsonl")}


@pytest.fixture(scope="session")
def tiny_encoder(tmp_path_factory):
    """The folder of a small, untrained BERT that knows the demo corpus's words."""
    folder = tmp_path_factory.mktemp("encoder")
    text = " ".join(record.text for record in read_records(ASSETS / "demo_train.jsonl"))
    characters = string.ascii_lowercase + string.digits + string.punctuation
    pieces = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *characters]
    pieces += [f"##{character}" for character in characters]
    pieces += sorted(set(filter(str.isalpha, text.lower().split())) - set(pieces))
    BertTokenizer(vocab={piece: i for i, piece in enumerate(pieces)}).save_pretrained(folder)
    sizes = {"hidden_size": 32, "intermediate_size": 64, "num_attention_heads": 2}
    set_seed(0)
    BertModel(BertConfig(vocab_size=len(pieces), num_hidden_layers=1, **sizes)).save_pretrained(
        folder
    )
    return folder


@pytest.fixture
def bioie(nlp, monkeypatch, tmp_path):
    """Runs `bioie extract` in an empty folder, on the pipeline that is already loaded."""
    monkeypatch.setattr(spacy, "load", lambda name: nlp)
    relation = nlp.get_pipe("bioie_relation")
    monkeypatch.setattr(relation, "threshold", relation.threshold)
    monkeypatch.chdir(tmp_path)
    return lambda *words, **more: CliRunner().invoke(app, ["extract", *map(str, words)], **more)
