"""axe-core on a page, in light and in dark."""

from axe_playwright_python.sync_playwright import Axe

# The insides of drawings and formulas are hidden from screen readers, and are slow to walk.
EMPTY_DRAWINGS = "document.querySelectorAll('svg[aria-hidden]').forEach(s => s.replaceChildren())"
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


def violations(page, context, rules=(), **options):
    """What axe finds. ``Axe.run`` would send the script each time, and fetch what passed too."""
    if not page.evaluate("'axe' in window"):
        page.evaluate(Axe().axe_script)
    return page.evaluate(RUN, [context, list(rules), {"selectors": False, **options}])


def serious_faults(page, selector):
    page.evaluate("window.MathJax?.startup?.promise")
    page.add_style_tag(content="* { transition: none !important }")
    for theme, width, which in [
        ("light", 1400, {"runOnly": ["color-contrast"]}),
        ("dark", 390, {}),
    ]:
        page.set_viewport_size({"width": width, "height": 900})
        page.evaluate("theme => document.documentElement.dataset.theme = theme", theme)
        page.wait_for_timeout(200)
        page.evaluate(EMPTY_DRAWINGS)
        page.evaluate(MARK_SAMPLES, selector)
        for violation in violations(page, selector, [CONTRAST_OF_SAMPLES], **which):
            if violation["impact"] in ("serious", "critical"):
                for node in violation["nodes"]:
                    yield violation["id"], node["html"][:100], node["failureSummary"]
