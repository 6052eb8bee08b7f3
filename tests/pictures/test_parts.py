"""The pieces that pictures share draw what they are given."""

import numpy as np
import pytest
from matplotlib.figure import Figure
from numpy.testing import assert_array_equal

from lib.pictures import parts


@pytest.fixture
def axes():
    return Figure().add_subplot()


@pytest.mark.parametrize(
    ("ticks", "labels"),
    [([0.0001, 0.1, 2000], ["0.0001", "0.1", "2,000"]), ([1e-12, 1e-3, 1], ["10⁻¹²", "10⁻³", "1"])],
)
def test_a_log_axis_is_marked_at_its_ticks_alone(axes, ticks, labels):
    parts.log_axis(axes.yaxis, ticks)
    assert (axes.get_xscale(), axes.get_yscale()) == ("linear", "log")
    assert [label.get_text() for label in axes.get_yticklabels()] == labels
    assert not len(axes.get_yticks(minor=True))


def test_a_bundle_leaves_a_gap_after_each_row_and_can_be_empty(axes):
    move = parts.bundle(axes)
    move(np.array([[1], [2]]), [0, 5])
    assert_array_equal(axes.lines[0].get_data(), [[1, 1, np.nan, 2, 2, np.nan], [0, 5, np.nan] * 2])
    move(np.empty((0, 1)), [0, 5])
    assert not len(axes.lines[0].get_xdata())


def test_the_floor_moves(axes):
    parts.bayes_floor(axes, 0.1)(0.3)
    assert_array_equal(axes.lines[0].get_ydata(), [0.3, 0.3])


def test_a_broken_line_lies_over_a_solid_one_that_is_drawn_later(axes):
    floor, plain, solid = (
        axes.axhline(**style) for style in (parts.FLOOR, parts.WITHOUT_Z, parts.WITH_Z)
    )
    assert min(floor.zorder, plain.zorder) > solid.zorder


@pytest.mark.parametrize("ticks", [[1, 10, 100], [30]])
def test_an_axis_of_sizes_has_room_at_both_ends(axes, ticks):
    parts.size_axis(axes, ticks)
    low, high = axes.get_xlim()
    assert 0.8 < low / ticks[0] < 0.95 and 1.05 < high / ticks[-1] < 1.25


def test_a_band_stops_at_the_bottom_of_a_log_axis(axes):
    axes.set(yscale="log", ylim=(0.1, 10))
    parts.curve_with_band(axes, color="red")([1, 2], [2, 0], [1, -1], [3, 1])
    assert_array_equal(axes.lines[0].get_ydata(), [2, 0])
    assert_array_equal(axes.patches[0].get_xy()[:4], [[1, 3], [2, 1], [2, 0.1], [1, 1]])


def test_no_typed_value_is_rounded_and_no_small_one_shown_as_zero():
    assert [parts.typed(value, ".2f") for value in (0.8, -0.12345)] == ["0.80", "−0.12345"]
    shown = [parts.small(value, ".1%") for value in (0.25, 5.5e-6, 9.99e-6, 3e-12, 0)]
    assert shown == ["25.0%", "0.00055%", "0.0010%", "3.0 × 10⁻¹²", "0.0%"]
    assert [parts.small(value, ".2f") for value in (0.004, 4e-6)] == ["0.0040", "4.0 × 10⁻⁶"]


def test_a_signed_number_has_no_e_and_no_minus_on_zero():
    assert [parts.signed(value, ".3g") for value in (-0.0, -12345)] == ["0", "−1.23 × 10⁴"]


def test_clipping_keeps_the_positive_side():
    assert_array_equal(
        parts.clipped(np.eye(3), [1, -3, 0]), [[1, 0, 0], [0.75, 0.25, 0], [0, 0, 1], [0, 0, 1]]
    )
    assert parts.clipped(np.eye(3), [-1, -1, -1]).shape == (0, 3)
