"""Finds spoiled labels in a panel's SVG, by other means than those that drew it."""

import re
from functools import cache, lru_cache
from html import unescape
from itertools import combinations

import numpy as np
from faults_of_readouts import slips
from matplotlib.font_manager import FontProperties
from matplotlib.path import Path
from matplotlib.textpath import TextPath
from matplotlib.transforms import Affine2D, Bbox

from lib.widgets.svg import UNITS

PATH = re.compile(r'(?:viewBox="([^"]*)">)?<path d="(m[^"]*)" style="([^"]*)"')
_TEXT = re.compile(
    r'<text x="(\S+)" y="([^"]+)"(?: transform="rotate\((\S+)[^"]*")? style="([^"]*)">([^<]*)'
)
_CODES = {"l": Path.LINETO, "q": Path.CURVE3, "c": Path.CURVE4}
_STEPS = {"l": 1, "q": 2, "c": 3}


def label_faults(layers, view_box):
    """The faults of the labels in one panel, which is given as pieces of SVG."""
    labels = tuple(label for layer in layers if "<text" in layer for label in _labels(layer))
    yield from _misplaced(labels, view_box)
    for layer in layers:
        if "stroke-width" in layer:
            yield from _struck(layer, labels)


def read_path(data):
    """The path that SVG data in relative steps describes."""
    points, codes, pen, start = [], [], np.zeros(2), np.zeros(2)
    for letter, numbers in re.findall(r"([mlqcz])([^a-z]*)", data):
        steps = np.array(numbers.replace("-", " -").split(), dtype=float).reshape(-1, 2)
        if letter == "m":
            run = [start := pen + steps[0]]
        elif letter == "z":
            run = [start]
        else:
            groups = steps.reshape(-1, _STEPS[letter], 2)
            ends = pen + groups[:, -1].cumsum(axis=0)
            run = (groups + (ends - groups[:, -1])[:, None]).reshape(-1, 2)
        points.append(run)
        codes += [Path.MOVETO if letter == "m" else _CODES.get(letter, Path.LINETO)] * len(run)
        pen = run[-1]
    return Path(np.concatenate(points), codes)


@cache
def _ink(text, style):
    """The box round the letters' own outlines, from its anchor. All digits are equally wide."""
    size = float(re.search(r"font-size:([\d.]+)", style)[1])
    weight = "bold" if "bold" in style else "normal"
    font = FontProperties(family="DejaVu Sans", weight=weight)
    outline = TextPath((0, 0), f"{text}|".replace("$", r"\$"), size, font)
    last = np.flatnonzero(outline.codes == Path.MOVETO)[-1]  # the bar tells where the text ends
    ink = outline.vertices[:last][outline.codes[:last] != Path.CLOSEPOLY]
    width = outline.vertices[last:-1, 0].min() - 0.127 * size
    shift = width * (0.5 if "middle" in style else 1 if "anchor:end" in style else 0)
    (left, bottom), (right, top) = ink.min(axis=0), ink.max(axis=0)
    return Bbox.from_extents(left - shift, -top, right - shift, -bottom)


class _Label:
    def __init__(self, x, y, angle, style, text):
        self.text, self.ink = unescape(text), _ink(re.sub(r"[0-9]", "0", unescape(text)), style)
        self.slips = [f"a label says {slip}" for slip in slips(self.text)]
        self.place = Affine2D().rotate_deg(float(angle or 0)).translate(float(x), float(y))
        corners = self.place.transform(self.ink.corners()[[0, 1, 3, 2, 0]])
        self.outline = Path(corners)
        self.extents = (*corners.min(axis=0).tolist(), *corners.max(axis=0).tolist())


def _meet(one, other):
    return one[0] < other[2] and other[0] < one[2] and one[1] < other[3] and other[1] < one[3]


@lru_cache(maxsize=20_000)
def _labels(layer):
    return [
        _Label(*found)
        for found in _TEXT.findall(layer)
        if found[-1].strip() and "fill:" in found[-2]
    ]


@lru_cache(maxsize=1000)
def _misplaced(labels, view_box):
    _, _, width, height = map(float, view_box.split())
    slack, complaints = 6 * UNITS, []
    for label in labels:
        complaints += label.slips
        left, top, right, bottom = label.extents
        if min(left, top, width - right, height - bottom) < -slack:
            complaints.append(f"{label.text!r} leaves its panel")
    for one, other in combinations(labels, 2):
        if _meet(one.extents, other.extents) and one.outline.intersects_path(other.outline):
            complaints.append(f"{one.text!r} overlaps {other.text!r}")
    return complaints


@lru_cache(maxsize=5000)
def _strokes(layer):
    """Each line of a layer, with the extents of the part that shows."""
    strokes = []
    for view, data, style in PATH.findall(layer):
        if (width := re.search(r"stroke-width:(\d+)", style)) and int(width[1]) <= 4 * UNITS:
            path = read_path(data)
            corners = np.array([path.vertices.min(axis=0) - 1, path.vertices.max(axis=0) + 1])
            if view:
                x, y, across, down = map(float, view.split())
                corners = corners.clip((x, y), (x + across, y + down))
            strokes.append((path, corners.ravel().tolist()))
    return strokes


def _struck(layer, labels):
    for path, extents in _strokes(layer):
        for label in labels:
            if _meet(extents, label.extents) and _crosses(path, label):
                yield f"a line strikes through {label.text!r}"


@lru_cache(maxsize=20_000)
def _crosses(path, label):
    # Matplotlib's test of intersection would join the pieces of a broken line, so take each alone.
    pieces = path.to_polygons(label.place.inverted(), closed_only=False)
    return any(Path(piece).intersects_bbox(label.ink, filled=False) for piece in pieces)
