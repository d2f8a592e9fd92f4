"""Reads the report of a network of sheets on a phone."""

import sys
from pathlib import Path

from browser import chromium
from layout import CLIPPED

report = Path(sys.argv[1]).resolve()
LINES = """(all) => all.map((cell) => {
  const range = document.createRange();
  range.selectNodeContents(cell);
  return new Set([...range.getClientRects()].map((box) => box.top)).size;
})"""
SIZES = "(all) => all.map((node) => parseFloat(getComputedStyle(node).fontSize))"

with chromium(report.parent.as_uri()) as new_page:
    page = new_page(360)
    page.goto(report.as_uri())
    assert not page.evaluate(CLIPPED), page.evaluate(CLIPPED)
    assert page.locator("#laws").bounding_box()["y"] < 2 * page.viewport_size["height"]
    assert set(page.eval_on_selector_all(".law td.number", LINES)) == {1}
    assert min(page.eval_on_selector_all("pre", SIZES)) >= 11
    assert not page.locator(".grid").is_visible()

    rows = page.locator(".law table").nth(1).locator("tr").all()[1:]
    planes = {"plane {}: {}".format(*row.locator("td").all_inner_texts()) for row in rows}
    page.goto(report.with_suffix(".planes.svg").as_uri())
    texts = [text.strip() for text in page.locator("text").all_text_contents()]
    drawn = {text for text in texts if text.startswith("plane ")}
    assert drawn and drawn <= planes, (drawn, planes)
print("done")
