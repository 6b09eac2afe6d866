"""Thinc architectures, which feed Docs to the networks."""
