"""Holds an explorer's readout to numbers that were worked out without ``lib``.

``test_every_picture.py`` fails for any explorer that no function in this folder is registered for.
"""

import re
from unicodedata import normalize

import pytest

CHECKED = set()
NUMBER = re.compile(r"(?<![\w.])(-?\d+(?:,\d{3})*(?:\.(\d+))?)(?: × 10([⁻⁰¹²³⁴-⁹]+))?(%?)")


def printed_numbers(text):
    """Each number in a sentence, with half a unit of its last digit."""
    for digits, decimals, power, percent in NUMBER.findall(text.replace("−", "-")):
        scale = 10.0 ** int(normalize("NFKC", power).replace("−", "-") or 0) / (
            100 if percent else 1
        )
        yield float(digits.replace(",", "")) * scale, 0.5001 * 10.0 ** -len(decimals) * scale


def assert_reads(readout, expected):
    """Every number of the readout, in order, is the expected one rounded. Words must occur.

    A simulated number is expected as ``pytest.approx(value, abs=...)``.
    """
    assert all(word in readout for word in expected if isinstance(word, str)), (readout, expected)
    numbers = [value for value in expected if not isinstance(value, str)]
    printed = list(printed_numbers(readout))
    assert expected and len(printed) == len(numbers), (readout, expected)
    for (shown, rounding), value in zip(printed, numbers, strict=True):
        loose = isinstance(value, type(pytest.approx(0)))
        assert shown == (value if loose else pytest.approx(value, abs=rounding)), (readout, value)


def checks_readout(explorer, *states, arguments=tuple):
    """Turn ``expected(**state)``, which lists what the readout says, into a test of each state.

    ``expected`` receives every slider's value. ``arguments()`` gives the explorer's own arguments.
    """

    def decorate(expected):
        assert expected.__name__.startswith("test_"), "pytest would not run it"
        CHECKED.add(explorer)

        def test():
            picture = explorer(*arguments())
            moved = [picture.at(**state) for state in states]
            for each in moved:
                assert_reads(each.readout, expected(**each.state))
            assert len({each.readout for each in moved}) >= 2, "check two states that differ"

        return test

    return decorate
