"""Each fast way of computing something, against the plain way."""

import os
import subprocess
import sys
import threading
from contextlib import closing

import numpy
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st
from sklearn.feature_extraction import FeatureHasher
from sklearn.feature_extraction.text import TfidfVectorizer
from torch.nn.utils.rnn import pack_padded_sequence, pad_packed_sequence
from transformers import AutoConfig, AutoModel

from bioie_spacy.linking.trigrams import TrigramIndex
from bioie_spacy.models.encoder import CompactShim
from bioie_spacy.models.threads import Background, torch_threads
from bioie_spacy.networks import int8
from bioie_spacy.networks.bert import PackedBert
from bioie_spacy.networks.layers import BiLSTM
from bioie_spacy.relations.batches import BATCH_WORDS, group_by_length
from bioie_spacy.reports.words import fit_tfidf, load_tfidf
from bioie_spacy.text.bags import count_columns, hash_columns

needs_x86 = pytest.mark.skipif(not int8.is_supported(), reason="int8 needs an x86 CPU")
names = st.lists(st.text("abcß𝛂1", min_size=1, max_size=5), min_size=1, max_size=4).map(" ".join)


def relative_error(fast, plain):
    return ((fast - plain).norm(dim=-1) / plain.norm(dim=-1)).max()


def small_encoder(kind):
    torch.manual_seed(0)
    sizes = {"hidden_size": 64, "intermediate_size": 128, "num_attention_heads": 2}
    config = AutoConfig.for_model(
        kind, vocab_size=50, num_hidden_layers=2, initializer_range=0.1, **sizes
    )
    return AutoModel.from_config(config).eval()


@needs_x86
@torch.no_grad()
@pytest.mark.parametrize(
    ("layer", "before"),
    [(int8.Int8Linear, torch.nn.Identity()), (int8.GeluInt8Linear, torch.nn.GELU())],
)
def test_int8_is_close_to_float32_and_blind_to_other_rows(layer, before):
    torch.manual_seed(0)
    linear, rows = torch.nn.Linear(96, 128), torch.randn(5, 7, 96) * torch.rand(5, 7, 1) * 50
    rows[0, 0], rows[0, 1] = 0, -0.75
    fast = layer.of(linear)
    assert 0 < relative_error(fast(rows.clone()), linear(before(rows))) < 0.03
    assert torch.equal(fast(rows.clone())[2], fast(rows[2]))


@needs_x86
@torch.no_grad()
@pytest.mark.parametrize("kind", ["bert", "roberta", "xlm-roberta"])
def test_int8_packed_windows_are_close_to_float32_and_blind_to_each_other(kind):
    network = small_encoder(kind)
    windows = [torch.randint(3, 50, (length,)) for length in (3, 70, 16, 39)]
    packed = CompactShim.derive(None, network)
    assert isinstance(packed, PackedBert)
    for window, states in zip(windows, packed(windows), strict=True):
        assert relative_error(states, network(window[None]).last_hidden_state[0]) < 0.06
        with torch_threads(1):
            assert torch.equal(states, packed([window])[0])


@needs_x86
def test_it_all_holds_on_a_cpu_without_vnni():
    command = [sys.executable, "-m", "pytest", "-q", __file__, "-k", "test_int8"]
    older = {"ONEDNN_MAX_CPU_ISA": "AVX2", "MKL_ENABLE_INSTRUCTIONS": "AVX2"}
    assert subprocess.call(command, env=os.environ | older | {"ATEN_CPU_CAPABILITY": "avx2"}) == 0


def test_an_encoder_of_another_design_runs_through_a_pipe(plain, tiny_encoder, tmp_path):
    for file in tiny_encoder.glob("tokenizer*"):
        (tmp_path / file.name).write_bytes(file.read_bytes())
    config = AutoConfig.for_model("distilbert", dim=32, hidden_dim=64, n_heads=2, n_layers=1)
    AutoModel.from_config(config).save_pretrained(tmp_path)
    encoder = plain.create_pipe("bioie_encoder", config={"model": {"name": str(tmp_path)}})
    encoder.model.initialize()
    texts = ["A short one.", "", "And one that is a little longer."]
    with torch_threads(2):
        for doc in encoder.pipe(map(plain, texts)):
            states = (one._.trf_data.tensors for one in (doc, encoder(plain(doc.text))))
            assert numpy.array_equal(*states) and bool(doc._.trf_data.tensors) == bool(doc.text)


@given(st.lists(st.integers(1, 20), min_size=1, max_size=12))
def test_the_bilstm_is_that_of_packed_sequences(lengths):
    torch.manual_seed(0)
    ours, theirs = BiLSTM(6), torch.nn.LSTM(6, 3, bidirectional=True, batch_first=True)
    backwards = {f"{name}_reverse": value for name, value in ours.backwards.state_dict().items()}
    theirs.load_state_dict(ours.forwards.state_dict() | backwards)
    words = torch.randn(len(lengths), max(lengths), 6)
    mask = torch.arange(max(lengths)) < torch.tensor(lengths)[:, None]
    packed = pack_padded_sequence(words, lengths, batch_first=True, enforce_sorted=False)
    wanted, _ = pad_packed_sequence(theirs(packed)[0], batch_first=True)
    assert torch.allclose(ours(words, mask)[mask], wanted[mask], atol=1e-5)


@given(st.lists(st.integers(1, 256), max_size=80))
def test_each_candidate_is_in_one_bounded_batch(lengths):
    groups = group_by_length(lengths)
    assert sorted(i for group in groups for i in group) == list(range(len(lengths)))
    assert all(len(group) * max(lengths[i] for i in group) <= BATCH_WORDS for group in groups)


def test_a_caller_takes_the_jobs_that_the_background_has_not_begun():
    begun, helped = threading.Event(), threading.Event()

    def work(number):
        if number == 0:
            begun.set()
            assert helped.wait(30)
        if number == 2:
            helped.set()
        return number, threading.current_thread() is threading.main_thread()

    with torch_threads(2), closing(Background()) as background:
        first, second = background.map(work, [0, 1]), background.map(work, [2])
        assert begun.wait(30)
        assert [*first, *second] == [(0, False), (1, True), (2, True)]
        with pytest.raises(ZeroDivisionError):
            list(background.map(lambda number: 1 / number, [0]))


@given(st.lists(st.lists(st.text(max_size=4), max_size=9), min_size=1, max_size=4))
def test_features_are_hashed_as_scikit_learn_does(rows):
    wanted = FeatureHasher(16, input_type="string", alternate_sign=False).transform(rows)
    assert not (count_columns([hash_columns(row, 16) for row in rows], 16) != wanted).nnz


@given(st.lists(names, min_size=1, max_size=6), names)
def test_tfidf_is_that_of_scikit_learn(texts, new):
    theirs = TfidfVectorizer(token_pattern=r"\S+", ngram_range=(1, 2), sublinear_tf=True).fit(texts)
    ours = load_tfidf(fit_tfidf(texts, ngrams=2, max_terms=100, min_df=1))
    asked = [*texts, "", new]
    assert numpy.allclose(ours(asked).toarray(), theirs.transform(asked).toarray(), atol=1e-6)


@given(st.lists(names, min_size=1, max_size=6, unique=True))
def test_alike_names_are_those_of_scikit_learn(listed):
    theirs = TfidfVectorizer(analyzer="char_wb", ngram_range=(3, 3), sublinear_tf=True)
    rows = theirs.fit_transform(listed)
    cosines = (rows @ rows[0].T).toarray().ravel()
    index = TrigramIndex(listed)
    assert set(index.alike(listed[0], 0.3123)) == set(numpy.array(listed)[cosines >= 0.3123])
    assert index.alike("xyz", 0.01) == []
