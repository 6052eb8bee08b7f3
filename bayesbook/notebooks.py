"""Running notebooks, and the form in which they are stored."""

import os
from collections.abc import Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor, as_completed
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import nbformat
from nbclient import NotebookClient
from nbclient.exceptions import CellExecutionError, CellTimeoutError, DeadKernelError
from nbformat import NotebookNode, v4
from traitlets.config import Config

from bayesbook import BookError
from bayesbook.files import write_whole
from lib.widgets.host import HOST_VARIABLE

_ONE_THREAD = {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"}


def read(path: Path) -> NotebookNode:
    """Load a notebook."""
    try:
        notebook: NotebookNode = nbformat.read(path, as_version=4)  # type: ignore[no-untyped-call]
    except (ValueError, AttributeError, nbformat.ValidationError) as error:
        raise BookError(f"{path} is not a notebook: {error}") from None
    return notebook


def write(notebook: NotebookNode, path: Path) -> None:
    """Save a notebook."""
    write_whole(path, as_bytes(notebook))


def as_bytes(notebook: NotebookNode) -> bytes:
    """The content of a notebook's file."""
    return f"{nbformat.writes(notebook)}\n".encode()  # type: ignore[no-untyped-call]


def run_all(paths: Iterable[Path], host: str) -> Iterator[tuple[Path, NotebookNode]]:
    """Run notebooks in fresh kernels, one a core, and yield each as it finishes."""
    pool = ThreadPoolExecutor(min(os.cpu_count() or 1, 4))
    try:
        running = {pool.submit(_run, path, host): path for path in paths}
        for future in as_completed(running):
            yield running[future], future.result()
    finally:
        pool.shutdown(cancel_futures=True)


def _run(path: Path, host: str) -> NotebookNode:
    notebook = read(path)
    environment = {**os.environ, **_ONE_THREAD, HOST_VARIABLE: host}
    with TemporaryDirectory() as private:
        # Sockets in a private folder: kernels that start together cannot pick the same port.
        sockets = {"transport": "ipc", "ip": f"{private}/kernel"} if os.name == "posix" else {}
        client = NotebookClient(
            notebook,
            config=Config(KernelManager=sockets),
            timeout=600,
            record_timing=False,
            store_widget_state=False,
            coalesce_streams=True,
        )
        try:
            client.execute(cwd=path.parent, env=environment)
        except (CellExecutionError, CellTimeoutError, DeadKernelError) as error:
            raise BookError(f"{path.name}: {error}") from None
    for cell in notebook.cells:
        for output in cell.get("outputs", []):
            # IPython reports a failure to display a value as an output, and carries on.
            if output.output_type == "error" and "raises-exception" not in tags(cell):
                raise BookError(f"{path.name}: " + "\n".join(output.traceback))
    return notebook


def tags(cell: Any) -> list[str]:
    """The tags of a cell."""
    return list(cell.metadata.get("tags", []))


def new_cell(kind: str, identifier: str, source: str, **metadata: object) -> NotebookNode:
    """A cell of "code" or "markdown"."""
    new = v4.new_code_cell if kind == "code" else v4.new_markdown_cell
    cell: NotebookNode = new(source, id=identifier, metadata=metadata)  # type: ignore[no-untyped-call]
    return cell
