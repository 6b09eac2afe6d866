"""Mentions that name several concepts at once."""

import re

CONJUNCTION = re.compile(r",?\s+(?:and/or|and|or)\s+|,\s+|\s*/\s*")


def readings(name: str) -> list[list[str]]:
    """The ways to read a coordination as separate names. There are none for any other name.

    "renal and hepatic failure" shares its end, "cancer of the lung or liver" its start, and
    "nausea and vomiting" nothing.
    """
    parts = [part.split() for part in CONJUNCTION.split(name) if part.strip()]
    if not 2 <= len(parts) <= 8:
        return []
    first, last = parts[0], parts[-1]
    ways = [[[*part, *last[i:]] for part in parts[:-1]] + [last] for i in range(1, len(last))]
    ways += [[first] + [[*first[:i], *part] for part in parts[1:]] for i in range(1, len(first))]
    return [[" ".join(words) for words in way] for way in [*ways, parts]]
