"""The public corpora and vocabularies that the shipped pipeline is built from."""
