"use strict";

// The folder of the scripts, and the top of the site.
const STATIC = new URL(".", document.currentScript.src);
const SITE = new URL("..", STATIC);

// The theme settles this only once the page is read: a white flash, and every style worked out twice.
if (document.documentElement.dataset.mode === "auto") {
  document.documentElement.dataset.theme = matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light";
}

const scriptsLoaded = new Map();

function loadOnce(name) {
  if (!scriptsLoaded.has(name)) {
    const src = new URL(name, STATIC);
    scriptsLoaded.set(name, new Promise((onload, onerror) => {
      document.head.append(Object.assign(document.createElement("script"), { src, onload, onerror }));
    }));
  }
  return scriptsLoaded.get(name);
}

function saveFile(name, content) {
  const href = URL.createObjectURL(content);
  Object.assign(document.createElement("a"), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

// On a page opened from a file, a browser shows a notebook as text and will not fetch it.
// It does load a script, so each notebook has one beside it that calls this function.
function saveNotebook(name, text) {
  saveFile(name, new Blob([text], { type: "application/x-ipynb+json" }));
}

addEventListener("click", (event) => {
  const link = event.target.closest?.(".notebook-links a[href$='.ipynb']");
  if (link && location.protocol === "file:") {
    event.preventDefault();
    document.head.append(Object.assign(document.createElement("script"), { src: `${link.href}.js` }));
  }
});

// On a phone the contents are a drawer, which would otherwise stay over the place that was chosen.
addEventListener("click", (event) => {
  event.target.closest?.("dialog[id$='sidebar-modal'] a[href]")?.closest("dialog").close();
});

// The theme blurs these buttons when they are pressed, which sends the keyboard back to the top.
addEventListener("DOMContentLoaded", () => {
  for (const button of document.querySelectorAll(".bd-header-article button")) {
    button.blur = () => button.matches(":focus-visible") || HTMLElement.prototype.blur.call(button);
  }
});

// The keyboard stops at a formula, code or a table only while that has something to scroll to.
function focusScrollers() {
  const boxes = [...document.querySelectorAll(
    ".bd-article :is(div.math > mjx-container, pre, .text_html:not(:has(.picture, .answer)))",
  )];
  const scrolls = boxes.map((box) => box.scrollWidth > box.clientWidth + 1);
  boxes.forEach((box, k) => (scrolls[k] ? (box.tabIndex = 0) : box.removeAttribute("tabindex")));
}

addEventListener("load", () => {
  new ResizeObserver(focusScrollers).observe(document.body);
});

// Paper is white, whatever the screen is.
addEventListener("beforeprint", () => {
  const { dataset } = document.documentElement;
  const onScreen = dataset.theme;
  dataset.theme = "light";
  addEventListener("afterprint", () => (dataset.theme = onScreen), { once: true });
});
