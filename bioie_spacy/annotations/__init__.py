"""What the pipeline writes on a Doc. Importing this registers the Doc's extensions."""

from spacy.tokens import Doc

from .findings import get_findings, get_flags, set_findings, set_flags
from .genre import get_genre, set_genre
from .relations import get_relations, set_relations

Doc.set_extension("relations", getter=get_relations, setter=set_relations, force=True)
Doc.set_extension("genre", getter=get_genre, setter=set_genre, force=True)
Doc.set_extension("findings", getter=get_findings, setter=set_findings, force=True)
Doc.set_extension("flags", getter=get_flags, setter=set_flags, force=True)
