"""Looks at a report of 17 groups, on a phone and on a desktop, in both themes."""

import sys
from pathlib import Path

from browser import chromium
from layout import CLIPPED


def styles(page, selector, name):
    return page.eval_on_selector_all(
        selector, f"(all) => all.map((node) => getComputedStyle(node).{name})"
    )


def is_light(colour):
    return sum(map(int, colour.removeprefix("rgb(").removesuffix(")").split(","))) > 384


url = Path(sys.argv[1]).resolve().as_uri()
with chromium(url) as new_page:
    for width, scheme in [(390, "dark"), (900, "light"), (1280, "light")]:
        page = new_page(width, color_scheme=scheme)
        page.goto(url)
        page.eval_on_selector_all(
            "details", "(all) => all.forEach((node) => { node.open = true; })"
        )
        assert not page.evaluate(CLIPPED), (width, page.evaluate(CLIPPED))
        assert len(set(styles(page, ".swatch:not(.baseline)", "backgroundColor")[:16])) == 16
        assert is_light(styles(page, "body", "backgroundColor")[0]) == (scheme == "light")
        assert {is_light(ink) for ink in styles(page, "svg text", "fill")} == {scheme == "dark"}
print("done")
