"""The ``bayesbook`` command. Each subcommand imports what it needs, so that all start quickly."""

import argparse
import shlex
import sys
from collections.abc import Sequence
from pathlib import Path

from bayesbook import BookError, save_time, site
from bayesbook.sources import BOOK, page_names


def main(arguments: Sequence[str] | None = None) -> int:
    """Run the command and return its exit status."""
    save_time()
    words = list(sys.argv[1:] if arguments is None else arguments)
    try:
        options = _parser(words).parse_args(words)
        options.run(options)
    except (BookError, OSError) as error:
        print(f"bayesbook: {error}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        return 130
    return 0


def _parser(words: Sequence[str]) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="bayesbook", description="Build or open the book.", allow_abbrev=False
    )
    subparsers = parser.add_subparsers(dest="command", required=True)
    commands = {}
    for run in (_build, _pdf, _lab, _homework, _edit, _refresh):
        name = run.__name__.removeprefix("_")
        commands[name] = subparsers.add_parser(
            name, help=run.__doc__, description=run.__doc__, allow_abbrev=False
        )
        commands[name].set_defaults(run=run, for_jupyter=[])

    for name, product in [("build", "html"), ("pdf", "book.pdf")]:
        where = f"write to DIR/_build/{product}"
        commands[name].add_argument(
            "--output", type=Path, default=Path(), metavar="DIR", help=where
        )
    commands["build"].add_argument(
        "--only", metavar="PREFIX", help="run just this chapter, such as 07"
    )

    lab = commands["lab"]
    lab.add_argument("folder", type=Path, nargs="?", metavar="DIR", help="your working folder")
    lab.add_argument("--without-solutions", action="store_true", help="copy the student edition")
    lab.add_argument("--copy-only", action="store_true", help="do not start JupyterLab")
    lab.add_argument(
        "--fresh", action="store_true", help="put new copies beside the files that are out of date"
    )
    if words and words[0] in ("lab", "edit"):
        from bayesbook import jupyter

        commands[
            words[0]
        ].epilog = "JupyterLab's options, such as --port 8890, are passed on to it."
        jupyter.add_options(commands[words[0]], words)

    homework = commands["homework"]
    homework.add_argument("chapter", type=int, metavar="CHAPTER", help="its number, such as 7")
    homework.add_argument("--seed", type=int, required=True, metavar="N", help="picks the numbers")
    homework.add_argument("--name", help="the assignment's name, such as chapter-07 by default")
    homework.add_argument(
        "--output", type=Path, default=Path(), metavar="DIR", help="write to DIR/source/NAME"
    )

    commands["refresh"].add_argument(
        "notebooks", type=Path, nargs="*", help="all of the book's by default"
    )
    return parser


def _build(options: argparse.Namespace) -> None:
    """Build the HTML book."""
    html = site.build(options.output, options.only)
    print(f"The book is at {(html / 'index.html').as_uri()}")


def _pdf(options: argparse.Namespace) -> None:
    """Build the book and print it as one PDF."""
    from bayesbook import browser, pdf

    if not browser.find_chromium():  # say so before the long build
        raise BookError(browser.MISSING)
    html = site.build(options.output)
    with browser.chromium() as running:
        pdf.print_book(running, html, page_names(), html.parent / "book.pdf")
    print(f"The PDF is at {html.parent / 'book.pdf'}")


def _lab(options: argparse.Namespace) -> None:
    """Copy the notebooks to a folder of your own, and open them in JupyterLab."""
    from bayesbook import jupyter, workspace

    if options.copy_only and options.for_jupyter:
        raise BookError(f"--copy-only starts no JupyterLab, so leave out {options.for_jupyter[0]}.")
    solutions = not options.without_solutions
    folder = (options.folder or workspace.default_folder(solutions)).expanduser().resolve()
    report = workspace.fill(folder, solutions, options.fresh)
    print(f"Copied {len(report.copied)} files to {folder}. Any others are as you left them.")
    if options.fresh:
        print("".join(f"  {name}\n" for name in report.copied), end="")
    if report.migrated:
        print("These copies from version 0.1 no longer read well, and are left as they are.")
        print("Beside each is a new one that does, with all your cells and edits:")
        print(*(f"  {old} -> {new}" for old, new in report.migrated.items()), sep="\n")
    if report.out_of_date:
        print("These are out of date:", *report.out_of_date, sep="\n  ")
        print(f"To get fresh ones beside them: bayesbook lab {shlex.quote(str(folder))} --fresh")
    sys.stdout.flush()
    if not options.copy_only:
        jupyter.launch(folder, options.for_jupyter, myst=False)


def _homework(options: argparse.Namespace) -> None:
    """For teachers: write a chapter's homework, with new numbers, as a source for nbgrader."""
    from bayesbook import homework

    path = homework.write(options.chapter, options.seed, options.output.expanduser(), options.name)
    print(f"Wrote {path}, which holds the answers. For the students' version, run this in")
    print(f"{path.parents[2].resolve()}: nbgrader generate_assignment {path.parent.name}")


def _edit(options: argparse.Namespace) -> None:
    """For authors: open the book's own sources in JupyterLab."""
    from bayesbook import jupyter

    jupyter.launch(BOOK, options.for_jupyter, myst=True)


def _refresh(options: argparse.Namespace) -> None:
    """For authors: run notebooks, store their text outputs, and print those that changed."""
    from bayesbook import notebooks, storage

    before = {
        path: notebooks.read(path) for path in options.notebooks or sorted(BOOK.glob("*.ipynb"))
    }
    for done, (path, after) in enumerate(notebooks.run_all(before, host="jupyter"), start=1):
        if storage.as_written(notebooks.read(path)) != storage.as_written(after):
            raise BookError(f"{path} was edited while it ran, and is left alone. Refresh it again.")
        changes = list(storage.changed_outputs(before[path], storage.for_storage(after)))
        notebooks.write(after, path)
        verdict = "these outputs changed" if changes else "no output changed"
        print(f"[{done}/{len(before)}] {path.name}: {verdict}", *changes, sep="\n", flush=True)
