"""The architecture of `bioie_mentions`."""

from functools import partial

from thinc.api import Model

from ..networks.mentions import MentionNetwork
from .wrapper import Tok2Vec, wrap_network


def build_mention_tagger(
    tok2vec: Tok2Vec,
    width: int = 192,
    depth: int = 2,
    dropout: float = 0.1,
    learn_rate_scale: float = 1.0,
    int8: bool = True,
) -> Model:
    network = partial(MentionNetwork, width=width, depth=depth, dropout=dropout)
    return wrap_network(
        "bioie_mentions", tok2vec, network, learn_rate_scale=learn_rate_scale, int8=int8
    )
