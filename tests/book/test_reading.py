"""Reading the built book from files: its type, numbers, previews, search, phone and paper.

Opening a page is slow, so tests share a tab of one chapter, and one of the search, where they can.
"""

import base64
import gzip
import json
import re
from functools import cache
from html import unescape

import pytest
from contents import CHAPTERS, HTML, PAGES
from fontTools.ttLib import TTFont
from playwright.sync_api import expect
from pypdf import PdfReader

from bayesbook.browser import stay_local
from bayesbook.pdf import print_book
from bayesbook.prose import outline

CHAPTER = "02-sufficient-statistics"
WIDE = {"width": 1400, "height": 900}
PHONE = {"width": 390, "height": 800}
SETTLED = """async () => {
  await MathJax.startup?.promise;
  await document.fonts.ready;
  await new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)));
}"""
IN_VIEW = """selector => [...document.querySelectorAll(selector)].some((element) => {
  const box = element.getBoundingClientRect();
  return element.checkVisibility() && box.top >= 0 && box.bottom <= innerHeight;
})"""


in_both = pytest.mark.parametrize("engine", ["chromium", "firefox"])


@pytest.fixture
def engine():
    return "chromium"


@pytest.fixture(scope="module")
def chromium_tabs(browser):
    faults = []

    def new_tab():
        tab = browser.new_page(has_touch=True)
        stay_local(tab)
        tab.on("pageerror", lambda error: faults.append(str(error)))
        # An outside request is aborted, and so is logged as an error.
        tab.on("console", lambda said: said.type == "error" and faults.append(said.text))
        return tab

    yield from kept_open(new_tab, faults)


@pytest.fixture(scope="module")
def firefox_tabs(firefox):
    yield from kept_open(firefox.new_page, firefox.faults)


def kept_open(new_tab, faults):
    """Yield a function that lends the one tab of a page, and fails the test on any fault."""
    tabs = {}

    def lend(path):
        faults.clear()
        if path not in tabs:
            tabs[path] = new_tab()
            tabs[path].goto((HTML / path).as_uri())
        tabs[path].bring_to_front()
        tabs[path].set_viewport_size(WIDE)
        tabs[path].evaluate(SETTLED)
        yield tabs[path]
        assert not faults

    yield lend
    for tab in tabs.values():
        tab.close()


@pytest.fixture
def chapter(request, engine):
    yield from request.getfixturevalue(f"{engine}_tabs")(f"book/{CHAPTER}.html")


@pytest.fixture
def finder(request, engine):
    yield from request.getfixturevalue(f"{engine}_tabs")("search.html")


def visit(tab, name, anchor=""):
    tab.goto((HTML / "book" / f"{name}.html").as_uri() + anchor)
    tab.evaluate(SETTLED)


@cache
def source_of(name):
    return (HTML / "book" / f"{name}.html").read_text("utf-8")


@cache
def index_of(kind):
    return json.loads((HTML / "_static" / f"book-{kind}.js").read_text().partition("=")[2][:-1])


def search(tab, query):
    """The address and the text of each result."""
    tab.evaluate("() => { document.querySelector('.book-search input').value = '' }")
    tab.type(".book-search input", query)
    tab.wait_for_function("q => new URLSearchParams(location.search).get('q') === q", arg=query)
    tab.wait_for_function("() => !document.querySelector('.math:not(.typeset)')")
    return tab.evaluate("""() => [...document.querySelectorAll("#search-results li")].map(
      (item) => [item.querySelector("a").href, item.textContent])""")


def place_of(address):
    return re.sub(r".*/|\?[^#]*", "", address)


@in_both
def test_the_fonts_load_from_files(chapter):
    faces = chapter.evaluate("() => [...document.fonts].map((face) => [face.family, face.status])")
    loaded = {family.strip('"') for family, status in faces if status == "loaded"}
    assert {"Book Serif", "Book Sans", "Book Code", "DejaVu Sans"} <= loaded
    assert any("Awesome" in family for family in loaded)  # the theme's icons
    assert len(list(HTML.glob("_static/fonts/*licence.txt"))) == 4


def test_every_label_in_every_state_can_be_downloaded_as_outlines():
    fonts = json.loads((HTML / "_static/fonts/outlines.js").read_text().partition("=")[2][:-1])
    drawings = [source_of(name) for name in PAGES]
    for packed in re.findall(r'"application/gzip">([^<]+)', "".join(drawings)):
        drawings += json.loads(gzip.decompress(base64.b64decode(packed)))[0]
    used = set(unescape("".join(re.findall(r"<text [^>]*>([^<]*)", "".join(drawings)))))
    assert "σ" in used and all(not used - set(font["letters"]) for font in fonts.values())


def test_the_fonts_have_every_character_of_the_text():
    fonts = HTML / "_static" / "fonts"
    serif, signs = (
        set(map(chr, TTFont(fonts / f"{name}-400-normal.woff").getBestCmap()))
        for name in ("BookSerif", "DejaVuSans")
    )
    assert set("σ₂Λθ±−≤ô") <= serif
    used = set(json.dumps(index_of("sections"), ensure_ascii=False))
    assert not used - serif - signs


@pytest.mark.parametrize("path", CHAPTERS, ids=lambda path: path.stem)
def test_a_chapter_numbers_its_figures_and_equations_and_folds_its_imports(path):
    html, chapter = source_of(path.stem), int(path.stem[:2])
    figures = re.findall(r'class="figure-number">Figure ([\d.]+)<', html)
    assert figures and figures == [f"{chapter}.{k + 1}" for k in range(len(figures))]
    equations = re.findall(r'id="equation-([^"]+)">\s*<span class="eqno">(\([\d.]+\))', html)
    in_notebook = {label: name for label, (name, _) in outline(path).labels.items()}
    assert dict(equations) == {k: name for k, name in in_notebook.items() if name[0] == "("}
    assert html.index('<details class="imports">') < html.index('class="cell_input')


def test_every_link_to_an_equation_a_statement_or_a_term_has_a_preview():
    previews, count = index_of("previews"), 0
    terms = {s["id"] for s in index_of("sections")["book/notation.html"] if "defined" in s}
    for name in PAGES:
        article = source_of(name).partition("<article")[2].partition("</article>")[0]
        for page, anchor in re.findall(r'internal" href="([\w.-]*)#([^"]+)"', article):
            is_term = page == "notation.html" and anchor in terms
            if is_term or anchor.startswith(("equation-", "thm-", "def-", "cor-", "prop-")):
                count += 1
                assert anchor in previews[f"book/{page or name + '.html'}"], (name, anchor)
    assert count > 50 and len(terms) > 100


@in_both
def test_focus_previews_a_theorem_of_another_page_and_escape_closes_it(chapter):
    tab, link = chapter, "a.previewed[href^='01-bayes-rules.html#thm-']"
    tab.press(link, "Tab")  # so that the browser knows that the keyboard is in use
    tab.evaluate("link => document.querySelector(link).focus()", link)
    tab.wait_for_function(IN_VIEW, arg="#preview mjx-container")
    text = tab.evaluate("() => document.querySelector('#preview').textContent")
    assert "Theorem 1.1" in text and "\\" not in text
    tab.press(link, "Escape")
    tab.wait_for_function("() => !document.querySelector('#preview')")


def test_hover_previews_an_equation_and_a_click_goes_there(chapter):
    page = chapter
    link = page.locator("a.previewed[href^='#equation-']:visible").first
    link.hover()
    expect(page.locator("#preview .eqno")).to_have_text(link.inner_text())
    expect(page.locator("#preview mjx-container")).to_be_in_viewport()
    page.mouse.move(0, 0)
    expect(page.locator("#preview")).to_have_count(0)
    link.click()
    expect(page.locator(link.get_attribute("href"))).to_be_in_viewport()


def test_a_tap_previews_a_term_and_stays_on_the_page(chapter):
    chapter.set_viewport_size(PHONE)
    address = chapter.url
    chapter.locator("a.previewed[href^='notation.html']:visible").first.tap()
    expect(chapter.locator("#preview")).to_be_in_viewport(ratio=1)
    assert chapter.url == address
    chapter.get_by_role("link", name="Open the glossary").tap()
    chapter.wait_for_url("**/notation.html#*")
    visit(chapter, CHAPTER)


@in_both
@pytest.mark.parametrize(
    ("query", "section"),
    [
        ("sufficient statistic", "02-sufficient-statistics.html#what-is-left-once-you-know"),
        ("softmax", "05-many-classes.html#one-score-for-each-class"),
        ("Rao-Blackwell", "02-sufficient-statistics.html#improving-an-estimate-for-free"),
        ("Chernoff", "04-perceptron-realization.html#how-fast-the-error-falls"),
        ("ito's formula", "08-brownian-motion.html#just-enough-it"),
        ("BayesClassifier", "reference.html#lib.classifiers.BayesClassifier"),
    ],
)
def test_search_puts_the_definition_first_and_opens_it_with_the_words_marked(
    finder, query, section, engine, request
):
    results = search(finder, query)
    assert place_of(results[0][0]).startswith(section)
    assert not [text for _, text in results if re.search(r"\\[(\[a-z]{2}", text)]
    tab = request.getfixturevalue("firefox_page" if engine == "firefox" else "page")
    tab.goto(results[0][0])
    tab.evaluate(SETTLED)
    assert tab.evaluate(IN_VIEW, "article mark")


@pytest.mark.parametrize(
    ("query", "anchor"),
    [
        ("Theorem 2.3", "thm-rao-blackwell"),
        ("factorization theorem", "thm-factorization"),
        ("exercise 2.1", "ex-poisson-split"),
        ("figure 2.1", "send-one-number"),
        ("equation (2.1)", "equation-eq-factorization"),
        ("one rule, four views", "four-views"),
    ],
)
def test_search_finds_what_has_a_number_or_a_title(finder, query, anchor):
    address, text = search(finder, query)[0]
    assert address.endswith(f"#{anchor}") and "\\" not in text


@pytest.mark.parametrize(
    ("query", "meant"),
    [
        ("ancillarity", "ancillary"),
        ("suficient statistic", "sufficient statistic"),
        ("factorisation", "factorization"),
        ("backpropagation", "back propagation"),
        ("soft max", "softmax"),
        ("neural netwrok", "neural network"),
        ("LDA", "linear discriminant analysis"),
    ],
)
def test_search_says_what_it_took_a_strange_word_for(finder, query, meant):
    assert search(finder, query)
    expect(finder.locator("#search-count")).to_contain_text(f"for “{meant}”")


def test_search_finds_each_term_of_the_glossary_where_it_is_defined(finder):
    entries = [s for s in index_of("sections")["book/notation.html"] if "defined" in s]
    firsts = finder.evaluate(
        "terms => terms.map((term) => searchBook(term).results[0].section.address)",
        [entry["title"] for entry in entries],
    )
    assert not [e["title"] for e, at in zip(entries, firsts, strict=True) if e["defined"] not in at]


def test_search_withholds_solutions_and_hints(chapter):
    hidden = chapter.locator(".solution section p, .exercise-hint p").evaluate_all(
        "all => all.flatMap((p) => [...p.childNodes].map((node) => node.data ?? ''))"
    )
    hidden = [text.strip() for text in hidden if len(text) > 60]
    indexed = json.dumps(index_of("sections"), ensure_ascii=False)
    assert len(hidden) > 5 and not [text for text in hidden if text in indexed]


def test_search_opens_a_fold_that_holds_the_words(chapter, page):
    words = re.findall(r"[a-z]{6,}", chapter.locator("details.reveal p").first.text_content())
    section = chapter.locator("section:has(> details.reveal)").first.get_attribute("id")
    visit(page, CHAPTER, f"?mark={'+'.join(words)}#{section}")
    assert page.evaluate(IN_VIEW, "details.reveal mark")


def test_a_query_stays_text(finder):
    assert not search(finder, "<img src=x> (")
    expect(finder.locator("#search-count")).to_contain_text("<img src=x>")


def test_a_link_and_a_reload_keep_their_place_when_the_formulas_are_drawn(tab):
    top = "() => linkTarget().getBoundingClientRect().top"
    visit(tab, "11-ancillary-example", "#summary")
    assert 0 <= tab.evaluate(top) < 150
    tab.evaluate("() => scrollBy(0, -200)")
    before = tab.evaluate(top)
    tab.reload()
    tab.evaluate(SETTLED)
    assert tab.evaluate(top) == pytest.approx(before, abs=2)


@in_both
def test_the_drawer_of_contents_closes_on_a_choice(chapter):
    chapter.set_viewport_size(PHONE)
    chapter.click(".secondary-toggle")
    chapter.wait_for_function("() => !document.getAnimations().length")
    chapter.click("dialog[open] a[href='#summary']")
    chapter.wait_for_function("() => !document.querySelector('dialog[open]')")
    chapter.wait_for_function(IN_VIEW, arg="#summary > h2")


@pytest.mark.parametrize("size", [PHONE, {"width": 760, "height": 360}], ids=["upright", "turned"])
def test_sliders_show_and_nothing_covers_them_after_scrolling_up_on_a_phone(chapter, size):
    chapter.set_viewport_size(size)
    chapter.wait_for_function("() => !document.getAnimations().length")
    for place in ("#summary", "#send-one-number"):
        chapter.locator(place).evaluate("place => place.scrollIntoView()")
        chapter.evaluate(SETTLED)
    uncovered = chapter.locator("#send-one-number input[type=range]").evaluate_all(
        """(sliders) => sliders.map((slider) => {
          const { x, y, width, height } = slider.getBoundingClientRect();
          return document.elementFromPoint(x + width / 2, y + height / 2) === slider;
        })"""
    )
    assert uncovered == [True, True]


@pytest.mark.parametrize("name", ["13-your-own-data", "reference", "notation"])
def test_on_a_phone_whatever_is_cut_shows_that_it_scrolls(page, name):
    page.set_viewport_size(PHONE)
    visit(page, name)
    page.wait_for_function("""() => [...document.querySelectorAll("article :not(svg *)")]
      .filter((box) => box.checkVisibility() && box.scrollWidth > box.clientWidth + 1)
      .filter((box) => getComputedStyle(box).overflowX === "auto")
      .every((box) => box.tabIndex === 0 && getComputedStyle(box).backgroundImage !== "none")""")


def test_the_keyboard_stops_only_at_controls_and_shows_where(chapter):
    chapter.focus("#pst-skip-link a")
    stops = set()
    for _ in range(400):
        chapter.keyboard.press("Tab")
        tag, is_shown, is_past = chapter.evaluate("""() => {
          const stop = document.activeElement;
          const { outlineStyle, boxShadow } = getComputedStyle(stop);
          const isShown = outlineStyle !== "none" || boxShadow !== "none";
          return [stop.localName, isShown, Boolean(stop.closest(".prev-next-area"))];
        }""")
        if is_past:
            break
        assert is_shown, chapter.evaluate("document.activeElement.outerHTML.slice(0, 200)")
        stops.add(tag)
    assert is_past and "button" in stops and not stops & {"mjx-container", "span", "svg"}


def test_the_keyboard_keeps_its_place_on_the_switch_between_light_and_dark(chapter):
    switch, modes = chapter.locator(".bd-header-article .theme-switch-button"), set()
    switch.press("Shift")
    for _ in range(3):
        chapter.keyboard.press("Enter")
        modes.add(chapter.locator("html").get_attribute("data-mode"))
    assert modes == {"light", "dark", "auto"}


def test_a_dark_page_is_dark_from_the_start_and_prints_whole_and_dark_on_white(page):
    page.emulate_media(color_scheme="dark")
    page.add_init_script("""document.addEventListener("readystatechange", () => {
      window.firstTheme ??= document.documentElement.dataset.theme })""")
    visit(page, CHAPTER)
    assert page.evaluate("firstTheme") == "dark"
    page.set_viewport_size({"width": 600, "height": 900})
    page.emulate_media(media="print")
    for selector in ("mjx-container", "article h2", ".admonition-title", "article pre"):
        ink = page.locator(selector).first.evaluate("each => getComputedStyle(each).color")
        assert sum(map(int, re.findall(r"\d+", ink)[:3])) < 330, selector
    cut = "all => all.filter((code) => code.scrollWidth > code.clientWidth + 1).length"
    assert not page.locator("article pre").evaluate_all(cut)


def test_the_pdf_is_in_the_books_type_and_bookmarks_each_section_once(browser, tmp_path):
    print_book(browser, HTML, [CHAPTER], tmp_path / "book.pdf")
    book = PdfReader(tmp_path / "book.pdf")
    fonts = [font.get_object() for font in book.pages[2]["/Resources"]["/Font"].values()]
    assert any("BookSerif" in font.get("/BaseFont", "") for font in fonts)
    bookmarks = [item.title for item in book.outline[1] if not isinstance(item, list)]
    assert bookmarks == re.findall(r"<h2>([^<]+)<a ", source_of(CHAPTER))
