from math import log

import numpy
import pytest
import torch

from bioie_spacy.networks.layers import BiLSTM, TensorGCN
from bioie_spacy.relations.graphs import Sentence, build_graphs, normalise_degrees

A, B, C, D, UNSEEN = 10, 20, 30, 40, 50


def sentence(words, arcs, alike):
    def matrix(pairs):
        joined = numpy.zeros((len(words), len(words)), bool)
        for pair in pairs:
            joined[tuple(map(words.index, pair))] = True
        return joined | joined.T

    return Sentence(numpy.array(words, "uint64"), matrix(arcs), matrix(alike))


CORPUS = [
    sentence([A, B, C], arcs=[(A, B), (B, C)], alike=[(A, C)]),
    sentence([B, A], arcs=[(B, A)], alike=[(A, B)]),
    sentence([A, B, D], arcs=[(A, D), (D, B)], alike=[]),
    sentence([C, D], arcs=[(C, D)], alike=[]),
    sentence([D, C], arcs=[], alike=[(C, D)]),
]


# A and B share three sentences, C and D two, and every other pair one. The seven windows of two
# words are AB, BC, BA, AB, BD, CD and DC, so A is in three of them, B in five, C and D in three.
@pytest.mark.parametrize(
    ("pair", "semantic", "syntactic", "sequential"),
    [
        ((A, B), 1 / 3, 2 / 3, log(3 * 7 / (3 * 5))),
        ((C, D), 1 / 2, 1 / 2, log(2 * 7 / (3 * 3))),
        ((A, C), 1, 0, 0),  # Never in one window.
        ((B, C), 0, 1, 0),  # log(1 * 7 / (5 * 3)) is negative.
        ((A, D), 0, 1, 0),
        ((A, UNSEEN), 0, 0, 0),
        ((A, A), 0, 0, 0),
    ],
)
def test_weights_match_the_worked_example(pair, semantic, syntactic, sequential):
    edges = build_graphs(CORPUS, window=2, min_count=1).edges(numpy.array(pair, "uint64"))
    assert edges[:, 0, 1] == pytest.approx([semantic, syntactic, sequential], abs=1e-3)
    assert (edges[:, 0, 1] == edges[:, 1, 0]).all()


@pytest.mark.parametrize(("min_count", "pairs"), [(2, 2), (3, 1), (4, 0)])
def test_rare_pairs_get_no_edge(min_count, pairs):
    edges = build_graphs(CORPUS, window=2, min_count=min_count).edges(numpy.uint64([A, B, C, D]))
    assert edges.any(axis=0).sum() == 2 * pairs


def test_degree_normalisation_of_a_chain():
    chain = numpy.array([[[0, 1, 0], [1, 0, 1], [0, 1, 0]]], "float32")
    edge = 6**-0.5
    expected = numpy.array([[1 / 2, edge, 0], [edge, 1 / 3, edge], [0, edge, 1 / 2]])
    assert normalise_degrees(chain)[0] == pytest.approx(expected)


def test_gcn_propagates_within_a_graph_and_then_between_graphs():
    torch.manual_seed(0)
    gcn = TensorGCN(8, width=16, graphs=2, depth=1)
    apart = torch.eye(3).repeat(2, 1, 1, 1)
    joined = apart.clone()
    joined[0, 0, :2, :2] = 0.5
    words = torch.randn(1, 3, 8)
    changed = (gcn(words, joined) != gcn(words, apart)).view(3, 2, 16).any(-1)
    assert changed.tolist() == [[True, True], [True, True], [False, False]]


def test_bilstm_ignores_padding():
    torch.manual_seed(0)
    bilstm, words = BiLSTM(6), torch.randn(1, 7, 6)
    mask = torch.arange(7)[None] < 4
    assert torch.allclose(bilstm(words, mask)[:, :4], bilstm(words[:, :4], mask[:, :4]), atol=1e-6)
