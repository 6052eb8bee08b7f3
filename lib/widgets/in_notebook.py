"""What the cells of a reader's notebook call. Each call carries all that it marks by.

Readers keep these calls in their files, so the names, the arguments and the packed forms must
always be understood. Nothing here is a widget: an output survives saving, and needs no kernel.
"""

import base64
import dis
import inspect
import json
import math
import textwrap
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from html import escape
from typing import Any, SupportsFloat

from lib.widgets import marker
from lib.widgets.grammar import read_number
from lib.widgets.host import Bundle
from lib.widgets.marking import MESSAGES, Key, read_as

Typed = str | SupportsFloat | None

# Jupyter calls a cell dirty if it was edited since it ran. Voilà shows no input to answer in.
_STYLE = (
    "<style>.jp-mod-dirty .bayesbook-mark > *, .jp-mod-noInput .mark-empty > b { display: none }"
    '.jp-mod-dirty .bayesbook-mark::after { content: "Edited. Run the cell to mark it." }</style>'
)


@dataclass(frozen=True, repr=False)
class Report:
    """A verdict in words, with what goes before and after it. It shows itself."""

    verdict: str
    words: str
    problem: str = ""
    more: str = ""  # HTML

    def __repr__(self) -> str:
        return f"{self.problem}\n{self.words}".strip()

    def _repr_mimebundle_(self, **_: object) -> Bundle:
        first, _newline, rest = map(escape, self.words.partition("\n"))
        problem = f"<p>{escape(self.problem)}</p>" * bool(self.problem)
        said = f"<b>{first}</b>" + f"<pre>{rest}</pre>" * bool(rest)
        box = f'<div class="bayesbook-mark mark-{self.verdict}">{said}{self.more}</div>'
        return {"text/html": _STYLE + _without_formulas(problem + box)}


def mark(answer: Typed, key: str) -> Report:
    """Mark an answer to an exercise, and say how it was read.

    Parameters
    ----------
    answer
        A number, or text such as ``"17,000"``, ``"4/e"`` or ``"n = 126"``.
    key
        The exercise's key, as its cell gives it.

    Examples
    --------
    >>> from lib.widgets import answer
    >>> mark("1/4", key=answer("What is the chance of two heads?", 0.5**2).pack())
    ✓ Right. Read as 0.25.
    """
    marked = Key.unpack(key).mark(_as_text(answer))
    return Report(marked.verdict, repr(marked))


def new_numbers(problem: int, answer: Typed, keys: str) -> Report:
    """State one of an exercise's other problems, mark the answer, and fold the working."""
    problems = dict(enumerate(unpack(keys), start=1))
    if problem not in problems:
        raise ValueError(f"Choose a problem from 1 to {len(problems)}, not {problem!r}.")
    key = Key(*problems[problem])
    marked = key.mark(_as_text(answer))
    asked = f"Problem {problem}. {key.statement} {key.question} Give {key.precision}."
    worked = _fold("Worked answer", f"<p>{escape(key.worked)}</p>") * bool(key.worked)
    return Report(marked.verdict, repr(marked), asked, worked)


def mark_code(function: Any, task: str) -> Report:
    """Mark a function on an exercise's cases, and keep the code that earned the mark."""
    if _does_nothing(function):
        return Report("empty", MESSAGES["empty"])
    try:
        source = textwrap.dedent(inspect.getsource(function))
    except (OSError, TypeError):  # it was not written in a cell or a file
        source = ""
    right, words = marker.mark_function(function, unpack(task))
    marked = _fold("The code that was marked", f"<pre>{escape(source)}</pre>") * bool(source)
    return Report("right" if right else "wrong", words, more=marked)


def read_back(answer: Typed) -> None:
    """Print how an answer is read, without marking it."""
    number = read_number(_as_text(answer))
    print(MESSAGES["unread"] if math.isnan(number) else read_as(number))


@contextmanager
def folded(title: str) -> Iterator[None]:
    """Put whatever the block prints or displays into a closed fold."""
    from IPython.display import display
    from IPython.utils.capture import capture_output

    with capture_output(stderr=False) as caught:
        yield
    printed = [{"text/plain": caught.stdout}] * bool(caught.stdout)
    for data in [*printed, *(output.data for output in caught.outputs)]:
        html = data.get("text/html", f"<pre>{escape(data.get('text/plain', ''))}</pre>")
        display({**data, "text/html": html and _fold(title, html)}, raw=True)  # type: ignore[no-untyped-call]


def pack(data: object) -> str:
    """Plain data as letters that give nothing away at a glance. It is not a secret."""
    text = json.dumps(data, separators=(",", ":"), ensure_ascii=False, sort_keys=True)
    return base64.urlsafe_b64encode(zlib.compress(text.encode(), 9)).decode()


def unpack(packed: str) -> Any:
    """The data that `pack` was given."""
    try:
        return json.loads(zlib.decompress(base64.urlsafe_b64decode(packed)))
    except (ValueError, zlib.error):
        raise ValueError("This cell's key was altered: undo that, or copy it afresh.") from None


def _as_text(answer: Typed) -> str:
    if answer is None or isinstance(answer, str):
        return answer or ""
    try:
        return repr(float(answer))
    except TypeError:
        raise ValueError(f"The answer must be one number, not {answer!r}.") from None


def _does_nothing(function: Any) -> bool:
    """Whether a function only returns None, as the starter does."""
    return inspect.isfunction(function) and all(
        step.argval is None or step.opname == "RESUME" for step in dis.get_instructions(function)
    )


def _fold(title: str, html: str) -> str:
    return f"<details><summary><b>{escape(title)}</b></summary>{html}</details>"


def _without_formulas(html: str) -> str:
    """Jupyter would set the text between two dollar signs as a formula."""
    return html.replace("$", "<span>$</span>")
