"""Conditions on a document's metadata, such as "year>=2015" and "species=Humans"."""

import operator
import re
from dataclasses import dataclass
from typing import Any

from ..formats.record import InputError, Record

FORM = re.compile(r"\s*([^<>=!]+?)\s*(<=|>=|!=|=|<|>)\s*(.*?)\s*")
TESTS = {
    "=": operator.eq,
    "!=": operator.eq,
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
}
NUMBER = re.compile(r"-?\d+(?:\.\d+)?")


@dataclass
class Condition:
    """A list meets it if any member does, and meets "!=" if none is equal. Case doesn't count."""

    key: str
    sign: str
    value: str
    seen: bool = False  # Whether any record has had the key.

    @classmethod
    def parse(cls, written: str) -> "Condition":
        if not (match := FORM.fullmatch(written)):
            raise InputError(f'write "{written}" like year>=2015 or species=Humans')
        return cls(match[1].lower(), match[2], match[3])

    def __call__(self, record: Record) -> bool:
        meta = {key.lower(): value for key, value in record.meta.items()}
        self.seen |= self.key in meta
        given = meta.get(self.key)
        values = given if isinstance(given, list) else [] if given in (None, "") else [given]
        return any(map(self.holds, values)) != (self.sign == "!=")

    def holds(self, value: Any) -> bool:
        pair = [str(value).lower(), self.value.lower()]
        return TESTS[self.sign](*(map(float, pair) if all(map(NUMBER.fullmatch, pair)) else pair))
