"""Vocabularies, and the look-up of names in them."""
