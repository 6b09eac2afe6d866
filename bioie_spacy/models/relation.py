"""The architecture of `bioie_relation`."""

from functools import partial

from thinc.api import Model

from ..networks.relation import RelationNetwork
from ..relations.graphs import CORPUS_GRAPHS
from .wrapper import Tok2Vec, wrap_network

GRAPHS = ["dependency", *CORPUS_GRAPHS]


def build_relation_model(
    tok2vec: Tok2Vec,
    width: int = 160,
    positions: bool = True,
    bilstm: bool = True,
    attention_heads: int = 4,
    gcn_depth: int = 2,
    gcn_width: int = 32,
    graphs: list[str] = GRAPHS,
    dropout: float = 0.15,
    learn_rate_scale: float = 1.0,
    int8: bool = True,
) -> Model:
    """`attention_heads = 0` switches attention off, and `gcn_depth = 0` the GCN."""
    if unknown := set(graphs) - set(GRAPHS):
        raise ValueError(f"Unknown graphs {sorted(unknown)}. Choose from {GRAPHS}.")
    graphs = list(graphs) if gcn_depth else []
    network = partial(
        RelationNetwork,
        width=width,
        positions=positions,
        bilstm=bilstm,
        attention_heads=attention_heads,
        graphs=len(graphs),
        gcn_depth=gcn_depth,
        gcn_width=gcn_width,
        dropout=dropout,
    )
    return wrap_network(
        "bioie_relation",
        tok2vec,
        network,
        learn_rate_scale=learn_rate_scale,
        int8=int8,
        attrs={"graphs": graphs},
    )
