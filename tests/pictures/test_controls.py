"""Every explorer's controls are fine enough, and keep the meaning of released links."""

import json
import re
from pathlib import Path
from statistics import median

import pytest
from catalogue import EXPLORERS, name

SLIDERS = {
    (name(show), slider.name): slider for show in EXPLORERS for slider in show.definition.sliders
}
#: A line a released slider: its explorer, its name, its start and its positions.
_RELEASED = Path(__file__).with_name("released_sliders.jsonl").read_text("utf-8").splitlines()


@pytest.mark.parametrize("show", EXPLORERS, ids=name)
def test_a_spread_a_drift_or_a_size_has_twenty_positions_unless_it_trains(show):
    for slider in show.definition.sliders:
        if re.search(r"σ₂|Λ|(^| )[nN]\b", slider.label) and not slider.trains:
            assert len(slider.values) >= 20, slider.label


def test_the_median_slider_has_twelve_positions():
    assert median(len(slider.values) for slider in SLIDERS.values()) >= 12


def test_released_sliders_keep_their_names_starts_and_positions():
    for explorer, slider_name, start, values in map(json.loads, _RELEASED):
        slider = SLIDERS[explorer, slider_name]
        assert slider.values[slider.start] == start, (explorer, slider_name)
        assert set(values) <= set(slider.values), (explorer, slider_name)
