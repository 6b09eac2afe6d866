"""What the pipeline writes on a Doc. Importing this registers the Doc's extensions."""

from spacy.tokens import Doc

from .relations import get_relations, set_relations

Doc.set_extension("relations", getter=get_relations, setter=set_relations, force=True)
Doc.set_extension("genre", default="literature", force=True)
