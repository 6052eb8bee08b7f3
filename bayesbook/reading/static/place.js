// The reader's place on the page: where a link points, and where Back and reload return to.
"use strict";

const IS_RETURN = ["reload", "back_forward"].includes(performance.getEntriesByType("navigation")[0]?.type);

function linkTarget() {
  return document.getElementById(decodeURIComponent(location.hash.slice(1)));
}

// A link to an optional section, or to anything in it, unfolds it.
function unfoldTarget() {
  const target = linkTarget();
  const fold = target?.closest("details.optional") ?? target?.querySelector(":scope > details.optional");
  if (fold && !fold.open) {
    fold.open = true;
    target.scrollIntoView();
  }
}

addEventListener("DOMContentLoaded", unfoldTarget);
addEventListener("hashchange", unfoldTarget);

// Scrolls now, and again when the formulas have their true sizes, unless the reader has moved.
function holdPlace(scroll) {
  let moved = false;
  for (const type of ["wheel", "pointerdown", "keydown"]) addEventListener(type, () => (moved = true));
  scroll();
  addEventListener("load", async () => {
    await MathJax.startup.promise;
    if (!moved) scroll();
  });
}

// A browser returns to a number of pixels, counted before any formula is drawn. A landmark holds.
addEventListener("pagehide", () => {
  const places = [...document.querySelectorAll("article :is(section, .picture, .exercise, dt)[id]")]
    .filter((landmark) => landmark.offsetHeight && !landmark.closest("details, .admonition > *"))
    .map((landmark) => [landmark.id, landmark.getBoundingClientRect().top])
    .sort((a, b) => Math.abs(a[1]) - Math.abs(b[1]));
  if (places.length) sessionStorage.setItem(location.href, JSON.stringify(places[0]));
});

addEventListener("DOMContentLoaded", () => {
  const [id, top] = (IS_RETURN && JSON.parse(sessionStorage.getItem(location.href))) || [];
  const landmark = document.getElementById(id);
  if (landmark) holdPlace(() => scrollBy(0, landmark.getBoundingClientRect().top - top));
});
