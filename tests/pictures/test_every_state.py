"""What every explorer must do. Each is made once, and each of its states drawn once."""

import random
import re
from itertools import product
from types import SimpleNamespace

import numpy as np
import pytest
from catalogue import EXPLORERS, name
from faults import describe, faults
from faults_of_readouts import slips


@pytest.fixture(scope="module", params=EXPLORERS, ids=name)
def explorer(request):
    picture, frames = request.param(), []
    found = faults(picture, frames)
    sizes = [len(slider.values) for slider in picture.definition.sliders]
    return SimpleNamespace(
        at=picture.at,
        scene=picture.scene,
        definition=picture.definition,
        faults=found,
        frames=dict(zip(np.ndindex(*sizes), frames, strict=True)),
    )


def drawing(explorer, positions):
    return ["".join(layers) for layers in explorer.frames[tuple(positions)].panels]


def test_every_state_is_free_of_faults(explorer):
    assert not describe(explorer.faults)


def test_each_slider_changes_the_picture(explorer):
    """At the start or at a preset: a teacher makes no difference while its share is zero."""

    def changes(k, at, ends):
        low, high = (drawing(explorer, [*at[:k], end, *at[k + 1 :]]) for end in ends)
        return low != high

    for k, slider in enumerate(explorer.definition.sliders):
        ends, states = (0, len(slider.values) - 1), explorer.definition.buttons.values()
        assert any(changes(k, at, ends) for at in states), slider.name


def test_a_full_redraw_by_another_route_is_the_same_at_every_corner_and_preset(explorer):
    definition = explorer.definition
    corners = product(*((len(slider.values) - 1, 0) for slider in definition.sliders))
    for at in dict.fromkeys([*corners, *map(tuple, definition.buttons.values())]):
        assert explorer.scene.redraw(definition.values(at)) == drawing(explorer, at), at


def test_any_step_of_a_fine_slider_is_drawn(explorer):
    rng = random.Random(0)
    for _ in range(3):
        state = {each.name: rng.choice(each.fine_values()) for each in explorer.definition.sliders}
        assert not slips(explorer.at(**state).readout), state


def test_a_typed_value_is_drawn_or_refused_in_a_sentence(explorer):
    for slider in (each for each in explorer.definition.sliders if each.numbers):
        low, high = min(slider.numbers), max(slider.numbers)
        typed = np.array([0, 1, -1, 1e-9, 1e9, 1e300, low / 2, low - 1, 2 * high], dtype=float)
        for value in typed[slider.allowed.contains(typed)]:
            try:
                readout = explorer.at(**{slider.name: value}).readout
            except ValueError as refusal:
                assert re.fullmatch(r"[^\n\[]+\.", str(refusal)), (slider.name, value)
            else:
                assert not re.search(r"\b(nan|inf)\b", readout), (slider.name, value)
