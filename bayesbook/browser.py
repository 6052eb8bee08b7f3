"""Headless Chromium that cannot reach the network."""

import os
import re
import shutil
from collections.abc import Iterator
from contextlib import contextmanager

from playwright.sync_api import Browser, Page, Route, sync_playwright

_NAMES = (
    "chromium-headless-shell",  # it builds no window, so a tab opens in a tenth of the time
    "chromium",
    "chromium-browser",
    "google-chrome",
    "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
    r"C:\Program Files\Google\Chrome\Application\chrome.exe",
    r"C:\Program Files (x86)\Microsoft\Edge\Application\msedge.exe",
)
# The headless shell would otherwise round each letter's width, which spaces a PDF's words unevenly.
_OPTIONS = ["--font-render-hinting=none"]
# An address with a host that is not this machine. A pattern is matched without waking Python.
_OUTSIDE = re.compile(r"^\w+://(?!/|(127\.0\.0\.1|localhost)(:\d+)?/)")
MISSING = "Chromium was not found. Install it or Chrome, or set CHROMIUM to the program's path."


def find_chromium() -> str | None:
    """The browser named by the ``CHROMIUM`` variable, or else an installed one."""
    names = [os.environ["CHROMIUM"]] if "CHROMIUM" in os.environ else _NAMES
    return next(filter(None, map(shutil.which, names)), None)


@contextmanager
def chromium(*options: str) -> Iterator[Browser]:
    """Start the browser with any further options of its own, and close it afterwards."""
    if not (program := find_chromium()):
        raise FileNotFoundError(MISSING)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program, args=[*_OPTIONS, *options])


def stay_local(page: Page) -> list[str]:
    """Abort the page's requests to other machines, and return the list that records them."""
    refused: list[str] = []

    def refuse(route: Route) -> None:
        refused.append(route.request.url)
        route.abort()

    page.route(_OUTSIDE, refuse)
    return refused
