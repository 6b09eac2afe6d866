"""spaCy components. They hold the Doc logic and know nothing of files."""
