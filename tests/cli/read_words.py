"""Reads the explore page's messages and text boxes, which must stay true and whole as all else changes.

The server has `exact`, `random`, the run `weak` (4x7), and a network that plays three rows of any length.
"""

import re
import sys

from browser import arrives_at, bite, chromium, draws, enter, refuses, says, shows
from playwright.sync_api import expect

url = sys.argv[1]
THREE_ROWS = "sheets-v3.ckpt"


def choose(page, player):
    page.select_option("#player", player)
    expect(page).to_have_url(re.compile(f"name={player}"))
    expect(page.locator("#scene")).to_have_attribute("aria-busy", "false")


def a_player_never_changes_the_board(page):
    page.goto(f"{url}?name=exact&board=10x11")
    draws(page, 110)
    choose(page, THREE_ROWS)
    refuses(page, "3 rows of any length; 10 rows and 11 columns do not fit")
    choose(page, "exact")
    enter(page, "position", "9,7,4")
    for player in [THREE_ROWS, "exact"]:
        choose(page, player)
        draws(page, 110)
        shows(page, board="10x11", position="9,7,4")


def a_win_is_over_the_player_that_lost(page):
    for query, loser in [
        ("name=random", "random"),
        ("name=weak&iteration=1", "weak at iteration 1"),
    ]:
        page.goto(f"{url}?{query}&board=2x2&you=first")
        page.click(bite("2,2"))
        says(page, "turn", re.compile("The last bite was (1,2|2,1). Your turn."))
        page.click("#policy button:enabled:not(.poison)")
        says(page, "turn", f"You win! {loser} has")
        choose(page, "exact")
        page.reload()
        says(page, "turn", f"You win! {loser} has")
    page.goto(f"{url}?name=exact&position=1&you=second")
    says(page, "turn", "You win! The other side has")


def a_mistake_keeps_its_number_and_its_maker(page):
    page.goto(f"{url}?name=weak")
    draws(page, 28)
    page.keyboard.press("m")
    says(page, "notice", re.compile(r"Mistake 1 of \d+ by weak at iteration 2 on 4x7"))
    notice = page.inner_text("#notice")
    page.keyboard.press("[")
    expect(page).to_have_url(re.compile("weights=.*iteration=1&"))
    expect(page.locator("#notice")).to_have_text(notice)
    choose(page, "exact")
    expect(page.locator("#notice")).to_have_text(notice)
    page.keyboard.press("n")
    expect(page.locator("#notice")).to_be_empty()


def a_box_that_is_left_is_entered(page):
    page.goto(f"{url}?name=exact")
    draws(page, 80)
    page.fill("#position", "5,3")
    page.keyboard.press("Tab")
    arrives_at(page, "5,3", 8)

    page.fill("#board", "4x6")
    page.keyboard.press("Tab")
    draws(page, 24)
    page.keyboard.type("6,2,1\n")
    arrives_at(page, "6,2,1", 9)
    shows(page, board="4x6")

    page.fill("#position", "3,3")
    page.keyboard.press("Escape")
    page.keyboard.press("Tab")
    shows(page, position="6,2,1")


def a_long_explanation_is_whole(page):
    page.goto(f"{url}?name=exact&board=5x5")
    page.tap(bite("3,1"))
    place = page.locator(bite("3,1")).bounding_box()
    says(page, "why", "by the two-row theorem.")
    assert page.eval_on_selector("#why", "(why) => why.scrollHeight <= why.clientHeight")
    expect(page.locator("#why")).to_be_in_viewport(ratio=0.99)
    assert page.locator(bite("3,1")).bounding_box() == place


with chromium(url) as new_page:
    for story in [
        a_player_never_changes_the_board,
        a_win_is_over_the_player_that_lost,
        a_mistake_keeps_its_number_and_its_maker,
        a_box_that_is_left_is_entered,
    ]:
        with new_page(1280) as page:
            story(page)
    a_long_explanation_is_whole(new_page(320, 660, has_touch=True))
print("done")
