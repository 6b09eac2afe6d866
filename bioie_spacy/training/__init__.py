"""Reading gold Docs, scoring, and the steps around `spacy train`."""
