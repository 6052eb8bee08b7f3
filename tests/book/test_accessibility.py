"""axe-core on what surrounds the text. ``test_every_page.py`` runs it on the text itself."""

import pytest
from accessibility import EMPTY_DRAWINGS, serious_faults, violations
from contents import HTML


def test_faint_text_and_a_nameless_button_would_be_found(page):
    text = "<p>Plain</p>" * 9 + '<div style="background:#333"><p>Faint</p></div>'
    page.set_content(f"<main>{text}<button></button></main>")
    assert {rule for rule, *_ in serious_faults(page, "main")} == {"color-contrast", "button-name"}


@pytest.mark.parametrize("theme", ["light", "dark"])
def test_text_that_is_faint_in_one_theme_would_be_found(page, theme):
    style = f"<style>[data-theme={theme}] p {{ color: #ddd }}</style>"
    page.set_content(f"{style}<main><p>Faint</p></main>")
    assert [rule for rule, *_ in serious_faults(page, "main")] == ["color-contrast"]


def test_axe_finds_nothing_serious_in_the_search_or_the_sidebar(page):
    page.goto((HTML / "search.html").as_uri() + "?q=softmax")
    assert not list(serious_faults(page, "body"))


def test_axe_finds_nothing_serious_in_a_preview(page):
    page.goto((HTML / "book" / "02-sufficient-statistics.html").as_uri())
    page.locator("a.previewed:visible").first.focus()
    assert not list(serious_faults(page, "#preview"))


def test_axe_finds_nothing_on_the_stage(page):
    page.goto((HTML / "book" / "04-perceptron-realization.html").as_uri())
    page.evaluate("MathJax.startup.promise")
    page.evaluate(EMPTY_DRAWINGS)
    page.locator(".explorer[data-ready] .explorer-present").first.dispatch_event("click")
    while page.get_by_role("button", name="Previous").is_enabled():
        page.keyboard.press("PageUp")
    while page.get_by_role("button", name="Next").is_enabled():
        context = {"include": ["dialog.presenting"], "exclude": [".stage svg"]}
        assert not violations(page, context)
        page.keyboard.press("PageDown")
