"""What every figure and explorer must have, before anything is drawn."""

import runpy
from pathlib import Path

import pytest
from catalogue import EXPLORERS, PICTURES, name
from contents import NOTEBOOKS
from readouts import CHECKED


def test_every_explorer_has_its_readout_checked():
    for path in set(Path(__file__).parent.glob("test_*.py")) - {Path(__file__)}:
        runpy.run_path(path)
    assert not [name(each) for each in EXPLORERS if each not in CHECKED], "see readouts.py"


@pytest.mark.parametrize("picture", PICTURES, ids=name)
def test_each_picture_has_words_of_its_own_and_a_place_in_the_book(picture):
    definition = picture.definition
    assert len(definition.alt.split()) >= 12 and len(definition.caption.split()) >= 8
    assert definition.alt != definition.caption
    assert "$" not in definition.title + definition.caption + definition.alt
    assert [name(other) for other in PICTURES].count(definition.name) == 1
    assert any(f".{picture.__name__}(" in path.read_text("utf-8") for path in NOTEBOOKS)
