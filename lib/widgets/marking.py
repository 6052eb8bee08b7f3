"""The key to a numerical question, and the marking of an answer against it.

``static/answers.js`` marks in the same way, with the key and the messages that are defined here.
"""

import base64
import json
import math
import zlib
from collections.abc import Sequence
from dataclasses import astuple, dataclass

from lib.widgets.grammar import read_number, readings

MESSAGES = {
    "right": "✓ Right.",
    "close": "✗ Close, but not to the digits asked for.",
    "wrong": "✗ Not yet. Try again, or open the solution.",
    "unread": "That could not be read. Write it like 0.25, 1/4, 25%, 2.5e-1 or 1/sqrt(16).",
    "empty": "No answer yet.",
}


def read_as(number: float) -> str:
    """The sentence that tells the reader which number was understood."""
    return f"Read as {number + 0.0:.10g}.".replace(" -", " −")


@dataclass(frozen=True, repr=False)
class Mark:
    """A verdict on an answer."""

    verdict: str
    reading: float = math.nan
    slip: str = ""

    def __repr__(self) -> str:
        said = f"✗ {self.slip}" if self.slip else MESSAGES[self.verdict]
        return said if math.isnan(self.reading) else f"{said} {read_as(self.reading)}"


@dataclass(frozen=True, repr=False)
class Key:
    """A question, its answer, and how far from that a right answer may be.

    Each of ``mistakes`` is a likely wrong answer, its own tolerance, and what went wrong.
    ``statement`` and ``worked`` are the problem and its solution, if its numbers can change.
    """

    question: str
    value: float
    tolerance: float
    precision: str
    mistakes: Sequence[tuple[float, float, str]] = ()
    statement: str = ""
    worked: str = ""

    def mark(self, text: str) -> Mark:
        """Mark what the reader typed as right, close, wrong, unread or empty."""
        if math.isnan(first := read_number(text)):
            return Mark("unread" if text.strip() else "empty")
        targets = [
            ("right", self.value, self.tolerance, ""),
            *(("wrong", *mistake) for mistake in self.mistakes),
            ("close", self.value, 10 * self.tolerance, ""),
        ]
        for verdict, value, tolerance, slip in targets:
            for reading in readings(text):
                if abs(reading - value) <= tolerance:
                    return Mark(verdict, reading, slip)
        return Mark("wrong", first)

    def verdict(self, text: str) -> str:
        """The verdict of ``mark`` alone."""
        return self.mark(text).verdict

    def pack(self) -> str:
        """The key as letters that give nothing away at a glance. It is not a secret.

        Readers' notebooks store this form, so ``unpack`` must always read it.
        """
        fields = json.dumps(astuple(self), separators=(",", ":"), ensure_ascii=False).encode()
        return base64.urlsafe_b64encode(zlib.crc32(fields).to_bytes(4) + fields).decode()

    @staticmethod
    def unpack(packed: str) -> "Key":
        """The key that ``pack`` wrote."""
        try:
            data = base64.urlsafe_b64decode(packed)
        except ValueError:
            data = b""
        if zlib.crc32(data[4:]).to_bytes(4) != data[:4]:
            raise ValueError("This answer's key was altered: undo the change, or copy it afresh.")
        return Key(*json.loads(data[4:]))
