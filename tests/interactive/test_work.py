"""Hints, predictions and new numbers on the page, and the keeping of a reader's work."""

import json
import re

import pytest
from accessibility import violations
from page_python import code_in, write
from playwright.sync_api import expect

from bayesbook.browser import stay_local

OPENER = ".progress-opener button"


def answer(page, text, box="#ex-heads .answer"):
    page.locator(box).locator("input").fill(text)
    page.locator(box).locator("input").press("Enter")
    return page.locator(box).locator("output")


def load(page, content):
    file = {"name": "work.json", "mimeType": "application/json", "buffer": content}
    page.locator(".progress-dialog input").set_input_files(file)
    return page.locator(".progress-dialog output")


def file_of(work, version=1):
    return json.dumps({"format": "bayesbook-work", "version": version, "work": work}).encode()


def test_hints_are_folded_and_solutions_hold_only_what_they_need(first):
    expect(first.locator(".difficulty")).to_have_text(["Easy", "Medium", "Open problem"])
    hint = first.locator("#ex-heads").get_by_text("Think of")
    expect(hint).to_be_hidden()
    first.locator("#ex-heads").get_by_text("Hint").click()
    expect(hint).to_be_visible()
    numbers, coding = (
        first.text_content(f"#ex-{name} + .solution") for name in ("heads", "spread")
    )
    assert "tosses = 2" in numbers and "def heads" not in numbers
    assert coding.count("def spread") == 1 and "no_root" not in coding


@pytest.mark.parametrize("way", ["Commit", "Skip", "Open it to skip"])
def test_the_answer_is_folded_until_the_reader_commits_or_skips(first, way):
    given_away = first.get_by_text("The mean is larger.")
    first.get_by_role("button", name="Commit").click()
    first.get_by_role("radio", name="The median").check()
    expect(given_away).to_be_hidden()
    first.get_by_role("article").get_by_text(way).first.click()
    expect(given_away).to_be_visible()
    first.reload()
    expect(given_away).to_be_visible()
    assert ("You predicted: The median" in first.inner_text(".reveal")) == (way == "Commit")


def test_without_scripts_nothing_is_hidden(browser, site):
    with browser.new_context(java_script_enabled=False, offline=True) as context:
        tab = context.new_page()
        tab.goto((site / "book" / "01-first.html").as_uri())
        assert tab.get_by_text("The mean is larger.").is_visible()
        assert tab.locator(".code-exercise pre").is_visible()


def test_new_numbers_change_the_question_its_key_and_its_working(first):
    box = first.locator("#ex-heads")
    expect(box.locator(".answer-worked")).to_be_hidden()
    seen = set()
    for _ in range(9):
        box.get_by_role("button", name="New numbers").click()
        tosses = int(re.search(r"tossed (\d+) times", box.inner_text())[1])
        seen.add(tosses)
        assert f"of {tosses} heads" in box.inner_text() and "power" not in box.inner_text()
        expect(answer(first, "1/4")).to_have_class("wrong")
        expect(answer(first, f"2^-{tosses}")).to_have_class("right")
        box.get_by_text("Worked answer for").click()
        assert f"power {tosses}," in box.inner_text()
    assert len(seen) == 8
    first.reload()
    expect(box.locator("output")).to_have_class("right")
    assert f"tossed {tosses} times" in box.inner_text()
    box.get_by_role("button", name="Back to the book").click()
    expect(answer(first, "1/4")).to_have_class("right")
    assert "tossed" not in box.inner_text()


@pytest.mark.parametrize("name", ["browser", "firefox"])
def test_work_survives_reload_and_back_and_two_tabs_share_it(request, name, site):
    running = request.getfixturevalue(name)
    tabs = running.new_context(offline=True) if name == "browser" else running
    pages = [(site / "book" / f"{page}.html").as_uri() for page in ("01-first", "02-second")]

    def shows(tab, selector, text):
        script = "([at, text]) => document.querySelector(at)?.textContent.includes(text)"
        tab.wait_for_function(script, arg=[selector, text])

    def enter(tab, box, text):
        tab.bring_to_front()
        tab.type(f"{box} input", text)
        tab.press(f"{box} input", "Enter")

    one, two = tabs.new_page(), tabs.new_page()
    one.goto(pages[0])
    two.goto(pages[1])
    enter(one, "#ex-heads", "1/4")
    write(one, "#ex-spread", "# mine")
    one.click(".exercise-tick input")
    enter(two, "#ex-pair .cell:not(:last-child)", "1")
    shows(two, OPENER, "2 of 4")  # one of an exercise's two boxes is not enough
    enter(two, "#ex-pair .cell:last-child", "2")
    one.bring_to_front()
    shows(one, OPENER, "3 of 4")
    for leave_and_return in (one.reload, lambda: (one.goto(pages[1]), one.go_back())):
        leave_and_return()
        shows(one, "#ex-heads output", "Right. Read as 0.25.")
        shows(one, ".bd-docs-nav", "First 2/3")
        shows(one, ".bd-docs-nav", "Second 1/1")
        assert code_in(one, "#ex-spread") == "# mine"
    one.close()
    two.close()


def test_work_is_saved_cleared_and_loaded(first):
    answer(first, "1/4")
    first.get_by_role("button", name="Edit and run").click()
    write(first, ".code-cell", "print('é')")
    first.evaluate("localStorage.other = 'not ours'")
    first.click(OPENER)
    with first.expect_download() as download:
        first.get_by_role("button", name="Save to a file").click()
    saved = download.value.path().read_bytes()
    assert json.loads(saved)["version"] == 1
    assert json.loads(saved)["work"]["ex-heads"]["text"] == "1/4"

    first.get_by_role("button", name="Clear").click()  # and the question is dismissed
    expect(first.locator(OPENER)).to_contain_text("1 of 4")
    first.once("dialog", lambda question: question.accept())
    first.get_by_role("button", name="Clear").click()
    expect(first.locator("#ex-heads input")).to_have_value("")
    first.reload()
    expect(first.locator(OPENER)).to_contain_text("0 of 4")
    assert first.evaluate("localStorage.other") == "not ours"

    expect(load(first, b"\xef\xbb\xbf" + saved)).to_contain_text("Loaded 2 of")
    expect(first.locator("#ex-heads output")).to_have_class("right")
    assert code_in(first, ".code-cell") == "print('é')"
    older = file_of({"ex-heads": {"text": "9"}, "ex-proof": {"done": True}})
    expect(load(first, older)).to_contain_text("Loaded 1 of")  # replacing was not agreed to
    expect(first.locator("#ex-heads input")).to_have_value("1/4")


def test_a_bad_file_is_refused_with_nothing_lost(first):
    answer(first, "1/4")
    before = first.evaluate("({...localStorage})")
    good = {"ex-proof": {"done": True}}
    for content, why in [
        (b"", "not a file of work"),
        (file_of(good, version=2), "newer edition"),
        (file_of(good)[:-3], "not a file of work"),
        (file_of({**good, "ex-heads": {"text": 5}}), "damaged"),
        (b"null", "not a file of work"),
        (file_of([]), "damaged"),
    ]:
        expect(load(first, content)).to_contain_text(why)
        assert first.evaluate("({...localStorage})") == before


def test_loaded_text_stays_text_and_does_not_run(first):
    markup = "<img src=x onerror='window.ran = true'>"
    entry = {"text": markup, "code": markup, "report": markup, "verdict": "right", "instance": 99}
    expect(load(first, file_of({"ex-heads": entry, "ex-spread": entry}))).to_contain_text("Loaded")
    first.reload()
    expect(first.locator("#ex-spread output")).to_have_text(markup)
    expect(first.locator("#ex-heads output")).to_have_class("unread")  # it is marked afresh
    assert not first.evaluate("window.ran || 'PYTHON_FILES' in window")


@pytest.mark.parametrize(
    "fault",
    [
        "Object.defineProperty(window, 'localStorage', {get() { throw new Error('blocked') }})",
        "Storage.prototype.setItem = () => { throw new Error('full') }",
    ],
)
def test_with_storage_blocked_everything_else_works(browser, site, fault):
    with browser.new_context() as context:
        tab = context.new_page()  # not the fixture, since the theme's own scripts throw
        stay_local(tab)
        tab.add_init_script(fault)
        tab.goto((site / "book" / "01-first.html").as_uri())
        expect(answer(tab, "1/4")).to_have_class("right")
        tab.get_by_role("button", name="Skip").click()
        expect(tab.get_by_text("The mean is larger.")).to_be_visible()
        tab.locator("#ex-heads + .solution .admonition-title").click()
        expect(tab.locator("#ex-heads + .solution .cell")).to_be_visible()
        expect(tab.locator(OPENER)).to_have_text("Your progress: 1 of 4 (not kept)")
        tab.click(OPENER)
        with tab.expect_download() as download:
            tab.get_by_role("button", name="Save to a file").click()
        assert "1/4" in download.value.path().read_text()


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_axe_finds_nothing_in_work_under_way(first, scheme):
    first.evaluate("theme => document.documentElement.dataset.theme = theme", scheme)
    first.add_style_tag(content="* { transition: none !important }")
    work = {
        "ex-heads": {"instance": 2, "text": "3", "verdict": "wrong", "done": True},
        "ex-spread": {"report": "✓ Right.", "verdict": "right"},
        "predict-01-first-1": {"choice": 1},
    }
    expect(load(first, file_of(work))).to_contain_text("Loaded")
    first.locator("#ex-spread").scroll_into_view_if_needed()
    expect(first.locator(".ace_editor")).to_be_visible()

    def faults(*parts):
        found = violations(first, {"include": list(parts)})
        return [(each["id"], node["html"][:150]) for each in found for node in each["nodes"]]

    assert not faults(".exercise", ".prediction", ".reveal", ".progress-opener", ".progress-badge")
    first.click(OPENER)
    assert not faults(".progress-dialog")
