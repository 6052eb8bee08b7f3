"""Slider to frame for every explorer, in the built HTML and in a real JupyterLab.

Run ``make book`` first, then ``python benchmarks/sliders.py [PAGE ...]``.

In the HTML the clock runs from the slider's event, sent at the start of a frame, until that frame
has been painted. In JupyterLab it runs from a key press until the first frame with the new picture.
The peer is ``ipywidgets.interact`` plotting the welcome page's first picture afresh. It shares a
notebook with that explorer and with a slider that only prints its value, and the three take turns.
"""

import sys
from math import nan
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from nbformat.v4 import new_notebook
from playwright.sync_api import Locator, Page

from bayesbook import notebooks, storage
from bayesbook.browser import chromium, stay_local
from bayesbook.sources import BOOK, ROOT, page_names

sys.path.append(str(ROOT / "tests"))
import jupyter_lab

PAINTED = """const painted = () => new Promise(done => {
    const channel = new MessageChannel();
    channel.port1.onmessage = done;
    channel.port2.postMessage(0);
}), frame = () => new Promise(requestAnimationFrame);"""

IN_HTML = f"""async slider => {{ {PAINTED}
    const times = [];
    for (let move = 0; move < 21; move++) {{
        await frame();
        const start = performance.now();
        slider.value = (slider.valueAsNumber + 1) % (+slider.max + 1);
        slider.dispatchEvent(new Event("input", {{bubbles: true}}));
        await painted();
        times.push(performance.now() - start);
    }}
    return times;
}}"""

PLAYING = f"""async button => {{ {PAINTED}
    const figure = button.closest(".explorer"), slider = button.parentNode.querySelector("input");
    const fade = () => [...figure.querySelectorAll(".explorer-fading")].map(
        copy => getComputedStyle(copy).opacity);
    const look = () => [slider.value, ...fade()].join();
    slider.value = 0;
    slider.dispatchEvent(new Event("input"));
    await frame();
    button.click();
    const start = performance.now();
    let frames = 0;
    for (let last = look(); slider.value !== slider.max; last = look()) {{
        await frame();
        frames += look() !== last;
    }}
    const seconds = (performance.now() - start) / 1000;
    return [frames / seconds, (slider.max - 1) / seconds];
}}"""

IN_LAB = f"""async handle => {{ {PAINTED}
    const output = handle.closest(".jp-OutputArea"), times = [];
    const picture = () => output.querySelector(".jupyter-widgets :is(.picture-panels, img)");
    let key = handle.ariaValueNow == +handle.ariaValueMax ? "ArrowLeft" : "ArrowRight";
    for (let move = 0; times.length < 9; move++) {{
        if (move > 30) throw "the picture did not move";
        // Step through a frame's 17 ms: a constant pause would lock every press to one phase.
        await new Promise(done => setTimeout(done, 40 + 2 * move));
        const before = picture(), start = performance.now();
        handle.dispatchEvent(new KeyboardEvent("keydown", {{key, bubbles: true}}));
        const moved = await new Promise(done => {{
            const watcher = new MutationObserver(() => {{
                if (picture() && picture() !== before) done(!watcher.disconnect());
            }});
            watcher.observe(output, {{childList: true, subtree: true}});
            setTimeout(() => done(false), 3000);
        }});
        if (!moved) continue; // a fine step can round to the same count, so take another
        await frame();
        await painted();
        times.push(performance.now() - start);
        key = key === "ArrowLeft" ? "ArrowRight" : "ArrowLeft";
    }}
    return times;
}}"""

SIDE_BY_SIDE = {
    "`interact` and a re-plot": """
import ipywidgets
import matplotlib.pyplot as plt
from lib.pictures.welcome import same_mean

@ipywidgets.interact(sigma2=(1.0, 8.0, 0.25))
def replot(sigma2=2.5):
    _, axes = plt.subplots(1, 2, figsize=(7.4, 2.9), layout="constrained")
    same_mean.__wrapped__(*axes)(sigma2)
    plt.show()
""",
    "The explorer": "same_mean()",
    "A slider that prints its value": """
slider, text = ipywidgets.IntSlider(5), ipywidgets.HTML()
ipywidgets.dlink((slider, "value"), (text, "value"), "<p class=picture-panels>{}</p>".format)
ipywidgets.VBox([text, slider])
""",
}


def slowest_slider(explorer: Locator, script: str) -> float:
    """The median time of the explorer's slowest slider, in milliseconds."""
    explorer.scroll_into_view_if_needed()
    sliders = explorer.get_by_role("slider").all()
    return max((median(slider.evaluate(script)) for slider in sliders), default=nan)


def play_rates(explorer: Locator) -> str:
    """The new frames a second that each Play button shows, and in brackets its positions."""
    buttons = explorer.locator(".explorer-play").all()
    return ", ".join("{:.0f} ({:.0f})".format(*button.evaluate(PLAYING)) for button in buttons)


def time_html(page: Page, name: str) -> dict[str, str]:
    """Time each explorer of a built page: its slowest slider, and Play."""
    page.goto((ROOT / "_build" / "html" / "book" / f"{name}.html").as_uri())
    page.evaluate("window.MathJax?.startup?.promise")
    page.wait_for_selector(".explorer:not([data-ready])", state="detached")
    page.evaluate("document.querySelectorAll('details').forEach(fold => fold.open = true)")
    return {
        str(one.get_attribute("id")): f"{slowest_slider(one, IN_HTML):.1f} | {play_rates(one)}"
        for one in page.locator(".explorer").all()
    }


def run_notebook(page: Page, url: str, name: str) -> Locator:
    """Open a notebook, run it, and let its outputs settle."""
    notebook: Locator = jupyter_lab.open_notebook(page, url, f"{name}.ipynb")
    jupyter_lab.run_all(page)
    page.wait_for_timeout(1500)
    return notebook


def time_lab(page: Page, url: str, name: str) -> list[float]:
    """Time each explorer of a notebook."""
    explorers = run_notebook(page, url, name).locator(".explorer").all()
    times = [slowest_slider(one, IN_LAB) for one in explorers]
    page.evaluate("jupyterapp.shell.currentWidget.sessionContext.shutdown()")
    return times


def compare_with_interact(page: Page, url: str, folder: Path) -> None:
    """Print the median of seven turns for each of `SIDE_BY_SIDE`."""
    cells = [notebooks.new_cell("markdown", "title", "# Peers")]
    cells += [notebooks.new_cell("code", f"c{k}", at) for k, at in enumerate(SIDE_BY_SIDE.values())]
    peers = new_notebook(cells=cells)  # type: ignore[no-untyped-call]
    notebooks.write(storage.for_storage(peers), folder / "peers.ipynb")
    outputs = run_notebook(page, url, "peers").locator(".jp-Cell-outputArea").all()
    turns = [[slowest_slider(one, IN_LAB) for one in outputs] for _ in range(7)]
    times = [median(column) for column in zip(*turns, strict=True)]
    print("| In JupyterLab | ms | Speed-up |\n|---|--:|--:|")
    for name, time in zip(SIDE_BY_SIDE, times, strict=True):
        print(f"| {name} | {time:.0f} | {times[0] / time:.1f} |", flush=True)


def main(names: list[str]) -> None:
    """Print the comparison, and then one row an explorer."""
    with TemporaryDirectory() as folder, chromium() as browser:
        page = browser.new_page(viewport={"width": 1400, "height": 900})
        stay_local(page)
        with jupyter_lab.serve(Path(folder)) as url:
            compare_with_interact(page, url, Path(folder) / "notebooks")
            print("\n| Page | Explorer | HTML, ms | Play, frames (states)/s | JupyterLab, ms |")
            print("|---|---|--:|--:|--:|")
            for name in names:
                if (BOOK / f"{name}.ipynb").exists() and (web := time_html(page, name)):
                    for explorer, live in zip(web, time_lab(page, url, name), strict=True):
                        row = f"| {name} | {explorer} | {web[explorer]} | {live:.0f} |"
                        print(row, flush=True)


if __name__ == "__main__":
    main(sys.argv[1:] or page_names())
