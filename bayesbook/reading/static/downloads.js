// Saves a picture, as it now is, in a file that stands alone: dark on white, whatever the theme.
// Its letters are outlines. Programs for slides and drawings ignore a font that an SVG carries.
"use strict";

const PNG_DOTS = 300; // an inch
const SVG_UNITS = 20 * 72; // an inch, as in svg.py

// Replaces each label by its letters from PICTURE_FONTS (fonts.py), each of which is defined once.
function outlineLabels(sheet) {
  const shapes = new Map();
  for (const text of sheet.querySelectorAll("text")) {
    const { fontSize, fontWeight, fontStyle, textAnchor, fill, fillOpacity } = text.style;
    const weight = fontWeight === "bold" ? 700 : 400;
    const { em, letters, kerning } = PICTURE_FONTS[weight];
    const label = [...text.textContent];
    if (!label.every((letter) => letter in letters)) continue; // better in any font than not at all
    let width = 0;
    const uses = label.map((letter, k) => {
      const [id, [advance, outline], x] = [`letter-${weight}-${letter.codePointAt(0)}`, letters[letter], width];
      width += advance + (kerning[letter + label[k + 1]] ?? 0);
      if (outline) shapes.set(id, `<path id="${id}" d="${outline}"/>`);
      return outline && `<use xlink:href="#${id}" x="${x}"/>`;
    });
    const [x, y, turn] = ["x", "y", "transform"].map((name) => text.getAttribute(name) ?? "");
    const scale = parseFloat(fontSize) / em;
    const shift = -width * ({ middle: 0.5, end: 1 }[textAnchor] ?? 0);
    const slant = fontStyle === "italic" ? "skewX(14)" : "";
    text.insertAdjacentHTML("afterend", `<g style="fill:${fill};fill-opacity:${fillOpacity || 1}"
      transform="${turn} translate(${x} ${y}) scale(${scale} ${-scale}) translate(${shift}) ${slant}"
      >${uses.join("")}</g>`);
    text.nextElementSibling.setAttribute("aria-label", text.textContent);
    text.remove();
  }
  sheet.insertAdjacentHTML("beforeend", `<defs>${[...shapes.values()].join("")}</defs>`);
}

async function pictureSheet(figure) {
  const panels = [...figure.querySelectorAll(".picture-panels > svg")];
  const { width, height } = panels[0].viewBox.baseVal;
  const margin = SVG_UNITS / 10;
  const across = Math.min(panels.length, 2) * width + 2 * margin;
  const down = Math.ceil(panels.length / 2) * height + 2 * margin;

  const holder = Object.assign(document.createElement("div"), { className: "picture-sheet" });
  holder.innerHTML = `<svg viewBox="0 0 ${across} ${down}" width="${across / SVG_UNITS}in"
    height="${down / SVG_UNITS}in" fill="none" stroke-linejoin="round" xml:space="preserve"
    font-family="sans-serif" xmlns:xlink="http://www.w3.org/1999/xlink"
    ><title></title><desc></desc><rect width="100%" height="100%" fill="white"/></svg>`;
  const sheet = holder.firstChild;
  sheet.querySelector("title").textContent = figure.dataset.title;
  sheet.querySelector("desc").textContent = panels[0].parentNode.getAttribute("aria-label");
  panels.forEach((panel, k) => {
    const corner = [margin + (k % 2) * width, margin + Math.floor(k / 2) * height];
    sheet.insertAdjacentHTML("beforeend", `<g transform="translate(${corner})">${panel.innerHTML}</g>`);
  });
  sheet.querySelectorAll(".explorer-grip, .explorer-fading").forEach((part) => part.remove());

  const palette = getComputedStyle(document.body.appendChild(holder));
  for (const element of sheet.querySelectorAll("[style]")) {
    const style = element.getAttribute("style").replaceAll("currentColor", "var(--bb-ink)");
    element.setAttribute("style", style.replace(/var\((.*?)\)/g, (_, name) => palette.getPropertyValue(name)));
  }
  holder.remove();
  await loadOnce("fonts/outlines.js");
  outlineLabels(sheet);
  const svg = new XMLSerializer().serializeToString(sheet);
  return { svg, inches: [across / SVG_UNITS, down / SVG_UNITS] };
}

async function pictureAsPng({ svg, inches }) {
  const image = new Image();
  image.src = `data:image/svg+xml,${encodeURIComponent(svg)}`;
  await image.decode();
  const [width, height] = inches.map((size) => Math.round(size * PNG_DOTS));
  const canvas = Object.assign(document.createElement("canvas"), { width, height });
  canvas.getContext("2d").drawImage(image, 0, 0, width, height);
  return new Promise((done) => canvas.toBlob(done));
}

document.addEventListener("click", async (event) => {
  const format = event.target.closest?.("[data-download]")?.dataset.download;
  if (!format) return;
  const figure = event.target.closest(".picture");
  const sheet = await pictureSheet(figure);
  const file = format === "png" ? await pictureAsPng(sheet) : new Blob([sheet.svg], { type: "image/svg+xml" });
  saveFile(`${figure.id}.${format}`, file);
});
