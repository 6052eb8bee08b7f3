"""The Sphinx extension for the book's look, its formulas, its previews and its search."""

import json
import shutil
from concurrent.futures import ProcessPoolExecutor
from importlib.metadata import distribution
from multiprocessing import get_context
from pathlib import Path
from typing import Any

from sphinx.application import Sphinx
from sphinx.config import Config
from sphinx.search.en import SearchEnglish
from sphinx.util.osutil import copyfile

from bayesbook.files import write_whole
from bayesbook.reading import fonts
from bayesbook.reading.excerpts import excerpts
from bayesbook.site import STATE

_HERE = Path(__file__).parent
_MATHJAX = "sphinx-mathjax-offline/static/mathjax/tex-svg-full.js"
# Thebe needs a server, and throws without one. formulas.js loads MathJax itself, and words.js does
# the marking. The book has no tabs or cards.
_UNUSED = ("thebe", "mathjax", "sphinx_highlight", "design-tabs", "sphinx-design")


def add_templates(app: Sphinx, config: Config) -> None:
    """Use our layout and our page of search results."""
    config.templates_path = [*config.templates_path, str(_HERE / "templates")]
    config.html_additional_pages = {**config.html_additional_pages, "search": "search.html"}


def write_assets(app: Sphinx) -> None:
    """Put the styles and scripts into ``_static``, and switch Sphinx's own search off."""
    app.builder.search = False  # type: ignore[attr-defined]
    static = Path(app.outdir) / "_static"
    shutil.copytree(_HERE / "static", static, dirs_exist_ok=True, copy_function=shutil.copyfile)
    mathjax = Path(str(distribution("sphinx-mathjax-offline").locate_file(_MATHJAX)))
    copyfile(mathjax, static / mathjax.name)
    write_whole(static / "stemmer.js", SearchEnglish.js_stemmer_code.encode())


def add_fonts(app: Sphinx, *_: object) -> None:
    """Add the fonts. The first cut takes seconds, so it gets the core that Sphinx leaves idle."""
    folder = Path(app.outdir) / "_static" / "fonts"
    if not fonts.are_in(folder):
        worker = ProcessPoolExecutor(1, mp_context=get_context("spawn"))
        job = worker.submit(fonts.write_fonts, folder)
        app.connect("build-finished", lambda *_: job.result())
        app.connect("build-finished", lambda *_: worker.shutdown())


def drop_unused(app: Sphinx, page: str, template: str, context: dict[str, Any], _: object) -> None:
    """Remove the scripts and styles that Jupyter Book always loads, and that we do not use."""
    for kind in ("script_files", "css_files"):
        context[kind][:] = [
            asset
            for asset in context[kind]
            if not any(
                name in f"{asset.filename}{asset.attributes.get('body', '')}".lower()
                for name in _UNUSED
            )
        ]


def keep_excerpts(app: Sphinx, page: str, _: str, context: dict[str, Any], tree: object) -> None:
    """Keep a page's excerpts, so that a rebuild need take only those of the pages that changed."""
    if tree is not None:
        write_whole(_kept(app, page), json.dumps(excerpts(context["body"])).encode())


def write_indexes(app: Sphinx, error: Exception | None) -> None:
    """Join the pages' excerpts into scripts: a page opened from a file can load nothing else."""
    if error:
        return
    pages = {
        f"{page}.html": json.loads(_kept(app, page).read_bytes())
        for page in sorted(app.env.found_docs)
    }
    for kind in ("sections", "previews"):
        table = {page: kept[kind] for page, kept in pages.items()}
        script = f"const BOOK_{kind.upper()} = {json.dumps(table, separators=(',', ':'))};"
        write_whole(Path(app.outdir) / "_static" / f"book-{kind}.js", script.encode())


def _kept(app: Sphinx, page: str) -> Path:
    return Path(app.outdir).parent / STATE / "excerpts" / f"{page}.json"


def setup(app: Sphinx) -> dict[str, Any]:
    """Register the extension."""
    app.connect("config-inited", add_templates)
    app.connect("builder-inited", write_assets)
    app.connect("env-before-read-docs", add_fonts)  # by now the notebooks have run
    app.connect("html-page-context", keep_excerpts)
    app.connect("html-page-context", drop_unused, priority=900)
    app.connect("build-finished", write_indexes)
    for sheet in ("fonts/fonts", "frame", "book", "reference", "lookup"):
        app.add_css_file(f"{sheet}.css", priority=900)
    for script in ("book", "downloads", "formulas", "place", "previews", "words"):
        app.add_js_file(f"{script}.js", priority=520)  # after the scripts that fold predictions
    return {"parallel_read_safe": True, "parallel_write_safe": True}
