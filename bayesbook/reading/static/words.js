"use strict";

// Words as the search sees them, and the marks on the page that a result opens.
const WORD = /\d+\.\d+|[\p{L}\p{N}\p{M}]+/gu; // so 2.3 is one word, and every kind of dash parts two

function plain(word) {
  return word.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase();
}

function wordsOf(text) {
  return (text.match(WORD) ?? []).map(plain);
}

// Wraps in <mark> each word under root that is in the set, and returns the marks.
function markWords(root, wanted, skipped) {
  const walker = document.createTreeWalker(root, NodeFilter.SHOW_TEXT);
  const texts = [];
  while (walker.nextNode()) texts.push(walker.currentNode);
  return texts.flatMap((text) => {
    const found = [...text.data.matchAll(WORD)].filter(([word]) => wanted.has(plain(word)));
    if (!found.length || text.parentElement.closest(skipped)) return [];
    return found.reverse().map(({ 0: word, index }) => {
      const mark = Object.assign(document.createElement("mark"), { textContent: word });
      text.splitText(index).deleteData(0, word.length);
      text.after(mark);
      return mark;
    }).reverse();
  });
}

function clearMarks() {
  for (const mark of document.querySelectorAll("article mark")) mark.replaceWith(mark.textContent);
  const address = new URL(location);
  address.searchParams.delete("mark");
  history.replaceState(history.state, "", address);
}

addEventListener("DOMContentLoaded", () => {
  const query = new URLSearchParams(location.search);
  const target = linkTarget();
  if (!query.has("mark") || !target) return;
  const section = target.closest("section, dl, .proof, .exercise, .picture, .math");
  const skipped = ".math, svg, script, style, textarea, form, .solution, .exercise-hint, .imports";
  const marks = markWords(section, new Set(wordsOf(query.get("mark"))), skipped);
  addEventListener("keydown", (event) => event.key === "Escape" && clearMarks());

  // The place to show is the paragraph with most of the words, and in it their bold use if any.
  const blockOf = (mark) => mark.closest("p, figcaption, pre, tr, dt, h1, h2, h3, h4") ?? mark;
  const worth = (mark) => {
    const block = blockOf(mark);
    const words = new Set(marks.filter((other) => block.contains(other)).map((m) => plain(m.textContent)));
    const isOwn = mark.closest("section[id]:not([id$='-content']), dl.py") === section;
    return 10 * isOwn + 3 * Boolean(mark.closest("strong")) + words.size - block.matches("pre") / 2;
  };
  const best = marks.reduce((a, b) => (worth(b) > worth(a) ? b : a), marks[0]);
  if (!best) return;
  for (let fold = best; (fold = fold.parentElement.closest("details")); ) fold.open = true;
  if (IS_RETURN) return;
  holdPlace(() => {
    target.scrollIntoView({ behavior: "instant" });
    if (!target.matches(".picture") && best.getBoundingClientRect().bottom > 0.85 * innerHeight) {
      best.scrollIntoView({ behavior: "instant", block: "center" });
    }
  });
});
