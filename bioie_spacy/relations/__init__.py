"""Candidate pairs, and what the relation network is told about them."""
