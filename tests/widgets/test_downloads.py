"""A picture downloaded from a page that was opened from a file."""

import base64
import re
import shutil
from io import BytesIO
from itertools import permutations
from pathlib import Path
from xml.etree import ElementTree

import matplotlib.pyplot as plt
import numpy as np
import pytest
from scipy.ndimage import binary_dilation

from bayesbook.reading import fonts
from lib.widgets import Slider, explorer, figure, host, markup, web
from lib.widgets.script import page_script
from lib.widgets.theme import BLUE

WORDS = {"caption": "A caption.", "alt": "A dot."}
AS_PNGS = """async (saved) => {
  const sheet = await pictureSheet(document.querySelector("#dot"));
  return Promise.all([sheet.svg, saved].map(async (svg) => {
    const bytes = new Uint8Array(await (await pictureAsPng({ ...sheet, svg })).arrayBuffer());
    return btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(""));
  }));
}"""


@explorer("A <dot>", **WORDS, sliders=[Slider("size", "size", [10, 40], 10, drag={0: "x"})])
def dot(axes):
    axes.set(xlim=(0, 80), ylim=(0, 2), xlabel="σ₂ <&> Λ", title="AVATAR, To Yvonne")
    (point,) = axes.plot([40], [1], "o", color=BLUE)
    axes.set_ylabel("upright  and turned")
    axes.text(78, 1.7, "ends here: 10⁻³", ha="right")
    axes.text(10, 0.2, "at a slope", rotation=25)

    def update(size):
        point.set_markersize(size)
        return ""

    return update


@figure("A still", **WORDS)
def still(axes):
    axes.plot([0, 1], color=BLUE)
    axes.set_title("Привет")


@pytest.fixture(scope="module")
def url(tmp_path_factory):
    folder = tmp_path_factory.mktemp("page")
    shutil.copytree(Path(fonts.__file__).with_name("static"), folder, dirs_exist_ok=True)
    fonts.write_fonts(folder / "fonts")
    (folder / "page.html").write_text(
        '<!doctype html><html data-theme="dark"><meta charset="utf-8">'
        f"<style>{host.style_sheet()}</style><script>{page_script()}</script>"
        '<script src="book.js"></script><script src="downloads.js"></script>'
        + web.explorer_html(dot.definition, dot().scene)
        + markup.still(still.definition, still().scene),
        "utf-8",
    )
    return (folder / "page.html").as_uri()


def download(page, name, kind):
    with page.expect_download() as started:
        page.locator(f"#{name}").get_by_role("button", name=f"Download {kind}").click()
    assert started.value.suggested_filename == f"{name}.{kind.lower()}"
    return started.value.path().read_bytes()


def test_an_svg_is_small_and_light_and_needs_no_font(page, url):
    page.goto(url)
    svg = download(page, "dot", "SVG").decode()
    root = ElementTree.fromstring(svg)
    assert root.tag == "{http://www.w3.org/2000/svg}svg" and len(svg) < 30_000
    assert BLUE in svg and not re.search(r'(?i)var\(|currentColor|href="[^#]|grip|<text', svg)
    assert "σ₂ <&> Λ" in [group.get("aria-label") for group in root.iter()]


def test_a_label_in_another_alphabet_is_kept_as_text(page, url):
    page.goto(url)
    root = ElementTree.fromstring(download(page, "still", "SVG"))
    assert [text.text for text in root.iterfind(".//{*}text")] == ["Привет"]


def test_a_png_shows_the_present_state(page, url):
    page.goto(url)
    page.locator("[data-ready] input").press("End")
    image = plt.imread(BytesIO(download(page, "dot", "PNG")))
    blue = np.isclose(image[..., :3] * 255, list(bytes.fromhex(BLUE[1:])), atol=2).all(axis=-1)
    diameter = (40 + 1) * 300 / 72  # the marker and its edge, at 300 dots an inch
    assert blue.sum() == pytest.approx(np.pi * diameter**2 / 4, rel=0.05)
    assert (image[0, 0] == 1).all()


def test_the_page_and_python_save_the_same_picture(tab, url, tmp_path):
    for name in ("dot.svg", "dot.png"):
        dot().save(tmp_path / name)
    tab.goto(url)
    drawn = tab.evaluate(AS_PNGS, (tmp_path / "dot.svg").read_text("utf-8"))
    files = [*(BytesIO(base64.b64decode(png)) for png in drawn), tmp_path / "dot.png"]
    inks = [plt.imread(file)[:925, :1375].mean(axis=-1) < 0.7 for file in files]
    for one, other in permutations(inks, 2):  # within a hundredth of an inch
        assert (one & ~binary_dilation(other, iterations=3)).sum() < 0.002 * one.sum()
