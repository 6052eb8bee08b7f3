"""The built book in a real browser, opened from files with the network off."""

import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest
from contents import HTML
from playwright.sync_api import expect

from bayesbook.browser import stay_local


def visit(page, name):
    path = HTML / "book" / f"{name}.html"
    assert path.exists(), "build the book first, with make book"
    page.goto(path.as_uri())
    settle(page)
    return path


def settle(page):
    page.evaluate("window.MathJax?.startup?.promise")
    expect(page.locator(".explorer:not([data-ready])")).to_have_count(0)


def drawing(explorer):
    return explorer.locator(".picture-panels").inner_html()


def test_the_three_sliders_of_the_welcome_page_move_one_picture_each(page):
    page.goto((HTML / "index.html").as_uri())
    page.wait_for_url("**/book/index.html")
    settle(page)
    explorers = page.locator(".explorer").all()
    for moved, symbol in enumerate(["σ₂", "Λ", "n"]):
        before = [drawing(explorer) for explorer in explorers]
        slider = explorers[moved].get_by_role("slider").first
        assert symbol in slider.get_attribute("aria-label").split()
        slider.press("ArrowRight")
        changed = [
            drawing(explorer) != old for explorer, old in zip(explorers, before, strict=True)
        ]
        assert changed == [k == moved for k in range(3)]


def test_a_link_brings_back_a_preset(page):
    visit(page, "01-bayes-rules")
    explorer = page.locator("#price-of-a-miss")
    start = drawing(explorer)
    explorer.get_by_role("button", name="Rare but grave").click()
    chosen = drawing(explorer)
    explorer.get_by_role("link").click()
    assert page.url.endswith("?price-of-a-miss.miss=9&price-of-a-miss.share=0.1#price-of-a-miss")
    page.reload()
    settle(page)
    assert drawing(explorer) == chosen != start


def test_an_exercise_marks_its_answer_and_folds_its_solution(page):
    visit(page, "01-bayes-rules")
    exercise = page.locator("#ex-proportion")
    exercise.get_by_role("textbox").fill("5/22")
    exercise.get_by_role("button", name="Check").click()
    expect(exercise.locator("output")).to_contain_text("Right")
    solution = page.locator("#ex-proportion + .solution")
    code = solution.locator(".cell")
    expect(code).to_be_hidden()
    solution.locator(".admonition-title").click()
    expect(code).to_be_visible()
    expect(code).to_contain_text("0.2273")


@pytest.mark.parametrize(
    ("name", "file"),
    [
        ("01-bayes-rules", "01-bayes-rules.ipynb"),
        ("08-brownian-motion", "08-brownian-motion.zip"),
        ("reference", "bayesbook-notebooks.zip"),
    ],
)
def test_a_page_downloads_its_notebook(page, name, file):
    visit(page, name)
    with page.expect_download() as download:
        page.locator(".notebook-links a").first.click()
    assert download.value.suggested_filename == file
    assert download.value.path().read_bytes() == (HTML / "notebooks" / file).read_bytes()


def test_the_reference_links_each_name_to_its_source(page):
    visit(page, "reference")
    unlinked = page.locator("dl.py:is(.class, .function) > dt:not(:has(.viewcode-link))")
    assert not unlinked.evaluate_all("all => all.map(name => name.id)")
    page.locator("[id='lib.perceptron.realize'] .viewcode-link").click()
    expect(page.locator("#realize")).to_contain_text("def realize(")


def test_the_menu_opens_on_a_phone(page):
    page.set_viewport_size({"width": 390, "height": 800})
    visit(page, "index")
    page.locator(".primary-toggle:visible").click()
    page.locator(".bd-docs-nav").get_by_role("link", name="1. Bayes rules").click()
    page.wait_for_url("**/01-bayes-rules.html")


def test_pictures_follow_dark_mode(page):
    def brightness(scheme):
        page.emulate_media(color_scheme=scheme)
        visit(page, "index")
        ink = page.locator(".picture text[style*=currentColor]").first
        return ink.evaluate("text => +getComputedStyle(text).fill.match(/\\d+/)[0]")

    assert brightness("light") < 80 and brightness("dark") > 180


def test_the_starting_state_needs_no_script(browser):
    tab = browser.new_page(java_script_enabled=False, offline=True)
    tab.goto((HTML / "book" / "index.html").as_uri())
    assert tab.locator(".explorer").first.locator("[data-track] path").count() > 2
    tab.close()


def test_the_site_and_its_search_work_under_a_sub_path(page):
    handler = partial(SimpleHTTPRequestHandler, directory=HTML.parent)
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        site = f"http://127.0.0.1:{server.server_port}/html"
        missing = []
        page.on(
            "response", lambda response: response.status >= 400 and missing.append(response.url)
        )
        try:
            page.goto(f"{site}/search.html?q=Tonelli")
            page.locator("#search-results li", has_text="1. Bayes rules").locator("a").first.click()
            page.wait_for_url(f"{site}/book/01-bayes-rules.html*")
            settle(page)
        finally:
            server.shutdown()
    assert not missing


def test_a_request_to_another_host_would_be_refused_and_noticed(browser):
    handler = partial(SimpleHTTPRequestHandler, directory=HTML)
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server, browser.new_page() as tab:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        hosts = ("127.0.0.1", "localhost", "other.localhost")  # all lead to this server
        addresses = [f"http://{host}:{server.server_port}/_static/mark.svg" for host in hosts]
        refused = stay_local(tab)
        try:
            tab.set_content("".join(f'<img src="{address}">' for address in addresses))
        finally:
            server.shutdown()
        loaded = tab.evaluate("[...document.images].map((image) => image.naturalWidth > 0)")
    assert loaded == [True, True, False] and refused == addresses[2:]
