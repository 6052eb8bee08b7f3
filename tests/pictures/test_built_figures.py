"""The still figures, many of which need a chapter's results, as the built book has them."""

import re

import pytest
from contents import CHAPTERS, HTML
from faults_of_labels import label_faults


@pytest.mark.parametrize("chapter", CHAPTERS, ids=lambda path: path.stem)
def test_no_label_is_lost_crowded_or_struck_through(chapter):
    html = (HTML / "book" / f"{chapter.stem}.html").read_text("utf-8")
    stills = re.findall(r'<figure class="picture" id="([^"]*)"(.*?)</figure>', html, re.DOTALL)
    assert len(stills) == html.count('class="picture"')
    for name, figure in stills:
        _, *parts = re.split(r'<svg viewBox="([^"]*)"', figure)
        assert parts
        for view_box, panel in zip(parts[::2], parts[1::2], strict=True):
            assert not [*label_faults([panel], view_box)], name
