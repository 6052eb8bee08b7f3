// Progress by chapter, in the menu and in a dialog that also saves, loads and clears the work.
const isDone = (names) => names.every((name) => work.entries.get(name)?.done);
const pageOf = (chapter) => new URL(`../book/${chapter.page}.html`, STATIC);

function startProgress() {
  const menu = document.querySelector(".bd-docs-nav");
  if (!menu) return;
  const rows = make("tbody");
  const where = make("p");
  const dialog = progressDialog(rows, where);
  const opener = button("", () => dialog.showModal());
  const links = [...menu.querySelectorAll("a")];
  const badges = CHAPTERS.map((chapter) => {
    const badge = make("span", { className: "progress-badge" });
    links.find((link) => link.pathname === pageOf(chapter).pathname)?.append(badge);
    return badge;
  });

  work.addEventListener("change", () => {
    rows.replaceChildren();
    CHAPTERS.forEach((chapter, k) => {
      const [value, max] = [chapter.exercises.filter(isDone).length, chapter.exercises.length];
      badges[k].textContent = value ? ` ${value}/${max}` : "";
      const title = make("th", { scope: "row" }, make("a", { href: pageOf(chapter) }, chapter.title));
      const bar = make("progress", { max, value, ariaLabel: chapter.title });
      rows.append(make("tr", {}, title, make("td", {}, bar), make("td", {}, `${value} of ${max}`)));
    });
    const all = CHAPTERS.flatMap((chapter) => chapter.exercises);
    for (const names of all) document.getElementById(names[0])?.classList.toggle("done", isDone(names));
    opener.textContent = `Your progress: ${all.filter(isDone).length} of ${all.length}${work.kept ? "" : " (not kept)"}`;
    where.textContent = work.kept
      ? "Your work is kept in this browser alone. To move it, or to keep it safe, save it to a file."
      : "This browser's storage is blocked or full, so your work lasts only until you leave the page. Save it to a file.";
  });
  menu.before(make("div", { className: "progress-opener" }, opener));
  document.body.append(dialog);
}

function progressDialog(rows, where) {
  const said = make("output", { ariaLive: "polite" });
  const chooser = make("input", { type: "file", accept: ".json,application/json", hidden: true });
  chooser.addEventListener("change", async () => {
    if (chooser.files.length) said.textContent = await loadWork(chooser.files[0]);
    chooser.value = "";
  });
  const buttons = [
    button("Save to a file", saveWork),
    button("Load a file", () => chooser.click()),
    button("Clear", () => (said.textContent = clearWork())),
    button("Close", () => dialog.close()),
  ];
  const dialog = make(
    "dialog",
    { className: "progress-dialog", ariaLabel: "Your progress", onclose: () => (said.textContent = "") },
    make("h2", {}, "Your progress"),
    where,
    make("div", { className: "progress-buttons" }, ...buttons, chooser),
    said,
    make("table", {}, rows),
  );
  return dialog;
}

function saveWork() {
  saveFile("bayesbook-work.json", new Blob([work.asFile()], { type: "application/json" }));
}

// Adds a file's work to what is here, and asks before it replaces anything.
async function loadWork(file) {
  try {
    if (file.size > 20e6) throw new Error("That file is too large to be work saved from this book.");
    const entries = entriesOfFile(await file.text());
    const differs = ([name, entry]) => JSON.stringify(work.entries.get(name) ?? entry) !== JSON.stringify(entry);
    const clashes = entries.filter(differs).length;
    const question = `The file differs from your work here in ${clashes} of its entries. Replace those by the file's?`;
    const taken = !clashes || confirm(question) ? entries : entries.filter((pair) => !differs(pair));
    work.replace(taken);
    return `Loaded ${taken.length} of the file's ${entries.length} entries. Your other work is as it was.`;
  } catch (error) {
    return `${error.message} Nothing was changed.`;
  }
}

function clearWork() {
  if (!confirm("Clear all your answers, code and predictions, in every chapter?")) return "Nothing was cleared.";
  work.replace([...work.entries.keys()].map((name) => [name, null]));
  return "Your work is cleared.";
}
