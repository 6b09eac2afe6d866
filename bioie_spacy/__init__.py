"""The library behind the `en_bioie` pipeline."""
