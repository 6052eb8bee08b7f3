"""The calls in readers' notebooks. Never change the samples: readers' files hold their like."""

import numpy as np
import pytest
from IPython.core.interactiveshell import InteractiveShell
from IPython.utils.capture import capture_output

from lib.widgets import answer, mark
from lib.widgets.in_notebook import mark_code, new_numbers, read_back

KEY = (
    "1pPjllsiVHdvIGhlYWRzPyIsMC4yNSwwLjAwMDUwMDYsIjMgc2lnbmlmaWNhbnQgZGlnaXRzIixbWzEuMCwxZS0wOS"
    "wiWW91IGFkZGVkLiJdXSwiIiwiIl0="
)
KEYS = (
    "eNoNxLEKgCAQANBfOW4-7CqMtmhsbxMHSdMDMej8f-oNzznca4WSQtQNic042X9mtswL4QwqucktV2gdomTpiuQ84V"
    "nelKA_qkkNEh4dRGEcVoPef034GXk="
)
TASK = (
    "eNo9jEEKwyAURK8if5WASFrajefoLrgYzIdIExG_hATx7rGb7gbee1MpYmeyJCkzFtLkISxk59rXtv3JEJNBzriG-a"
    "HV241jd_lM7AsvZJ9mak7THqTg--srfVYUFUSVldWBHBA9m378MpNr7QZRYyc0"
)


def shown(report):
    return report._repr_mimebundle_()["text/html"]


def test_a_stored_key_still_marks():
    assert repr(mark("25%", key=KEY)) == "✓ Right. Read as 0.25."
    assert repr(mark(1, key=KEY)) == "✗ You added. Read as 1."


def test_stored_problems_are_stated_and_marked_with_their_working_folded():
    said = new_numbers(problem=1, answer="1/8", keys=KEYS)
    assert said.verdict == "right" and "Three tosses. All heads?" in repr(said)
    assert "<details><summary><b>Worked answer</b></summary><p>It is 1/8.</p>" in shown(said)
    for problem in (0, 2, -1, "1"):
        with pytest.raises(ValueError, match="from 1 to 1"):
            new_numbers(problem, "", KEYS)


def test_a_stored_task_marks_and_the_mark_keeps_the_code_that_earned_it():
    def starter(x):
        """Return the standard deviation."""
        ...

    def mine(x):
        return np.sqrt(np.var(x))

    def broken(x):
        return x[7]

    assert mark_code(starter, task=TASK).verdict == "empty"
    assert mark_code(mine, task=TASK).verdict == "right"
    assert "np.sqrt(np.var(x))" in shown(mark_code(mine, task=TASK))
    assert "That is the variance" in repr(mark_code(np.var, task=TASK))
    assert "x[7]" in repr(mark_code(broken, task=TASK))
    assert "Define a function" in repr(mark_code(3, task=TASK))


@pytest.mark.parametrize("altered", [TASK[:-9], TASK[:40] + "AAAA" + TASK[44:], "", "é"])
def test_an_altered_task_is_refused(altered):
    with pytest.raises(ValueError, match="altered"):
        mark_code(np.std, task=altered)


def test_words_stay_text():
    key = answer("?", 1, mistakes={"<i>It costs $2, not $3.</i>": 2}).pack()
    assert "<i>" not in shown(mark(2, key)) and "$2" not in shown(mark(2, key))


def test_reading_back_gives_no_verdict(capsys):
    for typed in ("17,000", -0.5, "many"):
        read_back(typed)
    assert capsys.readouterr().out.startswith("Read as 17000.\nRead as −0.5.\nThat could not")


def test_a_fold_holds_all_that_its_block_shows():
    cell = (
        "from lib.widgets.in_notebook import folded\n"
        "with folded('Later'):\n    print('1 < 2')\n    display(42)"
    )
    try:
        shell = InteractiveShell.instance()
        with capture_output() as caught:
            shell.run_cell(cell).raise_error()
    finally:
        InteractiveShell.clear_instance()
    assert not caught.stdout
    assert [output.data["text/html"] for output in caught.outputs] == [
        f"<details><summary><b>Later</b></summary><pre>{text}</pre></details>"
        for text in ("1 &lt; 2\n", "42")
    ]
