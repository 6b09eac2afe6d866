"""A graph as GraphML, as CSV for `neo4j-admin database import`, and as RDF Turtle."""

from collections.abc import Callable
from pathlib import Path
from typing import BinaryIO
from urllib.parse import quote

import networkx

from ..formats.record import InputError
from ..formats.sheets import write_cells
from ..formats.source import require
from ..formats.xml import writable
from .merge import Concept, Edge, Graph

Writer = Callable[[Graph, BinaryIO], None]
IRIS = {
    "MESH": "http://id.nlm.nih.gov/mesh/",
    "NCBIGene": "https://www.ncbi.nlm.nih.gov/gene/",
    "OMIM": "https://omim.org/entry/",
}
PUBMED = "https://pubmed.ncbi.nlm.nih.gov/"
OWN = "urn:bioie:"


def choose_writers(output: Path) -> dict[Path, Writer]:
    """The files that an output stands for. Neo4j needs two."""
    suffix = Path(output.name.lower().removesuffix(".gz")).suffix
    if suffix == ".graphml":
        return {output: write_graphml}
    if suffix == ".ttl":
        require("rdflib", "rdf")
        return {output: write_turtle}
    if output.suffix.lower() == ".csv":
        nodes, edges = (output.with_stem(f"{output.stem}_{part}") for part in ("nodes", "edges"))
        return {nodes: write_neo4j_nodes, edges: write_neo4j_edges}
    raise InputError("end its name in .graphml, .ttl or, for Neo4j, .csv")


def sentences(edge: Edge) -> list[str]:
    return [f"[{source}] {sentence}" for source, sentence in edge.evidence]


def write_graphml(graph: Graph, stream: BinaryIO) -> None:
    network = networkx.MultiDiGraph()
    for key, node in graph.nodes.items():
        name = writable(node.name)
        network.add_node(
            writable(key),
            label=name,
            name=name,
            type=writable(node.type),
            linked=node.linked,
            documents=graph.documents[key],
        )
    for number, edge in enumerate(graph.edges):
        network.add_edge(
            writable(edge.head),
            writable(edge.tail),
            f"e{number}",
            label=writable(edge.label),
            score=edge.score,
            documents=len(edge.claims),
            pmids=writable(";".join(edge.claims)),
            evidence=writable("\n".join(sentences(edge))),
        )
    networkx.write_graphml(network, stream)


def write_neo4j_nodes(graph: Graph, stream: BinaryIO) -> None:
    header = ["id:ID", "name", "linked:boolean", "documents:int", ":LABEL"]
    rows = [
        [key, node.name, str(node.linked).lower(), graph.documents[key], node.type or "CONCEPT"]
        for key, node in graph.nodes.items()
    ]
    write_cells([header, *rows], stream)


def write_neo4j_edges(graph: Graph, stream: BinaryIO) -> None:
    """Evidence is one string, since sentences hold the semicolon that separates an array."""
    header = [
        ":START_ID",
        ":END_ID",
        ":TYPE",
        "score:float",
        "documents:int",
        "pmids:string[]",
        "evidence",
    ]
    rows = [
        [
            e.head,
            e.tail,
            e.label,
            e.score,
            len(e.claims),
            ";".join(e.claims),
            " | ".join(sentences(e)),
        ]
        for e in graph.edges
    ]
    write_cells([header, *rows], stream)


def iri_of(concept: Concept) -> str:
    prefix, _, local = concept.key.partition(":")
    if concept.linked and prefix in IRIS:
        return IRIS[prefix] + quote(local, safe="")
    return f"{OWN}{'id' if concept.linked else 'unlinked'}:{quote(concept.key, safe=':')}"


def write_turtle(graph: Graph, stream: BinaryIO) -> None:
    """Each edge is a triple, and an rdf:Statement that carries its score and evidence."""
    rdf = require("rdflib", "rdf")
    triples, own = rdf.Graph(), rdf.Namespace(OWN)
    triples.bind("bioie", own)
    triples.bind("mesh", IRIS["MESH"])
    triples.bind("gene", IRIS["NCBIGene"])

    def describe(subject: object, properties: list[tuple[object, object]]) -> None:
        for predicate, value in properties:
            triples.add(
                (
                    subject,
                    predicate,
                    value if isinstance(value, rdf.term.Node) else rdf.Literal(value),
                )
            )

    def document(source: str) -> object:
        return rdf.URIRef(
            f"{PUBMED}{source}/" if source.isdigit() else f"{OWN}document:{quote(source)}"
        )

    nodes = {key: rdf.URIRef(iri_of(node)) for key, node in graph.nodes.items()}
    for key, node in graph.nodes.items():
        describe(
            nodes[key],
            [(rdf.RDF.type, own[quote(node.type or "CONCEPT")]), (rdf.RDFS.label, node.name)],
        )
    for edge in graph.edges:
        triple = nodes[edge.head], own[quote(edge.label)], nodes[edge.tail]
        triples.add(triple)
        properties = [
            (rdf.RDF.type, rdf.RDF.Statement),
            *zip((rdf.RDF.subject, rdf.RDF.predicate, rdf.RDF.object), triple, strict=True),
            (own.score, edge.score),
            (own.documents, len(edge.claims)),
            *((rdf.DCTERMS.source, document(source)) for source in edge.claims),
        ]
        for source, sentence in edge.evidence:
            properties.append((own.evidence, evidence := rdf.BNode()))
            describe(evidence, [(rdf.RDF.value, sentence), (rdf.DCTERMS.source, document(source))])
        describe(rdf.BNode(), properties)
    triples.serialize(stream, format="turtle")
