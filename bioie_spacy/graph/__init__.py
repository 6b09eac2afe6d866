"""Relations merged over documents into a knowledge graph."""
