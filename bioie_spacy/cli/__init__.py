"""The `bioie` command."""
