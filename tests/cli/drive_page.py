"""Uses the explore page as a person would. Its first player is a weak run on 4x7."""

import re
import shutil
import sys

from playwright.sync_api import expect, sync_playwright

url = sys.argv[1]
with sync_playwright() as playwright:
    browser = playwright.chromium.launch(
        executable_path=shutil.which("chromium"), args=["--disable-background-networking"]
    )
    page = browser.new_page(viewport={"width": 380, "height": 800})
    requests, errors = [], []
    page.on("request", lambda request: requests.append(request.url))
    page.on("pageerror", lambda error: errors.append(error))
    verdict, notice = page.locator("#verdict"), page.locator("#notice")

    def arrives_at(position, cells):
        expect(page).to_have_url(re.compile(f"position={position}$"))
        expect(page.locator("#policy button:enabled")).to_have_count(cells)

    page.goto(url)
    expect(page.locator("#player option").first).to_have_text("<script>, 4x7")
    expect(page.locator("#exact .winning")).to_have_attribute("data-bite", "3,4")
    page.click('#exact [data-bite="3,4"]')
    arrives_at("7,7,3,3", 20)
    expect(verdict).to_contain_text("Lost")

    for key in ["ArrowDown", "ArrowRight", "ArrowRight", "Enter"]:
        page.keyboard.press(key)
    arrives_at("7,2,2,2", 13)
    page.keyboard.press("b")
    arrives_at("7,7,3,3", 20)
    page.keyboard.press("f")
    arrives_at("7,2,2,2", 13)
    page.reload()
    arrives_at("7,2,2,2", 13)

    page.keyboard.press("[")
    expect(page.locator("#iteration")).to_have_text("1")
    expect(page).to_have_url(re.compile("iteration=1&position=7,2,2,2"))
    for number in (1, 2):
        page.click("#mistake")
        expect(notice).to_contain_text(f"Mistake {number} of")
        expect(verdict).to_contain_text("is a mistake")

    page.fill("#position", "<b>1,2")
    page.press("#position", "Enter")
    expect(notice).to_contain_text("<b>1,2")
    page.goto(f"{url}?player=1&position=9x9")
    expect(verdict).to_contain_text("The player's 2,2 is right")
    expect(page.locator("#policy .chosen")).to_have_text("100")

    assert page.evaluate("document.documentElement.scrollWidth") <= 380
    assert all(request.startswith(url) for request in requests), requests
    assert not errors, errors
print("done")
