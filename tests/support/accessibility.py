"""What axe and a ruler find wrong with a page in a browser."""

from axe_playwright_python.base import AXE_SCRIPT

VIEWS = {"light": 1280, "dark": 360}
# Axe's whole result describes every element, and takes long to hand over.
_VIOLATIONS = """async () => {
  const { violations } = await axe.run({ resultTypes: ["violations"] });
  return violations.map(({ id, nodes }) => `${id}: ${nodes[0].html.slice(0, 150)}`);
}"""


def faults_in_view(page):
    """Return axe's violations and any sideways overflow, for the page as it stands."""
    if not page.evaluate("'axe' in window"):
        page.evaluate(AXE_SCRIPT)
    overflows = page.evaluate("document.documentElement.scrollWidth") > page.viewport_size["width"]
    return page.evaluate(_VIOLATIONS) + ["overflows"] * overflows


def faults_of(page):
    """Return the faults with every fold open, in both themes and at both widths."""
    page.wait_for_load_state()
    page.evaluate("document.querySelectorAll('details').forEach(details => details.open = true)")
    faults = []
    for theme, width in VIEWS.items():
        page.emulate_media(color_scheme=theme)
        page.set_viewport_size({"width": width, "height": 800})
        faults += [(theme, width, fault) for fault in faults_in_view(page)]
    return faults
