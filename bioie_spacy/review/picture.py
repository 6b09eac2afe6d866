"""Where the best supported part of a graph goes in a picture."""

from math import cos, pi, sin
from typing import Any

import networkx

from ..graph.merge import Edge, Graph

MOST_EDGES = 70
MOST_NODES = 64


def draw(graph: Graph) -> dict[str, Any]:
    """The nodes stand on a circle, where no name can hide another, with neighbours together."""
    ranked = sorted(
        graph.edges,
        key=lambda e: (
            -len(e.claims),
            -graph.documents[e.head] - graph.documents[e.tail],
            -e.score,
        ),
    )
    network = networkx.Graph()
    edges: list[Edge] = []
    for edge in ranked:
        if len(edges) < MOST_EDGES and len({*network, edge.head, edge.tail}) <= MOST_NODES:
            network.add_edge(edge.head, edge.tail)
            edges.append(edge)
    order = {key: number for number, key in enumerate(networkx.dfs_preorder_nodes(network))}
    angles = [2 * pi * number / len(order) for number in order.values()]
    return {
        "total": len(graph.edges),
        "nodes": [
            {
                "name": graph.nodes[key].name,
                "type": graph.nodes[key].type,
                "id": key,
                "x": cos(angle),
                "y": sin(angle),
            }
            for key, angle in zip(order, angles, strict=True)
        ],
        "edges": [
            {"head": order[e.head], "tail": order[e.tail], "label": e.label, "ids": list(e.claims)}
            for e in edges
        ],
    }
