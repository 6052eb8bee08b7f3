"use strict";

// The search page. A result is a section or a numbered part of one, and
// BOOK_SECTIONS holds their text (excerpts.py).
{
  const FORMULA = /(\\\(.*?\\\))/;
  const SMALL_WORDS = new Set("a an and are for how in is of on s the to what why".split(" "));
  const EXCERPT = 240; // characters
  const stemmer = new Stemmer();
  const stems = new Map();
  const stem = (word) => stems.get(word) ?? stems.set(word, stemmer.stemWord(word)).get(word);
  const prose = (text) => wordsOf(text.split(FORMULA).filter((_, k) => k % 2 === 0).join(" "));

  function telling(words) {
    const kept = words.filter((word) => !SMALL_WORDS.has(word));
    return kept.length ? kept : words;
  }

  const nameOf = (text) => telling(prose(text)).map(stem).join(" ");

  const sections = Object.entries(BOOK_SECTIONS).flatMap(([page, all]) => all.map((section, k) => ({
    ...section,
    page,
    chapter: k ? all[0].title : "",
    address: new URL(`${page}#${section.id}`, SITE).href,
    isTop: k === 0,
    titleWords: prose(section.title),
    blocks: [
      ...section.text.map((text) => ({ text, words: prose(text) })),
      ...section.code.flatMap((code) => code.split("\n")).map((text) => (
        { text, words: wordsOf(text), isCode: true }
      )),
    ],
  })));
  const vocabulary = new Set(sections.flatMap((s) => [...s.titleWords, ...s.blocks.flatMap((b) => b.words)]));

  // The section that an entry of the glossary points at. A link to a whole chapter has no anchor.
  function homeOf(entry) {
    const { href, hash } = new URL(entry.defined, entry.address);
    return sections.find((s) => (hash ? s.address === href : s.isTop && s.address.startsWith(href)));
  }

  // The book's words that count as this one: those with its stem, or else those that it begins.
  function formsOf(word) {
    const same = [...vocabulary].filter((other) => other[0] === word[0] && stem(other) === stem(word));
    return new Set(same.length ? same : [...vocabulary].filter((other) => other.startsWith(word)));
  }

  // How many letters must be added, dropped or changed to turn one word into the other.
  function slips(one, other) {
    let row = [...Array(other.length + 1).keys()];
    for (const letter of one) {
      const above = row;
      row = [above[0] + 1];
      [...other].forEach((each, k) => row.push(Math.min(above[k] + (each !== letter), above[k + 1] + 1, row[k] + 1)));
    }
    return row.at(-1);
  }

  // What may be meant by a word that the book lacks: a term's initials, two words, or a near spelling.
  function meantBy(word) {
    if (formsOf(word).size || /\d/.test(word) || word.length < 3) return [word];
    const term = sections.find((s) => s.defined && s.titleWords.map((each) => each[0]).join("") === word);
    const halves = [...word].map((_, k) => [word.slice(0, k), word.slice(k)])
      .find((pair) => pair.every((half) => half.length > 2 && vocabulary.has(half)));
    const near = [1, 2].filter((most) => word.length > 3 * most)
      .map((most) => [...vocabulary].find((other) => other[0] === word[0] && slips(word, other) <= most));
    return term?.titleWords ?? halves ?? [near.find(Boolean) ?? word];
  }

  // The statements, exercises, figures and equations that the words name, by number or by title.
  function numbered(name) {
    return sections.flatMap((section) => section.numbered.flatMap(({ id, label, title, text }) => {
      const [kind, number] = label.split(" ");
      const names = [label, number, title, `${title} ${kind}`, `${label} ${title}`].filter((_, k) => title || k < 2);
      if (!names.some((each) => nameOf(each) === name)) return [];
      const heading = title ? `${label} (${title})` : label;
      const address = new URL(`#${id}`, section.address).href;
      const block = { text, words: prose(text) };
      const part = { chapter: section.chapter, title: heading, titleWords: prose(heading), address, blocks: [] };
      return { section: part, block, score: kind === "Exercise" ? 20 : 70 };
    }));
  }

  function judge(section, forms, name) {
    const held = (words) => forms.filter((form) => words.some((word) => form.has(word))).length;
    const inOrder = (words) => words.some((_, at) => forms.every((form, k) => form.has(words[at + k])));
    const everything = [section.titleWords, ...section.blocks.map((block) => block.words)].flat();
    if (held(everything) < forms.length) return undefined;
    const isBold = section.bold.some((bold) => nameOf(bold) === name);
    const isSentence = (block) => !block.isCode && block.words.length > 7;
    const worth = (block) => held(block.words) + inOrder(telling(block.words)) + 0.9 * isSentence(block);
    const block = section.blocks.reduce((a, b) => (worth(b) > worth(a) ? b : a), section.blocks[0]);
    const uses = section.blocks.filter((each) => !each.isCode && inOrder(telling(each.words))).length;
    const isName = section.id.startsWith("lib.");
    const isCalledSo = nameOf(isName ? section.id.split(".").at(-1) : section.title) === name;
    const score = 30 * isCalledSo + 12 * isBold + (10 * held(section.titleWords)) / forms.length
      + 4 * Math.log2(1 + uses) + (block ? worth(block) / forms.length : 0);
    return { section, block, score: isName && !isCalledSo ? score / 4 : score };
  }

  // The query as typed or, if that finds nothing, as it may have been meant.
  function searchBook(query) {
    const typed = wordsOf(query);
    const asTyped = resultsFor(typed);
    if (asTyped.results.length) return asTyped;
    const guesses = [typed.flatMap(meantBy), [typed.join("")]];
    const found = guesses.map((guess) => ({ ...resultsFor(guess), guess }));
    return found.find(({ results }) => results.length) ?? asTyped;
  }

  function resultsFor(typed) {
    const words = telling(typed.filter(Boolean));
    if (!words.length) return { results: [] };
    const forms = words.map(formsOf);
    const name = words.map(stem).join(" ");
    const found = new Map(sections.map((section) => [section, judge(section, forms, name)]));
    // A term of the glossary gives way to the section that defines it, and lifts that section.
    for (const entry of sections.filter((section) => section.defined && found.get(section))) {
      const term = nameOf(entry.title);
      const isSpelledSo = wordsOf(entry.title).join() === typed.join();
      const lift = 100 * isSpelledSo + 100 * (term === name) + 50 * `${term} `.startsWith(`${name} `);
      const home = lift && homeOf(entry);
      if (!home) continue;
      const result = found.get(home) ?? { section: home, block: home.blocks[0], score: 0 };
      if (lift > (result.lift ?? 0)) found.set(home, { ...result, lift, entry });
      found.delete(entry);
    }
    const rank = (result) => result.score + (result.lift ?? 0);
    const results = [...found.values(), ...numbered(name)].filter(Boolean).sort((a, b) => rank(b) - rank(a));
    return { results, wanted: new Set(forms.flatMap((form) => [...form])) };
  }

  // A stretch of a paragraph around its first match, cut between words and never in a formula.
  function stretch(text, wanted) {
    const pieces = text.match(/\\\(.*?\\\)|(?:(?!\\\()\S)+|\s+/g);
    const size = (piece) => (FORMULA.test(piece) ? piece.length / 3 : piece.length);
    let start = Math.max(0, pieces.findIndex((piece) => prose(piece).some((word) => wanted.has(word))));
    const opensSentence = (at) => /[.?!]$/.test(pieces[at - 2]) && !pieces[at - 1].trim();
    let length = 0;
    while (start && !opensSentence(start) && (length < EXCERPT / 2 || pieces[start - 1].trim())) {
      length += size(pieces[--start]);
    }
    let end = start;
    for (length = 0; end < pieces.length && (length < EXCERPT || pieces[end].trim()); ) {
      length += size(pieces[end++]);
    }
    const before = start && !opensSentence(start) ? "… " : "";
    return before + pieces.slice(start, end).join("") + (end < pieces.length ? " …" : "");
  }

  function element(tag, className, ...children) {
    const made = Object.assign(document.createElement(tag), { className });
    made.append(...children);
    return made;
  }

  const withFormulas = (text) => text.split(FORMULA).map((part, k) => (k % 2 ? element("span", "math", part) : part));

  function item({ section, block, entry }, wanted) {
    const link = element("a", "", ...withFormulas(section.title));
    const address = new URL(section.address);
    const used = [section.titleWords, ...section.blocks.map((each) => each.words)].flat();
    const marked = new Set(used.filter((word) => wanted.has(word)));
    if (marked.size) address.searchParams.set("mark", [...marked].join(" "));
    link.href = address;
    const made = element("li", "", element("p", "result-chapter", section.chapter), element("h2", "", link));
    if (entry) {
      const term = element("b", "", `${entry.title}. `);
      made.append(element("p", "result-definition", term, ...withFormulas(entry.text.join(" "))));
    }
    if (block?.isCode) made.append(element("p", "", element("code", "", block.text.trim())));
    else if (block?.text) made.append(element("p", "", ...withFormulas(stretch(block.text, wanted))));
    markWords(made, wanted, ".math, .result-chapter, .result-definition");
    return made;
  }

  function answer(query) {
    const { results, wanted, guess } = searchBook(query);
    const list = document.getElementById("search-results");
    list.replaceChildren(...results.map((result) => item(result, wanted)));
    const count = `${results.length} result${results.length === 1 ? "" : "s"}${guess ? ` for “${guess.join(" ")}”` : ""}`;
    const advice = `No section has all of “${query}”. Try fewer words.`;
    document.getElementById("search-count").textContent = query.trim() && (results.length ? count : advice);
    typesetInside(list);
  }

  window.searchBook = searchBook;
  const field = document.querySelector(".book-search input");
  let timer;
  field.value = new URLSearchParams(location.search).get("q") ?? "";
  field.addEventListener("input", () => {
    clearTimeout(timer);
    timer = setTimeout(() => {
      history.replaceState(null, "", `?${new URLSearchParams({ q: field.value })}`);
      answer(field.value);
    }, 150);
  });
  field.focus();
  answer(field.value);
}
