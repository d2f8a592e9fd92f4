"""Chromium, and the ways in which the tests use and read the explore page."""

import re
import shutil
from contextlib import contextmanager

from playwright.sync_api import expect, sync_playwright

# The solver may take six seconds over a large position.
expect.set_options(timeout=20_000)


@contextmanager
def chromium(*urls):
    """Yields a maker of pages. None of them may raise an error, or ask anything but these addresses."""
    requests, errors = [], []
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(
            executable_path=shutil.which("chromium"), args=["--disable-background-networking"]
        )

        def new_page(width, height=900, **options):
            page = browser.new_page(viewport={"width": width, "height": height}, **options)
            page.on("request", lambda request: requests.append(request.url))
            page.on("pageerror", lambda error: errors.append(error))
            return page

        yield new_page
    assert all(request.startswith(urls) for request in requests), requests
    assert not errors, errors


def arrives_at(page, position, cells):
    expect(page).to_have_url(re.compile(f"position={position}$"))
    expect(page.locator("#scene")).to_have_attribute("aria-busy", "false")
    expect(page.locator("#policy button:enabled")).to_have_count(cells)


def draws(page, cells):
    expect(page.locator("#scene")).to_have_attribute("aria-busy", "false")
    expect(page.locator("#policy button")).to_have_count(cells)


def shows(page, **values):
    for control, value in values.items():
        expect(page.locator(f"#{control}")).to_have_value(value)


def enter(page, box, text):
    page.fill(f"#{box}", text)
    page.press(f"#{box}", "Enter")


def says(page, where, words):
    expect(page.locator(f"#{where}")).to_contain_text(words)


def refuses(page, words):
    says(page, "notice", words)
    expect(page.locator(".bar button")).to_have_count(0)
    expect(page.locator("#verdict")).to_be_empty()


def bite(name):
    return f'#policy [data-bite="{name}"]'
