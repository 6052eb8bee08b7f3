"""A real browser, with the network off."""

import os

import firefox as firefoxes
import pytest

from bayesbook import browser as browsers


@pytest.fixture(scope="module")
def browser(request):
    if not browsers.find_chromium():
        (pytest.fail if os.environ.get("CI") else pytest.skip)(browsers.MISSING)
    with browsers.chromium(*getattr(request.module, "CHROMIUM_OPTIONS", [])) as running:
        yield running


@pytest.fixture
def page(browser):
    """A tab. The test fails if it throws a script error or asks for anything outside."""
    tab = browser.new_page(viewport={"width": 1400, "height": 900})
    faults = browsers.stay_local(tab)
    tab.on("pageerror", lambda error: faults.append(str(error)))
    yield tab
    tab.close()
    assert not faults


@pytest.fixture(scope="module")
def firefox(tmp_path_factory):
    if not firefoxes.find_firefox():
        (pytest.fail if os.environ.get("CI") else pytest.skip)(firefoxes.MISSING)
    with firefoxes.firefox(tmp_path_factory.mktemp("firefox")) as running:
        yield running


@pytest.fixture
def firefox_page(firefox):
    """A tab of Firefox, which fails a test as ``page`` does. A module's tabs share storage."""
    firefox.faults.clear()
    tab = firefox.new_page()
    yield tab
    tab.close()
    assert not firefox.faults


@pytest.fixture(params=["page", "firefox_page"], ids=["chromium", "firefox"])
def tab(request):
    """A tab of each browser in turn."""
    return request.getfixturevalue(request.param)
