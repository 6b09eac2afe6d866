"""The architecture of `bioie_findings`: the BioIE network, with one graph."""

from thinc.api import Model

from .relation import build_relation_model
from .wrapper import Tok2Vec


def build_finding_model(
    tok2vec: Tok2Vec,
    width: int = 64,
    attention_heads: int = 2,
    gcn_depth: int = 1,
    gcn_width: int = 32,
    dropout: float = 0.2,
) -> Model:
    return build_relation_model(
        tok2vec,
        width=width,
        attention_heads=attention_heads,
        gcn_depth=gcn_depth,
        gcn_width=gcn_width,
        graphs=["sequential"],
        dropout=dropout,
        int8=False,
    )
