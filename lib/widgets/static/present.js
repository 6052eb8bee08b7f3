// Present: the chapter's explorers and theorems, one at a time, on the whole screen.
// Each is lent to a modal dialog, so an explorer keeps its state, and is then put back.
"use strict";

const SLIDES = "figure.explorer, .proof:is(.theorem, .proposition, .lemma, .corollary)";
const STAGE = `<div class="stage">
  <h2 id="stage-title" tabindex="-1"></h2>
  <div class="stage-slide"></div>
  <div class="stage-bar">
    <button type="button" data-do="back" aria-keyshortcuts="PageUp">← Previous</button>
    <span class="stage-count"></span>
    <button type="button" data-do="next" aria-keyshortcuts="PageDown">Next →</button>
    <button type="button" data-do="readout" aria-keyshortcuts="R">Readout (R)</button>
    <button type="button" data-do="close">Close (Esc)</button>
  </div>
</div>`;
const STAGE_KEYS = {
  PageDown: "next", ArrowRight: "next", PageUp: "back", ArrowLeft: "back",
  r: "readout", R: "readout", Escape: "close",
};

// The address names the slide, as ?present=name, so that a reload or a bookmark comes back to it.
function addressSlide(slide) {
  const url = new URL(location);
  if (slide) url.searchParams.set("present", slide.id);
  else url.searchParams.delete("present");
  history.replaceState(history.state, "", url);
}

function present(first) {
  const slides = [...document.querySelectorAll(SLIDES)];
  const dialog = Object.assign(document.createElement("dialog"), { className: "presenting", innerHTML: STAGE });
  dialog.setAttribute("aria-labelledby", "stage-title");
  const [stage, title, holder, count] = [".stage", "h2", ".stage-slide", ".stage-count"].map((part) =>
    dialog.querySelector(part),
  );
  const button = (action) => dialog.querySelector(`[data-do=${action}]`);
  const standIn = document.createElement("div");
  const top = first.getBoundingClientRect().top;
  let at;

  // The type is as large as leaves everything in view.
  function fit() {
    const boxes = [holder, ...holder.querySelectorAll(".explorer-side, div.math, div.math mjx-container")];
    const spills = (box) => box.scrollHeight > box.clientHeight + 1 || box.scrollWidth > box.clientWidth + 1;
    for (let share = 100; share >= 50; share -= 5) {
      holder.style.fontSize = `${share}%`;
      if (!boxes.some(spills)) break;
    }
  }

  function showReadout(shown) {
    button("readout").setAttribute("aria-pressed", shown);
    stage.classList.toggle("with-readout", shown);
    fit();
  }

  function go(index) {
    const slide = slides[index];
    if (!slide) return;
    if (at !== undefined) standIn.replaceWith(slides[at]);
    at = index;
    standIn.style.height = `${slide.offsetHeight}px`;
    slide.replaceWith(standIn);
    holder.append(slide);
    const heading = slide.dataset.title ?? slide.querySelector(".admonition-title").cloneNode(true).childNodes;
    title.replaceChildren(...(typeof heading === "string" ? [heading] : heading));
    count.textContent = `${at + 1} of ${slides.length}`;
    button("back").disabled = at === 0;
    button("next").disabled = at === slides.length - 1;
    button("readout").disabled = !slide.matches(".explorer");
    showReadout(false);
    title.focus();
    addressSlide(slide);
  }

  const actions = {
    back: () => go(at - 1),
    next: () => go(at + 1),
    readout: () => showReadout(!stage.matches(".with-readout")),
    close: () => dialog.close(),
  };
  dialog.addEventListener("click", (event) => {
    if (event.target.closest(".proof a")) event.preventDefault(); // it may preview, but not lead away
    actions[event.target.dataset.do]?.();
  });
  // On the window, since a click on the drawing leaves no element of the dialog in focus.
  const listening = new AbortController();
  addEventListener("keydown", (event) => {
    if (event.target.closest("dialog:not(.presenting)")) return; // such as the search
    const movesSlider = event.key.startsWith("Arrow") && event.target.matches("input");
    const action = !(movesSlider || event.ctrlKey || event.metaKey || event.altKey) && STAGE_KEYS[event.key];
    if (!action) return;
    event.preventDefault();
    event.stopPropagation(); // the theme turns the page on an arrow key
    actions[action]();
  }, { capture: true, signal: listening.signal });
  addEventListener("resize", fit, { signal: listening.signal });
  // In full screen a browser may keep Escape for itself.
  stage.addEventListener("fullscreenchange", () => document.fullscreenElement || dialog.close());
  dialog.addEventListener("close", async () => {
    listening.abort();
    addressSlide(undefined);
    document.documentElement.classList.remove("on-stage");
    standIn.replaceWith(slides[at]);
    if (document.fullscreenElement) await document.exitFullscreen();
    dialog.remove();
    first.querySelector(".explorer-present")?.focus({ preventScroll: true });
    scrollBy({ top: first.getBoundingClientRect().top - top, behavior: "instant" });
  });

  document.documentElement.classList.add("on-stage");
  document.body.appendChild(dialog).showModal();
  go(slides.indexOf(first));
  window.MathJax?.startup?.promise?.then(fit); // formulas may still be on their way
  stage.requestFullscreen?.().catch(() => {}); // where that is refused, it still fills the window
}

document.addEventListener("click", (event) => {
  if (event.target.matches?.(".explorer-present")) present(event.target.closest(".explorer"));
});

addEventListener("load", () => {
  const asked = document.getElementById(new URLSearchParams(location.search).get("present"));
  if (!asked?.matches(SLIDES)) return;
  asked.scrollIntoView({ behavior: "instant" }); // which is where closing will leave the reader
  present(asked);
});
