"""An explorer on a page opened from a file: its controls, its address and Present."""

from urllib.parse import parse_qsl, urlsplit

import numpy as np
import pytest
from playwright.sync_api import expect

from bayesbook.browser import stay_local
from lib.widgets import Slider, explorer, figure, host, markup, web
from lib.widgets.live import LiveExplorer
from lib.widgets.script import page_script
from lib.widgets.theme import BLUE

WORDS = {"caption": "The answer is here.", "alt": "A dot."}
THEOREM = (
    '<details><summary>More</summary><div class="proof theorem admonition" id="theorem">'
    '<p class="admonition-title">Theorem 1</p><p>Dots move.</p>'
    '<a href="other.html">Elsewhere</a></div></details>'
)


@explorer(
    "A <dot>",
    **WORDS,
    sliders=[
        Slider("x", "x", [1, 10, 100, 1000], 10, drag={0: "x"}),
        Slider("y", "y", range(5), 1, drag={0: "y"}),
        Slider("size", "size", ["small", "large"], "small"),
        Slider("draw", "set", [1, 2, 3], 1, kind="sample"),
    ],
)
def dot(axes):
    axes.set(xscale="log", xlim=(0.5, 2000), ylim=(-1, 5))
    (point,) = axes.plot([], [], "o", color=BLUE)

    def update(x, y, size, draw):
        point.set(data=([x], [y]), markersize=10 if size == "small" else 40)
        return f"{x} {y} {size} {draw}"

    return update


@explorer("A clock", **WORDS, sliders=[Slider("t", "t", range(40), 0, kind="time")])
def clock(axes):
    return lambda t: f"t is {t}"


@explorer("Seasons", **WORDS, sliders=[Slider("season", "season", range(4), 0, kind="time")])
def seasons(axes):
    return lambda season: f"season {season}"


@figure("A still", **WORDS)
def still(axes):
    axes.plot([0, 1], color=BLUE)


@pytest.fixture(scope="module")
def url(tmp_path_factory):
    folder, space = tmp_path_factory.mktemp("page"), '<div style="height: 900px"></div>'
    first, second, third = (
        web.explorer_html(each.definition, each().scene) for each in (dot, clock, seasons)
    )
    third += markup.still(still.definition, still().scene)
    (folder / "other.html").write_text("Elsewhere")
    (folder / "page.html").write_text(
        '<!doctype html><meta charset="utf-8"><meta name="viewport" content="width=device-width">'
        f"<style>{host.style_sheet()}</style><script>{page_script()}</script>"
        f'{first}<a href="other.html">Away</a> <a href="#still">Down</a>{space}{THEOREM}{second}'
        f"{third}{space}",
        "utf-8",
    )
    return (folder / "page.html").as_uri()


def opened(page, url):
    page.goto(url)
    page.wait_for_function("document.querySelectorAll('[data-ready]').length === 3")
    return page


@pytest.fixture
def tab(page, url):
    return opened(page, url)


def readout(tab, name="dot"):
    return tab.locator(f"#{name} .explorer-readout")


def press(tab, name):
    tab.get_by_role("button", name=name).first.click()


def settings(tab):
    return dict(parse_qsl(urlsplit(tab.evaluate("location.href")).query))


def place_of_dot(tab):
    box = tab.locator("#dot [data-track] path").first.bounding_box()
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


def test_words_are_buttons_and_a_sample_is_drawn_again(tab):
    expect(tab.locator("#dot").get_by_role("slider")).to_have_count(2)
    press(tab, "large")
    expect(tab.locator("#dot").get_by_role("button", pressed=True)).to_have_text("large")
    for draw in (2, 3, 1):
        press(tab, "Draw again")
        expect(readout(tab)).to_have_text(f"10 1 large {draw}")


def test_the_mouse_drags_the_dot_to_where_it_is_let_go(page, url):
    goal = place_of_dot(opened(page, f"{url}?dot.x=1000&dot.y=3"))
    page.mouse.move(*place_of_dot(opened(page, url)))
    page.mouse.down()
    page.mouse.move(*goal, steps=4)
    page.mouse.up()
    page.mouse.move(goal[0] - 200, goal[1])
    expect(readout(page)).to_have_text("1000 3 small 1")


def test_a_finger_drags_the_grip_and_elsewhere_scrolls(browser, url):
    phone = browser.new_page(viewport={"width": 390, "height": 700}, has_touch=True, is_mobile=True)
    outside, touches = stay_local(phone), phone.context.new_cdp_session(phone)

    def stroke(start, end):
        for k, (x, y) in enumerate(np.linspace(start, end, 8).tolist()):
            kind = "touchMove" if k else "touchStart"
            touches.send(
                "Input.dispatchTouchEvent", {"type": kind, "touchPoints": [{"x": x, "y": y}]}
            )
        touches.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})

    above = place_of_dot(opened(phone, f"{url}?dot.y=4"))
    beside = place_of_dot(opened(phone, f"{url}?dot.x=1000"))
    stroke(place_of_dot(opened(phone, url)), above)
    expect(readout(phone)).to_have_text("10 4 small 1")
    assert phone.evaluate("scrollY") == 0
    stroke((above[0], beside[1]), beside)
    expect(readout(phone)).to_have_text("1000 1 small 1")
    stroke((above[0], beside[1]), above)
    phone.wait_for_function("scrollY > 20")
    expect(readout(phone)).to_have_text("1000 1 small 1")
    assert not outside
    phone.close()


def test_play_shows_every_position_and_stops_at_the_end(tab):
    tab.evaluate(
        """window.seen = [];
        document.querySelector("#clock").addEventListener("explorer-moved", ({target}) =>
            seen.push(target.querySelector(".explorer-readout").textContent))"""
    )
    press(tab, "Play")
    expect(readout(tab, "clock")).to_have_text("t is 39", timeout=20_000)
    expect(tab.locator("#clock .explorer-play")).to_have_text("Play")
    assert tab.evaluate("seen") == [f"t is {t}" for t in range(1, 40)]
    tab.wait_for_function("location.search === '?clock.t=39'")


#: Plays on a pretended screen, and gives the times in milliseconds at which the explorer moved.
PLAY_ON_A_SCREEN = """(figure, hertz) => {
    let now = 0, next;
    const times = [];
    performance.now = () => now;
    window.requestAnimationFrame = (callback) => ((next = callback), 1);
    window.cancelAnimationFrame = () => (next = undefined);
    figure.addEventListener("explorer-moved", () => times.push(now));
    figure.querySelector(".explorer-play").click();
    for (let frame = 0; next; frame++) next((now = (frame + 0.7) * 1000 / hertz));
    return times;
}"""


@pytest.mark.parametrize("hertz", [50, 59.94, 144])
def test_play_shows_thirty_positions_in_every_second_on_any_screen(tab, hertz):
    times = np.array(tab.locator("#clock").evaluate(PLAY_ON_A_SCREEN, hertz))
    assert len(times) == 39 and (times[10:] - times[:-10]).max() < 1000 / 3
    assert times[-1] > 1000, "a faster screen must not hurry it"


def test_few_positions_stay_long_enough_to_see_and_dissolve_meanwhile(tab):
    fading = "figure => figure.getAnimations({subtree: true}).map(a => a.effect.getTiming())"
    seasons = tab.locator("#seasons")
    times, (fade,) = seasons.evaluate(f"at => [({PLAY_ON_A_SCREEN})(at, 60), ({fading})(at)]")
    assert np.diff(times) == pytest.approx([fade["duration"]] * 2, abs=17)
    assert fade["duration"] >= 400
    seasons.evaluate("figure => figure.getAnimations({subtree: true})[0]?.finish()")
    expect(seasons.locator(".explorer-fading")).to_have_count(0)


def test_play_gives_way_to_the_reader(tab):
    press(tab, "Slow motion")
    press(tab, "Play")
    expect(tab.locator("#clock .explorer-play")).to_have_text("Pause")
    tab.locator("#clock input").press("Home")
    expect(tab.locator("#clock .explorer-play")).to_have_text("Play")
    expect(readout(tab, "clock")).to_have_text("t is 0")


def test_with_reduced_motion_play_is_a_single_step(tab):
    tab.emulate_media(reduced_motion="reduce")
    press(tab, "Step")
    expect(tab.locator("#clock .explorer-play")).to_have_text("Step")
    assert not tab.locator("#seasons").evaluate(PLAY_ON_A_SCREEN, 60)[1:]
    assert not tab.locator(".explorer-fading").count()
    assert readout(tab, "clock").inner_text() == "t is 1"


def test_back_and_reload_return_every_explorer_to_what_was_on_screen(tab):
    steps = tab.evaluate("history.length")
    press(tab, "large")
    tab.locator("#clock input").press("End")
    assert settings(tab) == {"dot.size": "large", "clock.t": "39"}
    assert tab.evaluate("history.length") == steps
    tab.get_by_text("Away").click()
    for come_back in (tab.go_back, tab.reload):
        come_back()
        expect(readout(tab)).to_have_text("10 1 large 1")
        expect(readout(tab, "clock")).to_have_text("t is 39")
    tab.get_by_text("Down", exact=True).click()
    press(tab, "Draw again")
    tab.go_back()
    tab.wait_for_function("location.search.includes('dot.draw=2')")


def test_reset_clears_a_link_and_a_value_that_is_no_position_leaves_the_address(page, url):
    opened(page, f"{url}?dot.x=100.0&dot.y=7&dot.size=small&theirs=1#dot")
    expect(readout(page)).to_have_text("100 1 small 1")
    page.wait_for_function("location.search === '?dot.x=100&theirs=1'")
    press(page, "Reset")
    page.reload()
    expect(readout(page)).to_have_text("10 1 small 1")


def test_a_flood_of_moves_stays_within_the_limit_and_the_last_is_kept(tab):
    writes = tab.locator("#clock input").evaluate(
        """slider => {
            let writes = 0;
            const write = history.replaceState.bind(history);
            history.replaceState = (...given) => (writes++, write(...given));
            for (let move = 0; move < 498; move++) {
                slider.value = move % 40;
                slider.dispatchEvent(new Event("input"));
            }
            return writes;
        }"""
    )
    assert writes < 50
    tab.wait_for_function("location.search === '?clock.t=17'")


def test_an_old_browser_says_why_nothing_moves(page, url):
    page.add_init_script("delete window.DecompressionStream")
    page.goto(url)
    expect(page.locator("#dot")).to_contain_text("lacks DecompressionStream")
    expect(page.locator("#clock input")).to_be_disabled()


def test_present_steps_through_explorers_and_folded_theorems_and_returns(tab):
    button = tab.locator("#clock .explorer-present")
    button.scroll_into_view_if_needed()
    place = button.bounding_box()
    button.press("Enter")
    stage = tab.get_by_role("dialog")
    expect(stage.get_by_role("heading")).to_have_text("A clock")
    expect(stage.get_by_text(WORDS["caption"])).to_be_hidden()
    expect(readout(tab, "clock")).to_be_hidden()
    stage.get_by_role("slider").press("ArrowRight")
    tab.keyboard.press("r")
    expect(stage.get_by_text("t is 1")).to_be_visible()
    tab.keyboard.press("PageUp")
    expect(stage.get_by_text("Dots move.")).to_be_visible()
    tab.keyboard.press("ArrowLeft")
    expect(stage.get_by_role("heading")).to_have_text("A <dot>")
    expect(readout(tab)).to_be_hidden()
    tab.keyboard.press("Escape")
    expect(button).to_be_focused()
    assert button.bounding_box() == pytest.approx(place, abs=1)
    assert tab.locator("body > #dot, details > .theorem, body > #clock").count() == 3
    expect(readout(tab, "clock")).to_have_text("t is 1")


def test_a_reload_returns_to_the_slide_and_closing_clears_the_address(tab):
    press(tab, "Present")
    tab.keyboard.press("PageDown")
    tab.get_by_role("link", name="Elsewhere").click()  # which must not end the lecture
    for slide, title in (("theorem", "Theorem 1"), ("clock", "A clock")):
        assert settings(tab) == {"present": slide}
        tab.reload()
        expect(tab.get_by_role("dialog").get_by_role("heading")).to_have_text(title)
        tab.keyboard.press("PageDown")
    tab.keyboard.press("Escape")
    tab.wait_for_function("!location.search")


def test_jupyter_has_the_same_kinds_of_control():
    live = LiveExplorer(dot.definition, dot().scene)
    assert type(live.controls["size"].handle).__name__ == "ToggleButtons"
    live.controls["size"].handle.index = 1
    live.controls["draw"].row.children[-1].click()
    assert "10 1 large 2" in live.view.value
    live = LiveExplorer(clock.definition, clock().scene)
    live.controls["t"].row.children[-1].value = 7  # as Play does
    assert "t is 7" in live.view.value


def test_firefox_drags_and_presents(firefox_page, url):
    tab = firefox_page
    tab.goto(f"{url}?dot.x=1&dot.y=4")
    tab.wait_for_function("document.querySelector('#dot[data-ready]') !== null")
    tab.click("#dot .picture-panels > svg")  # the middle of the panel
    tab.wait_for_function("/^(10|100) 2 /.test(document.querySelector('#dot p').textContent)")
    tab.click("#dot .explorer-present")
    tab.wait_for_function("document.querySelector('dialog[open] #dot svg')?.clientHeight > 400")
    tab.click("[data-do=close]")
    tab.wait_for_function("document.activeElement.matches('body > #dot .explorer-present')")
