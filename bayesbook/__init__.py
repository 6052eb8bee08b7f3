"""Building the book: the ``bayesbook`` command, the Sphinx extension and the reader's edition."""

import gc
import sys


class BookError(Exception):
    """A command cannot do what was asked. The message gives the cause and the remedy."""


def save_time() -> None:
    """Spare this process two costs that buy it nothing. Call it before importing Jupyter."""
    # jsonschema would spend a second on an optional grammar that no notebook needs.
    sys.modules.setdefault("rfc3987_syntax", None)  # type: ignore[arg-type]
    # The collector would keep searching modules and pages that are still being loaded.
    gc.set_threshold(200_000)
