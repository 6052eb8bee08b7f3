"""What one page tells the others of itself: its text for the search, and its previews."""

import re
from collections.abc import Iterator
from typing import Any

from bs4 import BeautifulSoup, Tag

# Most of a page is drawings and coloured code, which would be slow to parse for nothing.
_DRAWING = re.compile(r"(?s)<(svg|script|style)\b.*?</\1>")
_CODE = re.compile(r"(?s)(?<=<pre>).*?(?=</pre>)")
_TAG = re.compile(r"<[^>]+>")
#: Classes whose text is never searched or previewed. It would give an answer away, or is a control.
_WITHHELD = {
    *("solution", "exercise-hint", "tag_answer", "explorer-readout", "explorer-sliders"),
    *("headerlink", "viewcode-link", "notebook-links", "difficulty", "tag_imports"),
}
_BLOCKS = ["p", "figcaption", "pre", "tr"]
_NUMBERS = ["caption-number", "figure-number", "eqno"]
_HEADINGS = ["h1", "h2", "h3", "h4"]


def excerpts(body: str) -> dict[str, Any]:
    """A page's sections and its previews, from the HTML of its article."""
    light = _CODE.sub(lambda code: _TAG.sub("", code[0]), _DRAWING.sub("", body))
    article = BeautifulSoup(light, "html.parser")
    for tag in article.find_all(True):
        if not _WITHHELD.isdisjoint(tag.get_attribute_list("class")):
            tag.extract()
    previews = dict(_previews(article))
    return {"sections": _sections(article), "previews": previews}


def _previews(article: Tag) -> Iterator[tuple[str, str]]:
    """The anchor and the HTML of each statement, numbered equation and term of the glossary."""
    parts = [
        *article.find_all("div", class_=["proof", "math"], id=True),
        *filter(_is_a_term, article.find_all("section")),
    ]
    for part in parts:
        if part["id"] != "proof":
            yield str(part["id"]), re.sub(r' id="[^"]*"', "", str(part))


def _sections(article: Tag) -> list[dict[str, Any]]:
    """Each heading and each name of the reference, with the paragraphs that are its own."""
    sections: dict[int, dict[str, Any]] = {}
    for tag in article.find_all([*_HEADINGS, "dt", *_BLOCKS]):
        home = tag.parent
        assert home is not None
        if tag.name in _HEADINGS and home.name == "section":
            sections[id(home)] = section = _section(home["id"], _words(tag))
            if _is_a_term(home):  # its last link is to where the term is introduced
                link = home.find_all("a")[-1].extract()
                section["defined"] = link["href"]
        elif tag.name == "dt" and tag.has_attr("id") and "sig" in tag["class"]:
            sections[id(home)] = _section(tag["id"], str(tag["id"]).removeprefix("lib."))
        elif tag.name in _BLOCKS and not tag.find_parent("tr"):
            owner = _owner(tag, sections)
            if owner and (words := _words(tag)):
                owner["code" if tag.name == "pre" else "text"].append(words)
                owner["bold"] += [_words(bold) for bold in tag.find_all("strong")]
    for number in article.find_all("span", class_=_NUMBERS):
        if owner := _owner(number, sections):
            owner["numbered"].append(_numbered(number))
    return list(sections.values())


def _owner(tag: Tag, sections: dict[int, dict[str, Any]]) -> dict[str, Any] | None:
    return next((sections[id(up)] for up in tag.parents if id(up) in sections), None)


def _numbered(number: Tag) -> dict[str, object]:
    """The statement, exercise, figure or equation that has this number, and how it begins."""
    whole, line, label = number.find_parent(id=True), number.parent, _words(number)
    assert whole is not None and line is not None
    rest = _words(line).removeprefix(label).strip()
    if "eqno" in number["class"]:
        label, title, text = f"Equation {label}", "", rf"\({rest[2:-2]}\)"
    elif bold := line.find("b"):
        title, text = _words(bold).rstrip("."), rest.removeprefix(_words(bold)).strip()
    else:
        title, text = rest[1:-1], " ".join(map(_words, whole.find_all("p")[1:2]))
    return {"id": whole["id"], "label": label, "title": title, "text": text}


def _section(anchor: object, title: str) -> dict[str, Any]:
    return {"id": anchor, "title": title, "text": [], "code": [], "bold": [], "numbered": []}


def _is_a_term(section: Tag) -> bool:
    is_entry = section.find("h4", recursive=False) is not None
    return is_entry and section.find_parent("section", id="glossary") is not None


def _words(tag: Tag) -> str:
    """Its text, in which a formula keeps its TeX between \\( and \\). Code keeps its lines."""
    if tag.name == "pre":
        return tag.get_text().strip()
    if tag.name == "tr":
        return " · ".join(filter(None, map(_words, tag.find_all(["th", "td"]))))
    return " ".join(tag.get_text().split())
