"""Builds the HTML book."""

import os
import subprocess
import sys
from pathlib import Path

from bayesbook import BookError
from bayesbook.sources import BOOK, ROOT

#: The folder in ``_build`` that holds the notebooks' results, and marks the build as this book's.
STATE = ".bayesbook"
#: The variable that tells the Sphinx extension to run only the notebooks with this prefix.
ONLY = "BAYESBOOK_ONLY"
#: The Python code that starts Jupyter Book's command.
JUPYTER_BOOK = (
    "import bayesbook; bayesbook.save_time(); from jupyter_book.cli.main import main; main()"
)


def build(output: Path, only: str | None = None) -> Path:
    """Build the book under ``output/_build``, with warnings as errors, and return its HTML folder.

    With ``only``, just the notebooks whose names start with it are run. The others show their
    results from earlier builds or else their stored text, which makes a quick preview.
    """
    names = sorted(path.name for path in BOOK.glob("*.ipynb"))
    if only and not any(name.startswith(only) for name in names):
        raise BookError(f"No notebook's name starts with {only!r}. There are: {', '.join(names)}.")
    folder = output.expanduser().resolve() / "_build"
    if not _is_ours(folder):
        raise BookError(
            f"{folder} holds something other than this book, and is left alone. "
            "Name another folder with --output."
        )
    (folder / STATE).mkdir(parents=True, exist_ok=True)
    options = ["--path-output", str(folder.parent), "-W", "-n", "--keep-going"]
    # Sphinx warns about a page only when it reads it, so a failed build must not be built upon.
    succeeded = folder / STATE / "succeeded"
    if not succeeded.exists():
        options.append("--all")
    succeeded.unlink(missing_ok=True)
    # With -P, a package in the current folder cannot stand in for ours.
    command = [sys.executable, "-P", "-c", JUPYTER_BOOK, "build", str(ROOT), *options]
    if subprocess.run(command, env={**os.environ, ONLY: only or ""}, check=False).returncode:
        raise BookError("The build failed. The first warning or error above says why.")
    succeeded.touch()
    return folder / "html"


def _is_ours(folder: Path) -> bool:
    """Whether a ``_build`` is empty, or was last written by a version of this command."""
    front = folder / "html" / "index.html"
    if front.exists():
        ours = all((front.parent / "_static" / name).exists() for name in ("book.js", "widgets.js"))
        return ours and b"url=book/index.html" in front.read_bytes()
    caches = folder.glob(".jupyter_cache/" + "[0-9a-f]" * 16)  # as version 0.1 named them
    contents = {path.name for path in folder.glob("*")} - {".DS_Store", ".gitignore", ".gitkeep"}
    return not contents or STATE in contents or any(caches)
