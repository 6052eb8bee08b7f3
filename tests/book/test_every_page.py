"""What holds of every built page. Opening one is slow, so its tests share a tab, in this order."""

import ast
import re

import pytest
from accessibility import NEXT_FRAME, NO_TRANSITIONS, serious_faults
from contents import HTML, NOTEBOOKS, PAGES
from page_python import run
from playwright.sync_api import expect
from stored_exercises import boxes, exercises

from bayesbook.browser import stay_local

#: Each page starts Python for a few runs, too few to repay the optimizing of its WebAssembly.
CHROMIUM_OPTIONS = ["--js-flags=--liftoff-only"]
OPEN_SOLUTIONS = """document.querySelectorAll(".solution.toggle-hidden .admonition-title")
    .forEach(title => title.click())"""
#: Of the parts that show, those that are off the screen, covered, or cut off by a box.
OUT_OF_VIEW = """(root, parts) => [...root.querySelectorAll(parts)].filter(part => {
    const {left, top, right, bottom, height} = part.getBoundingClientRect();
    const shows = y => part.contains(document.elementFromPoint((left + right) / 2, y));
    return height && (left < 0 || right > innerWidth || !shows(top + 2) || !shows(bottom - 2));
}).map(part => part.outerHTML.slice(0, 80))"""
SMALLEST_LABEL = """root => Math.min(...[...root.querySelectorAll(".picture-panels text")].map(
    text => parseFloat(text.style.fontSize) * text.ownerSVGElement.getScreenCTM().a))"""
EXPLORER = (
    ".picture-panels > svg, input, .explorer-readout, [data-control] button, [data-positions]"
)


@pytest.fixture(scope="module", params=PAGES)
def name(request):
    return request.param


@pytest.fixture(scope="module")
def opened(browser, name):
    tab = browser.new_page(viewport={"width": 1280, "height": 720})  # a lecturer's
    faults = stay_local(tab)
    tab.on("pageerror", lambda error: faults.append(str(error)))
    tab.goto((HTML / "book" / f"{name}.html").as_uri())
    tab.add_style_tag(content=NO_TRANSITIONS)  # each frame of a sliding side bar is a new layout
    tab.evaluate("window.MathJax?.startup?.promise")
    expect(tab.locator(".explorer:not([data-ready])")).to_have_count(0)
    yield tab, faults
    tab.close()


@pytest.fixture
def page(opened):
    """The tab. A script error or an outside request fails the test."""
    tab, faults = opened
    yield tab
    tab.keyboard.press("Escape")
    assert not faults


@pytest.fixture
def phone(page):
    page.set_viewport_size({"width": 390, "height": 800})
    page.evaluate(NEXT_FRAME)
    return page


def stored(find, name):
    return [each for path in NOTEBOOKS if path.stem == name for each in find(path)]


def drawing(explorer):
    return explorer.locator(".picture-panels").inner_html()


def test_it_is_small_and_its_formulas_and_sliders_work(page, name):
    assert (HTML / "book" / f"{name}.html").stat().st_size < 1_500_000
    assert not page.locator(".math:not(:has(mjx-container))").count()
    assert not page.locator("[data-mml-node=merror], mjx-container [fill=red]").count()
    assert "Run the cell to" not in "".join(page.locator(".cell_output").all_inner_texts())
    for anchor in page.locator(".picture").evaluate_all("all => all.map(picture => picture.id)"):
        assert page.locator(f"[id='{anchor}']").count() == 1, anchor

    for explorer in page.locator(".explorer").all():
        start = drawing(explorer)
        for slider in explorer.locator("[type=range]:visible").all():
            slider.press("Home")
            low = drawing(explorer)
            slider.press("End")
            assert drawing(explorer) != low
            explorer.locator("button", has_text="Reset").press("Enter")
            assert drawing(explorer) == start


def test_each_explorer_and_theorem_is_presented_whole_and_large(page):
    slides = page.locator(".explorer, .proof:is(.theorem, .proposition, .lemma, .corollary)")
    if not page.locator(".explorer").count():
        assert not page.locator(".explorer-present").count()
        return
    names, stage = slides.evaluate_all("all => all.map(each => each.id)"), page.locator(".stage")
    page.locator(".explorer-present").first.dispatch_event("click")
    while stage.get_by_role("button", name="Previous").is_enabled():
        page.keyboard.press("PageUp")
    for slide in names:
        assert stage.locator(".stage-slide > *").get_attribute("id") == slide
        if stage.locator(".explorer").count():
            assert not stage.locator("figcaption:visible, .explorer-readout:visible").count()
            page.keyboard.press("r")
            assert stage.evaluate(SMALLEST_LABEL) >= 11, slide
        parts = f"{EXPLORER}, h2, .stage-bar button, .proof > section"
        assert not stage.evaluate(OUT_OF_VIEW, parts), slide
        page.keyboard.press("PageDown")


def test_a_link_shows_all_of_an_explorer(page):
    page.add_style_tag(content="html { scroll-behavior: auto !important }")
    page.evaluate("history.replaceState(null, '', location.pathname)")
    for explorer in page.locator(".explorer").all():
        explorer.evaluate(
            """figure => new Promise(done => {
                addEventListener("hashchange", () => requestAnimationFrame(done), {once: true});
                location.hash = figure.id;
            })"""
        )
        assert not explorer.evaluate(OUT_OF_VIEW, EXPLORER), explorer.get_attribute("id")


def test_the_answer_that_a_solution_prints_is_right_in_its_box(page, name):
    for label, key, printed in stored(boxes, name):
        box = page.locator(f"#{label} .answer")
        box.locator("input").fill(next(text for text in printed if key.verdict(text) == "right"))
        box.locator("input").press("Enter")
        assert box.locator("output").get_attribute("class") == "right", label


def test_the_pages_python_marks_each_exercise_and_prints_what_the_book_shows(page, name):
    for label, exercise in stored(exercises, name):
        for task in exercise.tasks():
            home = f"#{label}"
            assert run(page, home)[0] == "wrong", label
            for source in task["wrong"]:
                words = " ".join(ast.get_docstring(ast.parse(source).body[-1]).split())
                verdict, said = run(page, home, source)
                assert verdict == "wrong" and words in said, said
            verdict, said = run(page, home, task["solution"])
            assert verdict == "right", said
    for cell in page.locator(".tag_runnable").all():
        shown = "".join(cell.locator(".cell_output pre").all_text_contents()).rstrip()
        cell.get_by_text("Edit and run").dispatch_event("click")  # it may be inside a fold
        kind = re.search(r"code-\w+", cell.get_attribute("class"))[0]
        assert run(page, f".{kind}") == ("", shown)


def test_a_phone_shows_legible_labels(phone):
    for picture in phone.locator(".picture:visible").all():
        assert picture.evaluate(SMALLEST_LABEL) >= 9.5, picture.get_attribute("id")


def test_it_fits_a_phone_with_the_solutions_open(phone):
    phone.evaluate(OPEN_SOLUTIONS)
    assert not phone.locator(".solution.toggle-hidden").count()
    phone.wait_for_function("document.documentElement.scrollWidth <= 390")
    shrunk = phone.locator("mjx-container > svg:visible").evaluate_all(
        "all => all.map(svg => svg.getBoundingClientRect().width / svg.width.baseVal.value)"
    )
    assert min(shrunk, default=1) > 0.6, "a formula is too small to read on a phone: break it"


def test_axe_finds_nothing_serious_in_light_or_dark(page):
    page.evaluate(OPEN_SOLUTIONS)
    assert not list(serious_faults(page, ".bd-article"))
