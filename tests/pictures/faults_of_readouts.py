"""Holds a readout to the picture, by comparing the states in which it has the same wording.

Nothing tells a test what a sentence means. But if the words stay and a thing goes, the sentence is
about something that is no longer there. And a number that is a thing's coordinate wherever it fits
on the axis is still that thing's coordinate where it does not.
"""

import re
from collections import ChainMap
from itertools import product

import numpy as np
from readouts import NUMBER, printed_numbers

_SLIPS = re.compile(
    r"""\b(?:nan|inf)\b
    | (?<![\w.])\d+(?:\.\d+)?e[-−+]?\d+    # e-notation
    | (?<![\w)])[-−]0(?:\.0+)?(?!\.?\d)    # minus zero
    | \d(?:,?\d){15,}                      # more digits than a float has
    | \b[Tt]he\ 0\ \w+""",
    re.VERBOSE,
)


def slips(text):
    """Whatever in a text is a number as a computer writes it, and not as a person would."""
    return _SLIPS.findall(text)


def misread_sliders(picture):
    """Each slider that is dragged along an axis whose numbers are not the slider's."""
    for slider in picture.definition.sliders:
        for panel, direction in slider.drag.items():
            axis = getattr(picture.scene.figures[panel].axes[0], f"{direction}axis")
            places = axis.get_majorticklocs()
            labels = axis.get_major_formatter().format_ticks(places)
            numbers = [number for label in labels for number, _ in printed_numbers(label)]
            same = len(numbers) == len(places) > 1 and np.allclose(numbers, places)
            if not same or ("%" in labels[0]) != ("%" in slider.labels[0]):
                yield f"the slider {slider.name} does not read as its axis does"


def wording(state, readout):
    """The readout without its numbers, and any words that were chosen. A zero counts as a word."""
    words = NUMBER.sub(
        lambda number: "#" if number[1].strip("-0.") else "0", readout.replace("−", "-")
    )
    return words, *(value for value in state.values() if isinstance(value, str))


def vanished(things):
    """For states of one wording, each a map from names to sights: what comes and goes."""
    for thing, sight in ChainMap(*things).items():
        gone = [k for k, each in enumerate(things) if thing not in each or not each[thing].present]
        if 0 < len(gone) < len(things) and not sight.scenery and not _regrouped(thing, things):
            yield f"{thing} vanishes and the readout does not say so", gone


def _regrouped(thing, things):
    """Whether it is dots that only join other sets, so that its axes always hold as many."""
    dotted = [each[thing].axes for each in things if thing in each and each[thing].dots]
    return (
        dotted
        and len(
            {
                sum(sight.dots for sight in each.values() if sight.axes is dotted[0])
                for each in things
            }
        )
        == 1
    )


def lost_numbers(readouts, things):
    """For states of one wording: each number that names a place beyond an unmarked edge."""
    numbers = np.array([list(printed_numbers(readout)) for readout in readouts], ndmin=3)
    every_axes = {sight.axes for sight in things[0].values()}
    for slot, axes, axis in product(
        range(numbers.shape[1] if numbers.size else 0), every_axes, (0, 1)
    ):
        (values, rounding), (low, high) = numbers[:, slot].T, axes.bbox.get_points()[:, axis]
        least, most = np.sort([_places(axes, axis, values + by) for by in (-rounding, rounding)], 0)
        beyond = (least > high + 1) | (most < low - 1)
        fits = np.flatnonzero(~beyond & (most - least < (high - low) / 10))
        if not beyond.any() or len(np.unique(least[fits] // 5)) < 3:
            continue
        fits = fits[least[fits].argsort()]
        windows = np.column_stack([least - 0.5, most + 0.5])[fits]
        for thing in things[fits[0]]:
            sights = [things[k].get(thing) for k in fits]
            # The control: a thing that is also at other states' numbers is there by coincidence.
            if _is_at(sights, axes, axis, windows) and not _is_at(
                sights, axes, axis, np.roll(windows, len(fits) // 2, 0)
            ):
                edges = least.clip(low, high)
                yield (
                    f"the readout puts {thing} beyond the {'xy'[axis]} axis, unmarked",
                    [
                        k
                        for k in np.flatnonzero(beyond)
                        if not _is_marked(things[k], axes, axis, edges[k])
                    ],
                )


def _places(axes, axis, values):
    points = np.ones((len(values), 2))
    points[:, axis] = values
    return axes.transData.transform(points)[:, axis]


def _is_at(sights, axes, axis, windows):
    """Whether a thing has a landmark within the state's window, in four states of five or more."""
    misses = 0
    for sight, (least, most) in zip(sights, windows, strict=True):
        places = sight.landmarks[:, axis] if sight and sight.axes is axes else []
        misses += not any(least <= at <= most for at in places)
        if misses > len(windows) / 5:
            return False
    return True


def _is_marked(things, axes, axis, edge):
    sights = [sight for sight in things.values() if sight.axes is axes]
    return any((abs(sight.tips[:, axis] - edge) < 1).any() for sight in sights)
