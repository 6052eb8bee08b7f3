"""axe-core on a page, in light and in dark."""

from axe_playwright_python.sync_playwright import Axe

# The insides of drawings and formulas are hidden from screen readers, and are slow to walk.
# So is MathML, which no rule looks into. Its text stays, since that may name a link or a column.
EMPTY_DRAWINGS = """() => {
  document.querySelectorAll("svg[aria-hidden]").forEach((svg) => svg.replaceChildren());
  document.querySelectorAll("math").forEach((math) => math.replaceChildren(math.textContent));
}"""
# Contrast is slow to judge, so of all the text that is painted alike, three pieces stand for it.
MARK_SAMPLES = """selector => {
  const painted = new Map(), counts = {};
  for (const part of document.querySelectorAll(`${selector} *`)) {
    const { backgroundColor, backgroundImage, opacity, color, font } = getComputedStyle(part);
    const own = [backgroundColor, backgroundImage, opacity].join();
    const behind = painted.get(part.parentElement) ?? "";
    painted.set(part, own === "rgba(0, 0, 0, 0),none,1" ? behind : behind + own);
    const hasText = [...part.childNodes].some((at) => at.nodeType === 3 && /\\w/.test(at.data));
    const shows = hasText && part.checkVisibility() && !part.closest("mjx-container");
    const look = painted.get(part) + color + font;
    part.toggleAttribute("data-sample", shows && (counts[look] = (counts[look] ?? 0) + 1) <= 3);
  }
}"""
RUN = """async ([context, rules, options]) => {
  axe.reset();
  axe.configure({ rules });
  return (await axe.run(context, { resultTypes: ["violations"], ...options })).violations;
}"""
CONTRAST_OF_SAMPLES = {"id": "color-contrast", "selector": "[data-sample], [data-sample] *"}
NEXT_FRAME = "pause => new Promise((done) => requestAnimationFrame(() => setTimeout(done, pause)))"
NO_TRANSITIONS = "* { transition: none !important }"
# Every rule runs on the phone, once the theme has waited 300 ms and put in its tab stops.
VIEWS = [("light", 1400, 0, {"runOnly": ["color-contrast"]}), ("dark", 390, 300, {})]


def violations(page, context, rules=(), **options):
    """What axe finds. ``Axe.run`` would send the script each time, and fetch what passed too."""
    if not page.evaluate("'axe' in window"):
        page.evaluate(Axe().axe_script)
    return page.evaluate(RUN, [context, list(rules), {"selectors": False, **options}])


def serious_faults(page, selector):
    page.evaluate("window.MathJax?.startup?.promise")
    page.add_style_tag(content=NO_TRANSITIONS)
    page.evaluate(EMPTY_DRAWINGS)
    for theme, width, pause, which in VIEWS:
        page.set_viewport_size({"width": width, "height": 900})
        page.evaluate("theme => document.documentElement.dataset.theme = theme", theme)
        page.evaluate(NEXT_FRAME, pause)
        page.evaluate(MARK_SAMPLES, selector)
        for violation in violations(page, selector, [CONTRAST_OF_SAMPLES], **which):
            if violation["impact"] in ("serious", "critical"):
                for node in violation["nodes"]:
                    yield violation["id"], node["html"][:100], node["failureSummary"]
