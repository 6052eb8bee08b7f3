"""The lines that mean the same thing throughout the book."""

from typing import Any

from lib.widgets.theme import CLASS_COLORS, CLASS_LINES, GOLD, INK, VIOLET

_ON_TOP = 2.1  # a broken line lies over the solid ones, so that both show where they coincide

#: The line of the Bayes error, or of any other truth that a learned rule aims at.
FLOOR: dict[str, Any] = {"color": INK, "linestyle": ":", "linewidth": 1.2, "zorder": _ON_TOP}
#: The lines of an estimate that uses the ancillary variable, and of one that does not.
WITH_Z: dict[str, Any] = {"color": VIOLET, "linestyle": "-"}
WITHOUT_Z: dict[str, Any] = {"color": GOLD, "linestyle": "--", "zorder": _ON_TOP}


def class_style(index: int) -> dict[str, Any]:
    """The colour and line style that class ``index`` has throughout the book."""
    return {"color": CLASS_COLORS[index], "linestyle": CLASS_LINES[index]}
