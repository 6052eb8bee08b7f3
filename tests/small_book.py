"""A book of two small chapters that has one of everything a reader can do."""

import os
import shutil
import subprocess
import sys

from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

from bayesbook import notebooks, site, storage
from bayesbook.sources import ROOT

FRESH = """\
def heads(n):
    return answer(
        f"What is the chance of {n} heads?",
        0.5**n,
        mistakes={"You divided.": 0.5 / (n + 1)},
        statement=f"A fair coin is tossed {n} times.",
        worked=f"It is 1/2 to the power {n}, or {0.5**n:.3g}.",
    )


tosses = 2
fresh(heads, n=range(tosses, 30))"""
CODE = '''\
def spread(x):
    """Return the standard deviation of the numbers in the array x, dividing by their count."""
    return np.sqrt(np.mean((x - x.mean()) ** 2))


def no_root(x):
    """That is the variance."""
    return np.var(x)


code_exercise(spread, [(np.array([1, 5]),), (np.array([3.0]),)], np.std, [no_root])'''


def text(source, *tags):
    return new_markdown_cell(source, metadata={"tags": list(tags)})


def code(source, *tags):
    return new_code_cell(source, metadata={"tags": list(tags)})


def exercise(label, level, *answers):
    return [
        text(f"```{{exercise}} Title\n:label: {label}\n:class: {level}\n\nFind $x$ for two.\n```"),
        text("Think of $x^2$.", "hint"),
        *(code(answer, "answer") for answer in answers),
        text(f"```{{solution}} {label}\n:class: dropdown\n\nIt is 0.25.\n```", "solution"),
    ]


IMPORTS = "import numpy as np\nfrom lib.widgets import answer, code_exercise, fresh"
PAGES = {
    "index": [text("# Welcome")],
    "01-first": [
        text("# First"),
        code(IMPORTS),
        code("x = np.random.default_rng(1).normal(size=3)\nprint(x)\nx.sum().round(3)"),
        code("print(x.max())"),
        text("Which is larger?\n\n- The mean $\\mu$\n- The median", "predict"),
        text("An explorer would be here."),
        text("The mean is larger.", "reveal"),
        code("assert x.size == 3", "check"),
        code("print(x.mean())", "reveal"),
        text("## Exercises"),
        *exercise("ex-heads", "easy", FRESH),
        code("print(0.5**tosses)", "solution"),
        *exercise("ex-spread", "medium", CODE),
        code("print(spread(np.arange(3)))", "solution"),
        *exercise("ex-proof", "open"),
    ],
    "02-second": [
        text("# Second"),
        code(IMPORTS),
        *exercise("ex-pair", "hard", 'answer("One?", 1)', 'answer("Two?", 2)'),
    ],
}


def build(folder, **environment):
    """Build it in a folder with the real settings, and return the finished process."""
    (folder / "book").mkdir(parents=True, exist_ok=True)
    shutil.copy(ROOT / "_config.yml", folder)
    (folder / "_toc.yml").write_text(
        "format: jb-book\nroot: book/index\noptions:\n  numbered: true\n"
        "chapters:\n- file: book/01-first\n- file: book/02-second\n"
    )
    for name, cells in PAGES.items():
        notebook = storage.for_storage(new_notebook(cells=cells))
        notebooks.write(notebook, folder / "book" / f"{name}.ipynb")
    return subprocess.run(
        [sys.executable, "-c", site.JUPYTER_BOOK, "build", str(folder), "-W", "-n"],
        env={**os.environ, "PYTHONPATH": str(ROOT), **environment},
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        check=False,
    )
