"""A link to an explorer names a real state, and a solution says truly what that state shows."""

import re
from functools import cache
from html import unescape
from urllib.parse import parse_qsl, urlsplit

import pytest
from catalogue import PICTURES, name
from contents import CHAPTERS, NOTEBOOKS
from readouts import printed_numbers
from stored_exercises import exercises

from bayesbook import notebooks
from bayesbook.sources import BOOK

LINK = re.compile(r'<a href="(?!https?:)([^"]*)">.+?</a>')
#: Digits that are no quantity: in a link, a subscript, a reference or a chapter's name.
NO_QUANTITY = re.compile(rf"{LINK.pattern}|_\d|_\{{\w+\}}|\]\(.+?\)|`.+?`|(?i:chapter|class) \d+")
BY_NAME = {name(show): show for show in PICTURES}


def linked(address, path):
    """The picture that an address on the given page names, and the sliders that it sets."""
    parts = urlsplit(unescape(address))
    page = (BOOK / parts.path).with_suffix(".ipynb") if parts.path else path
    assert parts.fragment in BY_NAME, f"{address} names no picture"
    show = BY_NAME[parts.fragment]
    assert f".{show.__name__}(" in page.read_text("utf-8"), f"{address} is on another page"
    sliders = {f"{parts.fragment}.{slider.name}": slider for slider in show.definition.sliders}
    settings = {}
    for key, text in parse_qsl(parts.query, strict_parsing=True):
        assert key in sliders, f"{address} names no slider"
        value = text if text in sliders[key].values or not sliders[key].numbers else float(text)
        assert value in sliders[key].values, f"{address} names no position"
        settings[sliders[key].name] = value
    return show, settings


@cache
def drawn(show):
    return show()


def check_paragraph(paragraph, path, keys):
    """Its numbers are on screen in the linked states, and so is a key if it promises that."""
    screen, results = [], []
    for address in LINK.findall(paragraph):
        show, settings = linked(address, path)
        picture = drawn(show).at(**settings)
        results += printed_numbers(picture.readout)
        results += [(value, 0) for value in settings.values() if not isinstance(value, str)]
        labels = [text for figure in picture.scene.figures for text in figure.axes[0].texts]
        screen += [picture.readout, *map(str, picture.state.values())]
        screen += [label.get_text() for label in labels if label.get_visible()]
    shown = [number for number, _ in printed_numbers(" ; ".join(screen))]
    prose = NO_QUANTITY.sub(" ", paragraph).replace("{,}", ",").replace(r"\%", "%")
    for number, rounding in printed_numbers(prose):
        rounding = rounding if rounding < 0.5 else 0  # a whole number is quoted exactly
        assert any(abs(number - each) <= rounding for each in shown), f"{number} is not in {screen}"
    if "shows the answer" in paragraph:
        assert any(
            abs(number - key.value) <= key.tolerance
            or abs(number - key.value) <= rounding <= 0.051 * abs(number)  # two digits or more
            for key in keys
            for number, rounding in results
        ), f"the answer is not in {screen}"


@pytest.mark.parametrize("path", NOTEBOOKS, ids=lambda path: path.stem)
def test_every_link_names_a_real_state(path):
    for cell in notebooks.read(path).cells:
        addresses = LINK.findall(cell.source)
        assert len(addresses) == len(re.findall(r"<a (?!href=\"http)", cell.source)), cell.source
        for address in addresses:
            linked(address, path)


@pytest.mark.parametrize("path", CHAPTERS, ids=lambda path: path.stem)
def test_a_solution_quotes_what_the_linked_states_show(path):
    for _, exercise in exercises(path):
        keys = [book for _, (book, *_) in exercise.boxes()]
        for cell in exercise.parts:
            if cell.cell_type == "markdown" and "solution" in notebooks.tags(cell):
                for paragraph in cell.source.removesuffix("```").split("\n\n"):
                    assert LINK.search(paragraph) or "shows the answer" not in paragraph
                    if LINK.search(paragraph):
                        check_paragraph(paragraph, path, keys)


@pytest.mark.parametrize(
    ("address", "words", "complaint"),
    [
        ("#price-of-a-mess", "", "no picture"),
        ("02-sufficient-statistics.html#price-of-a-miss", "", "another page"),
        ("?price-of-a-miss.cost=20#price-of-a-miss", "", "no slider"),
        ("?price-of-a-miss.miss=19#price-of-a-miss", "", "no position"),
        ("?price-of-a-miss.miss=20#price-of-a-miss", "cuts at 1.80", "1.8 is not in"),
        ("?price-of-a-miss.miss=20#price-of-a-miss", "shows the answer", "answer is not in"),
    ],
)
def test_a_false_link_or_claim_is_caught(address, words, complaint):
    ((_, keys),) = dict(exercises(CHAPTERS[0]))["ex-screening"].boxes()
    with pytest.raises(AssertionError, match=complaint):
        check_paragraph(f'<a href="{address}">It</a> {words}.', CHAPTERS[0], keys[:1])
