"""An architecture for spaCy's `textcat`: word vectors through a BiLSTM, joined with TF-IDF."""

from collections.abc import Callable
from functools import partial
from itertools import accumulate
from pathlib import Path
from typing import Any

import numpy
import torch
from scipy import sparse
from spacy.tokens import Doc, DocBin
from thinc.api import Model
from thinc.types import Floats2d

from ..networks.classifier import ClassifierNetwork, ReportBatch
from ..reports.words import fit_tfidf, load_tfidf, read_words, spell
from ..training.reader import find_docbins
from .wrapper import Tok2Vec, initialize_network, wrap_network


def build_report_classifier(
    tok2vec: Tok2Vec | None = None,
    corpus: str | None = None,
    max_terms: int = 20_000,
    min_df: int = 5,
    ngrams: int = 2,
    stop_words: bool = True,
    max_words: int | None = None,
    chunk_words: int = 64,
    width: int = 64,
    hidden: int = 128,
    dropout: float = 0.3,
) -> Model[list[Doc], Floats2d]:
    """
    tok2vec: None switches the BiLSTM off.
    corpus: the DocBins that TF-IDF is fitted on. `textcat` itself shows a model only ten Docs.
    max_terms: the size of the TF-IDF vocabulary. 0 switches that branch off.
    stop_words: whether they are kept.
    max_words: how many words the BiLSTM reads. None is the whole report.
    chunk_words: how many it reads at a stretch. The states of all chunks are max-pooled.
    """
    if tok2vec is None and not max_terms:
        raise ValueError("The classifier needs a tok2vec, or max_terms above zero, or both.")
    make_network = partial(ClassifierNetwork, width=width, hidden=hidden, dropout=dropout)
    network = wrap_network("bioie_classifier_network", tok2vec, make_network, learn_rate_scale=1.0)
    read = partial(read_words, stop_words=stop_words)
    loaded: list[Any] = [None, None]

    def init(model: Model, X: list[Doc], Y: Floats2d) -> None:  # noqa: N803
        if max_terms:
            if corpus is None:
                raise ValueError("TF-IDF needs the training texts. Set the model's `corpus`.")
            files = find_docbins(Path(corpus))
            docs = (doc for file in files for doc in DocBin().from_disk(file).get_docs(X[0].vocab))
            texts = (spell(read(doc.text)) for doc in docs)
            fitted = fit_tfidf(texts, ngrams=ngrams, max_terms=max_terms, min_df=min_df)
            model.attrs["tfidf"] = fitted
        model.set_dim("nO", Y.shape[1], force=True)
        terms = len(model.attrs["tfidf"].get("terms", []))
        initialize_network(network, [doc for doc in X if len(doc)], terms=terms, labels=Y.shape[1])

    def forward(model: Model, docs: list[Doc], is_train: bool) -> tuple[Floats2d, Callable]:
        words = [read(doc.text) for doc in docs]
        tfidf = sparse.csr_matrix((len(docs), 0), dtype="float32")
        if saved := model.attrs["tfidf"]:
            if loaded[0] is not saved:
                loaded[:] = saved, load_tfidf(saved)
            tfidf = loaded[1](map(spell, words))
        starts = [[word.start() for word in own[:max_words]] if tok2vec else [] for own in words]
        logits, backprop = network(
            (docs, iter([make_batch(docs, starts, tfidf, chunk_words)])), is_train
        )

        def backprop_labelled(d_scores: Any) -> Any:
            """`textcat` sends scores less truths: the logits' gradient, if the Doc has a label."""
            return backprop(d_scores * (d_scores.sum(axis=1, keepdims=True) < 0.5))

        return model.ops.softmax(logits), backprop_labelled

    return Model(
        "bioie_classifier",
        forward,
        init=init,
        layers=[network],
        dims={"nO": None},
        attrs={"tfidf": {}, "multi_label": False},
    )


def make_batch(
    docs: list[Doc], starts: list[list[int]], tfidf: Any, chunk_words: int
) -> ReportBatch:
    """`starts` holds the first character of each word that the BiLSTM reads."""
    chunks, owners = [], []
    first_rows = accumulate(map(len, docs), initial=0)
    for number, (doc, own, first) in enumerate(zip(docs, starts, first_rows, strict=False)):
        rows = (
            numpy.searchsorted(doc.to_array("IDX"), numpy.array(own, "uint64"), "right") - 1 + first
        )
        rows = numpy.pad(rows, (0, -len(rows) % chunk_words), constant_values=-1)
        chunks.append(rows.reshape(-1, chunk_words))
        owners += [number] * len(chunks[-1])
    return ReportBatch(
        torch.as_tensor(numpy.concatenate(chunks)),
        torch.as_tensor(owners, dtype=torch.long),
        torch.as_tensor(tfidf.indices).long(),
        torch.as_tensor(tfidf.data),
        torch.as_tensor(tfidf.indptr[:-1]).long(),
    )
