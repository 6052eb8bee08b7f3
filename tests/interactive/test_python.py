"""Python and its editor on the page."""

import hashlib
import shutil
import sys
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest
import small_book
from page_python import code_in, run, write
from playwright.sync_api import expect

from bayesbook import BookError
from bayesbook.interactive import runtime

HOME = "#ex-spread"
HEAD = "import numpy as np\ndef spread(x):\n    "
RIGHT = HEAD + "return x.std()"


@pytest.fixture(params=["page", "firefox_page"])
def tab(request, site):
    tab = request.getfixturevalue(request.param)
    tab.goto((site / "book" / "01-first.html").as_uri())
    return tab


def test_code_is_marked_and_nothing_a_reader_runs_does_harm(tab):
    assert not tab.evaluate("'PYTHON_FILES' in window")
    assert run(tab, HOME, RIGHT) == ("right", "✓ Right, on all 2 cases.")
    verdict, said = run(tab, HOME, HEAD + "return x.var()")
    assert verdict == "wrong" and "That is the variance." in said and "returned 4" in said
    said = run(tab, HOME, HEAD + "return y")[1]
    assert "line 3" in said and "return y" in said and "marker" not in said
    for source, error in [(HEAD + "return spread(x)", "RecursionError"), ("input()", "Error")]:
        verdict, said = run(tab, HOME, source)
        assert verdict == "wrong" and error in said

    said = run(tab, HOME, "for _ in range(10**4): print('<b>bold</b>' * 100)")[1]
    assert "<b>bold</b>" in said and "cut" in said and len(said) < 11_000
    assert not tab.evaluate(f"document.querySelector('{HOME} output').children.length")

    look = (
        "import builtins, os, numpy as np\n"
        "print(np.pi, np.ones(1) / 3, abs(-1), os.listdir(), 'left' in dir(), "
        "hasattr(builtins, 'left'), np.geterr())"
    )
    before = run(tab, HOME, look)
    meddle = (
        "import builtins, numpy as np\nleft = builtins.left = np.pi = builtins.abs = 3\n"
        "np.set_printoptions(precision=1); np.seterr(all='raise'); open('left', 'w').close()"
    )
    assert "Define a function" in run(tab, HOME, meddle)[1]
    assert run(tab, HOME, look) == before and "3.14159" in before[1]
    draw = "import numpy as np\nprint(np.random.rand())"
    draws = [
        (run(tab, HOME, "import numpy\nnumpy.random.seed(1)"), run(tab, HOME, draw)) for _ in "12"
    ]
    assert draws[0] != draws[1]

    write(tab, HOME, "while True: pass")
    tab.click(f"{HOME} .code-buttons button")
    stop = f"{HOME} .code-buttons button:nth-child(2)"
    tab.wait_for_function(f"!document.querySelector('{stop}').hidden")
    tab.click(stop)
    tab.wait_for_function(
        f"document.querySelector('{HOME} output').textContent.includes('Stopped')"
    )
    assert run(tab, HOME, RIGHT)[0] == "right"


@pytest.mark.parametrize("name", ["page", "firefox_page"])
def test_python_also_runs_on_a_served_book(request, name, site):
    tab = request.getfixturevalue(name)
    handler = partial(SimpleHTTPRequestHandler, directory=site)
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        try:
            tab.goto(f"http://127.0.0.1:{server.server_port}/book/01-first.html")
            assert run(tab, HOME, RIGHT)[0] == "right"
        finally:
            server.shutdown()


def test_the_editor_works_by_keyboard_and_resets(first):
    exercise = first.locator(HOME)
    starter = code_in(first, HOME)
    exercise.scroll_into_view_if_needed()
    expect(exercise.locator(".ace_editor")).to_be_visible()
    exercise.get_by_text("Hint").focus()
    for key in ("Tab", "Tab", "Enter", "Control+End", "Tab", "x", "Escape", "Tab"):
        first.keyboard.press(key)
    assert code_in(first, HOME) == starter + "    x"
    expect(exercise.get_by_role("button", name="Run")).to_be_focused()
    first.keyboard.press("Tab")
    first.keyboard.press("Enter")
    assert code_in(first, HOME) == starter
    exercise.get_by_role("button", name="Undo reset").click()
    assert code_in(first, HOME) == starter + "    x"

    first.emulate_media(media="print")
    expect(exercise.locator(".code-exercise pre")).to_be_visible()
    expect(exercise.locator(".code-exercise pre")).to_have_text(starter)
    expect(exercise.locator(".code-editor")).to_be_hidden()


def test_on_a_phone_a_cell_is_edited_and_run(browser, site):
    size = {"width": 390, "height": 800}
    with browser.new_context(viewport=size, has_touch=True, is_mobile=True, offline=True) as phone:
        page = phone.new_page()
        page.goto((site / "book" / "01-first.html").as_uri())
        page.get_by_role("button", name="Edit and run").tap()  # of four cells, one stands alone
        page.get_by_role("textbox", name="This cell").fill("")
        page.keyboard.type("for k in (1, 2):\nprint(k)")
        page.locator(".code-cell").get_by_role("button", name="Run").tap()
        expect(page.locator(".code-cell progress")).to_be_visible()
        expect(page.locator(".code-cell output")).to_have_text("1\n2", timeout=60_000)
        assert page.evaluate("document.documentElement.scrollWidth") <= 390


def test_without_npm_the_build_says_so_and_the_page_offers_the_notebook(page, site, tmp_path):
    fonts = "_static/fonts"  # an empty cache would have them cut again, which is slow
    shutil.copytree(site / fonts, tmp_path / "_build" / "html" / fonts)
    bare = {runtime.CACHE: str(tmp_path / "cache"), "PATH": str(tmp_path)}
    refused = small_book.build(tmp_path, **bare, CI="true")
    assert refused.returncode and "npm was not found" in refused.stdout
    result = small_book.build(tmp_path, **bare, CI="")
    assert result.returncode == 0 and "left out, because npm was not found" in result.stdout
    page.goto((tmp_path / "_build" / "html" / "book" / "01-first.html").as_uri())
    expect(page.get_by_role("button", name="Run")).to_have_count(0)
    with page.expect_download() as download:
        page.locator(HOME).get_by_role("link", name="notebook").click()
    assert download.value.suggested_filename == "01-first.ipynb"


def test_a_download_is_checked_kept_and_replaced_when_damaged(tmp_path):
    def package(content):
        script = f"open('file', 'w').write({content!r})"
        return runtime.Package(
            "file", hashlib.sha256(b"good").hexdigest(), (sys.executable, "-c", script)
        )

    with pytest.raises(BookError, match="not the file"):
        package("other").fetch(tmp_path)
    assert not list(tmp_path.iterdir())
    assert package("good").fetch(tmp_path).read_text() == "good"
    assert package("other").fetch(tmp_path).read_text() == "good"
    (tmp_path / "file").write_text("go")
    assert package("good").fetch(tmp_path).read_text() == "good"
