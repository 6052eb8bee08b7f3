"""Small pictures with planted faults: each is prevented where it can be, and would be found."""

import matplotlib.pyplot as plt
import numpy as np
import pytest
from faults import arrow_tips, faults
from faults_of_readouts import slips
from matplotlib.patches import Ellipse, FancyArrowPatch

from lib.pictures.parts import shading
from lib.widgets import Slider, explorer, scene, svg

PLACES = [-3, 0.2, 0.4, 0.5, 0.8, 1.08, 4]
BEYOND = [-3, 1.08, 4]
X = np.linspace(0, 1, 21)
WIDE = np.linspace(-5, 6, 221)


def bell(at):
    return 0.1 + 0.8 * np.exp(-(((WIDE - at) / 0.1) ** 2) / 2)


def rings(at):
    return WIDE, X, np.hypot(WIDE - at, X[:, None] - 0.5)


#: How to draw each kind of thing at a place, and what the test calls it when it is lost.
KINDS = {
    "point": (lambda axes, at: axes.plot([0.5], [at], "o"), "a point"),
    "unclipped point": (lambda axes, at: axes.plot([at], [0.5], "o", clip_on=False), "a point"),
    "cloud": (lambda axes, at: axes.scatter([at, 0.5], [0.3, 0.5]), "a point"),
    "curve": (lambda axes, at: axes.plot(X, 0.27 + (at - 0.27) * X**2), "a curve"),
    "upright": (lambda axes, at: axes.axvline(at), "a whole line"),
    "segment": (lambda axes, at: axes.vlines([at], 0.2, 0.8), "a whole line"),
    "stroke": (lambda axes, at: axes.plot([0.1, at], [0.5, 0.5]), "a stroke"),
    "bar": (lambda axes, at: axes.barh([0.2], [at], 0.1), "a bar"),
    "bell": (lambda axes, at: axes.plot(WIDE, bell(at)), None),
    "polygon": (lambda axes, at: shading(axes, "red")(WIDE, bell(at), 0.1), "an area"),
    "fill": (lambda axes, at: axes.fill_between([at - 0.1, at + 0.1], 0.3, 0.6), "an area"),
    "span": (lambda axes, at: axes.axhspan(at - 0.1, at + 0.1), "an area"),
    "disc": (lambda axes, at: axes.add_patch(Ellipse((at, 0.5), 0.2, 0.3, lw=0)), "an area"),
    "ellipse": (
        lambda axes, at: axes.add_patch(Ellipse((0.5, at), 0.3, 0.2, fill=False)),
        "an outline",
    ),
    "contour": (lambda axes, at: axes.contour(*rings(at), [0.1], colors="red"), "an outline"),
    "filled contour": (
        lambda axes, at: axes.contourf(*rings(at), [0, 0.1], colors="red"),
        "an area",
    ),
    "annotation": (
        lambda axes, at: axes.annotate("", (at, 0.5), (0.1, 0.1), arrowprops={"arrowstyle": "->"}),
        "an arrow",
    ),
    "arrow": (
        lambda axes, at: axes.add_patch(
            FancyArrowPatch((0.1, 0.1), (at, 0.5), arrowstyle="-|>", mutation_scale=12)
        ),
        "a stroke",
    ),
}


@explorer("Planted", caption="", alt="", sliders=[Slider("at", "at", PLACES, 0.5)], height=1.5)
def planted(axes, draw, say=lambda at: "A readout."):
    axes.set(xlim=(0, 1), ylim=(0, 1))
    axes.set_axis_off()

    def update(at):
        for artist in [*axes.lines, *axes.patches, *axes.collections, *axes.texts]:
            artist.remove()
        draw(axes, at)
        return say(at)

    return update


def places_of(found):
    return {fault: [state["at"] for state in states] for fault, states in found.items()}


def marked(picture):
    frames = picture.scene.frames({"at": at} for at in PLACES)
    return [at for at, frame in zip(PLACES, frames, strict=True) if frame.panels[0][-1]]


@pytest.mark.parametrize("kind", KINDS)
def test_what_is_lost_is_marked_and_would_be_missed(kind, monkeypatch):
    draw, called = KINDS[kind]
    picture = planted(draw)
    assert marked(picture) == BEYOND and not faults(picture)
    monkeypatch.setattr(scene, "mark_edges", lambda *_: None)
    found = places_of(faults(picture))
    lost = found[f"{called or 'the peak of a curve'} leaves the axes unmarked"]
    assert {-3, 4} <= set(lost) <= set(BEYOND)


def test_an_arrowhead_is_on_the_side_where_the_thing_went():
    picture = planted(KINDS["disc"][0])
    box = picture.scene.figures[0].axes[0].bbox
    for at, edge in (-3, box.xmin), (4, box.xmax):
        tips = arrow_tips(picture.scene.frame({"at": at}).panels[0][-1]) / svg.UNITS
        assert tips == pytest.approx(np.array([[edge, 1.5 * 72 / 2]]), abs=0.1)


def test_a_point_at_infinity_is_marked():
    assert marked(planted(lambda axes, at: axes.plot([at], [-np.inf], "o"))) == PLACES


@pytest.mark.parametrize(
    "draw",
    [
        lambda axes, at: axes.plot(WIDE, bell(0.9)),  # a tail runs off the side
        lambda axes, at: shading(axes, "red")(WIDE, bell(0.9), 0.1),
        lambda axes, at: axes.plot(WIDE, 0.5 + WIDE / 20),  # a line runs through
        lambda axes, at: axes.fill([0.6, 9, 9, 0.6], [-9, -9, 9, 9]),  # a region reaches well in
        lambda axes, at: axes.fill([-9, 9, 9, -9], [-9, -9, 20, 20]),  # or covers everything
        lambda axes, at: axes.add_patch(Ellipse((0.95, 0.5), 0.3, 0.3)),
        lambda axes, at: axes.plot([at], [0.5], "o", gid="scenery"),
    ],
)
def test_what_is_plain_to_see_or_is_scenery_has_no_arrowhead(draw):
    picture = planted(draw)
    assert not marked(picture) and not faults(picture)


def test_a_ring_that_goes_round_the_whole_picture_is_marked():
    picture = planted(lambda axes, at: axes.add_patch(Ellipse((0.5, 0.5), at, at, fill=False)))
    assert marked(picture) == [-3, 4]


def inside(at):
    return 0 < at < 1


@pytest.mark.parametrize(
    "draw",
    [
        lambda axes, at: axes.plot([at] * inside(at), [0.5] * inside(at), "o"),
        lambda axes, at: axes.plot(*np.where(inside(at), [X, at * X], np.nan)),
        lambda axes, at: axes.axvline(at, visible=inside(at)),
        lambda axes, at: inside(at) and axes.add_patch(Ellipse((at, 0.5), 0.1, 0.1)),
        lambda axes, at: axes.contour(X, X, np.add.outer(X, 0 * X), [at], colors="red"),
    ],
    ids=["emptied", "nan", "hidden", "not drawn", "contour off its grid"],
)
def test_a_thing_may_vanish_only_if_the_words_change(draw):
    found = places_of(faults(planted(draw, lambda at: f"It is at {10 * at:g} mm.")))
    assert [*found.values()] == [BEYOND] and "vanishes" in next(iter(found))
    assert not faults(planted(draw, lambda at: "It is here." if inside(at) else "It has gone."))


def test_dots_that_only_change_their_colour_have_not_vanished():
    def draw(axes, at):
        for chosen in at > X, at <= X:
            axes.plot(X[chosen], X[chosen], "o")

    assert not faults(planted(draw))


def test_a_curve_that_is_cut_short_by_nan_is_found():
    picture = planted(
        lambda axes, at: axes.plot(X, np.where(abs(at * X - 0.5) <= 0.5, at * X, np.nan))
    )
    assert places_of(faults(picture)) == {"a point has nan for one coordinate": BEYOND}


@pytest.mark.parametrize(
    ("draw", "axis"),
    [
        (lambda axes, at: axes.plot([0.5], [np.clip(at, 0, 1)], "o"), "y"),
        (lambda axes, at: axes.axvline(at, gid="scenery"), "x"),
        (lambda axes, at: axes.plot(X, 0.1 + np.exp(-((X - at) ** 2) * 50) / 2), "x"),
    ],
    ids=["held at the edge", "unmarked on purpose", "off its own grid"],
)
def test_a_number_that_names_a_place_out_of_view_is_found(draw, axis):
    found = places_of(faults(planted(draw, lambda at: f"One of 7 is at {at:.3f}.")))
    assert found == {
        f"the readout puts Line2D 0 of panel 0 beyond the {axis} axis, unmarked": BEYOND
    }


@pytest.mark.parametrize(
    "draw",
    [
        KINDS["point"][0],
        lambda axes, at: axes.plot([0.2, 0.4, 0.5, 0.8], [0.7] * 4, "o"),  # there by coincidence
        lambda axes, at: axes.plot([np.exp(-(at**2))], [0.7], "o"),
    ],
)
def test_a_number_that_is_marked_or_is_no_place_passes(draw):
    assert not faults(planted(draw, lambda at: f"It is at {at:.3f}."))


@pytest.mark.parametrize(
    "slip", ["nan", "inf", "5.5e-04", "6e33", "−0", "-0.00", "The 0 cases", f"{6e33:,.0f}"]
)
def test_a_number_as_a_computer_writes_it_is_found(slip):
    def say(at):
        return f"So: {slip if at == 4 else 1}."

    picture = planted(lambda axes, at: axes.text(0, 0.5, say(at), size=4), say)
    assert places_of(faults(picture)) == {
        f"the readout says {slip}": [4],
        f"a label says {slip}": [4],
    }


def test_numbers_as_people_write_them_pass():
    assert not slips("An infinite 0.00, −0.004, 1 − 0, 5.5 × 10⁻¹², the 0.5 level or 1,000,000.")


@pytest.mark.parametrize(
    ("ticks", "labels", "count"),
    [([0, 1], ["0", "1"], 0), ([0, 1], ["0", "20"], 1), ([0, 1], ["0%", "100%"], 1), ([], [], 1)],
)
def test_a_dragged_slider_must_read_as_its_axis_does(ticks, labels, count):
    slider = Slider("at", "at", [0, 1], 0, drag={0: "x"})

    @explorer("Dragged", caption="", alt="", sliders=[slider])
    def dragged(axes):
        axes.set_xticks(ticks, labels)
        return lambda at: "A readout."

    assert [*faults(dragged())] == ["the slider at does not read as its axis does"] * count


def labelled(axes, at, **style):
    axes.axvline(at)
    axes.text(0.5, 0.5, "word", ha="center", va="center", **style)


@pytest.mark.parametrize("rotation", [0, 30])
def test_a_line_leaves_a_gap_for_a_label_and_would_be_found_in_it(rotation, monkeypatch):
    picture = planted(lambda axes, at: labelled(axes, at, rotation=rotation))
    assert not faults(picture)
    monkeypatch.setattr(svg, "with_gaps", lambda *_: None)
    assert places_of(faults(picture)) == {"a line strikes through 'word'": [0.5]}


def test_labels_that_are_lost_or_crowded_are_found():
    def draw(axes, at):
        axes.text(0.5, 0.5, "another")
        axes.text(min(at, 1.02), 0.5, "a label")

    found = places_of(faults(planted(draw)))
    assert found == {
        "'another' overlaps 'a label'": [0.4, 0.5],
        "'a label' leaves its panel": [1.08, 4],
    }


def test_a_saved_file_has_the_gaps_and_the_arrowheads(tmp_path):
    def rows_with_colour(at):
        planted(labelled).at(at=at).save(tmp_path / "saved.png")
        coloured = np.ptp(plt.imread(tmp_path / "saved.png")[..., :3], axis=-1) > 0.2
        return np.flatnonzero(coloured.any(axis=1)) * 72 / 300  # in points

    assert 9 < np.diff(rows_with_colour(0.5)).max() < 16  # a gap a little higher than the label
    assert 5 < np.ptp(rows_with_colour(4)) < 9  # the width of an arrowhead
