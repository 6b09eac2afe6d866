"""The patterns of each field. They propose and normalise values, and choose none."""
