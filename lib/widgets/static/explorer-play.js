// Play: runs a slider that stands for time to its end. For a reader who has asked for less motion,
// the button takes one step instead.
"use strict";

// A position must wait for the screen's next frame, so a pace of exactly 30 would often fall short.
const PLAY_PAUSES = { usual: 1000 / 35, slow: 1000 / 3 }; // milliseconds on a position
// Few positions would flash by at that pace. They share a longer run, and dissolve into each other.
const FEW_POSITIONS = 20;
const RUN_OF_FEW = 2000; // milliseconds

function pauseOnPosition(count, isSlow) {
  const usual = count < FEW_POSITIONS ? RUN_OF_FEW / count : PLAY_PAUSES.usual;
  return isSlow ? Math.max(PLAY_PAUSES.slow, 3 * usual) : usual;
}

// Lays a copy of each panel over it, which fades to show whatever is drawn next.
function dissolve(figure, duration) {
  for (const panel of figure.querySelectorAll(".picture-panels > svg")) {
    panel.querySelector(".explorer-fading")?.remove();
    const copy = `<rect width="100%" height="100%"/>${panel.innerHTML}`;
    panel.insertAdjacentHTML("beforeend", `<g class="explorer-fading">${copy}</g>`);
    const fading = panel.lastElementChild;
    fading.animate({ opacity: [1, 0] }, { duration, easing: "ease-out" }).onfinish = () => fading.remove();
  }
}

function addPlay({ figure, controls, readout }) {
  const slowly = figure.querySelector(".explorer-slowly");
  const isSlow = () => slowly.getAttribute("aria-pressed") === "true";
  const calm = matchMedia("(prefers-reduced-motion: reduce)");
  slowly?.addEventListener("click", () => slowly.setAttribute("aria-pressed", !isSlow()));

  for (const control of controls) {
    const button = control.row.querySelector(".explorer-play");
    if (!button) continue;
    const last = control.values.length - 1;
    let frame, due, expected;

    function name(word) {
      button.textContent = word;
      button.setAttribute("aria-label", `${word}: ${control.label}`);
    }

    function stop() {
      frame = cancelAnimationFrame(frame);
      readout.setAttribute("aria-live", "polite");
      slowly.hidden = calm.matches;
      name(calm.matches ? "Step" : "Play");
    }

    function step(now) {
      const pause = pauseOnPosition(last + 1, isSlow());
      if (pause > PLAY_PAUSES.usual && !calm.matches) dissolve(figure, pause);
      due = Math.max((due ?? now) + pause, now); // a late frame is made up for, and none is skipped
      control.choose((expected = (control.position + 1) % (last + 1)));
    }

    function tick(now) {
      if (control.position !== expected) return stop(); // the reader has taken over
      if (now > due - 4) step(now);
      if (control.position === last) stop();
      else frame = requestAnimationFrame(tick);
    }

    button.addEventListener("click", () => {
      if (frame) return stop();
      due = undefined;
      step(performance.now());
      if (calm.matches || control.position === last) return;
      name("Pause");
      readout.setAttribute("aria-live", "off"); // a screen reader could not keep up
      frame = requestAnimationFrame(tick);
    });
    calm.addEventListener("change", stop);
    new IntersectionObserver((seen) => seen.at(-1).isIntersecting || stop()).observe(figure);
    stop();
  }
}
