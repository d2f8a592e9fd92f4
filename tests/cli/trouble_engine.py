"""Plays on the explore page against an engine that goes wrong.

The engine, on 4x5, takes the last cell, and its scores are misshapen. If there is a file `crash`, it removes that and exits.
If there is a file `stall`, it holds its third answer back until that is removed, and never gives a fourth.
"""

import re
import sys
from pathlib import Path

from browser import arrives_at, bite, chromium, refuses, says
from playwright.sync_api import expect

url = sys.argv[1]


def its_scores_are_said_to_be_misshapen(page):
    expect(page.locator("#misshapen")).to_be_visible()
    says(page, "policy-title", "The player's choice")


def a_crash_loses_no_game(page):
    Path("crash").touch()
    page.click(bite("2,3"))
    refuses(page, "ended without an answer")
    page.get_by_role("button", name="Try again").click()
    arrives_at(page, "5,2,2,1", 10)
    says(page, "turn", "Your turn")


def a_stopped_search_holds_up_no_reply(page):
    Path("stall").touch()
    page.keyboard.press("m")
    says(page, "work-step", "every position (0%), waiting for a batch of answers")
    expect(page.locator("#work-done")).to_have_attribute("value", re.compile(r"^0\.01\d"))
    page.keyboard.press("Escape")
    says(page, "notice", "The work was stopped")
    while "stopping earlier work" not in page.request.get(f"{url}api/progress").text():
        pass
    Path("stall").unlink()
    page.click(bite("3,4"))
    arrives_at(page, "5,5,3,2", 15)


with chromium(url) as new_page:
    for story in [
        its_scores_are_said_to_be_misshapen,
        a_crash_loses_no_game,
        a_stopped_search_holds_up_no_reply,
    ]:
        with new_page(1280) as page:
            page.goto(f"{url}?you=first")
            says(page, "turn", "Your turn")
            story(page)
print("done")
