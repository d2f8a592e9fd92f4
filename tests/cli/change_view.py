"""Changes the game, the view and the history of the explore page, and sees that each leaves the others alone.

The first server has the weak runs `wide` (10x11), `small` (4x7) and `heaps` (nim 2,3), `exact` and `random@20`. The others
have `exact`: on 3x3x3, and on two posets of three elements. Last comes the first server's process id.
"""

import os
import re
import signal
import sys
import threading
import time
from contextlib import contextmanager
from urllib.parse import urlsplit

from browser import arrives_at, bite, chromium, draws, enter, refuses, says, shows
from playwright.sync_api import expect

url, box_url, chain_url, fork_url, process = sys.argv[1].split()


@contextmanager
def held_back():
    """Lets the first server run only in bursts, so that its jobs last, however fast they are."""
    released = threading.Event()

    def hold():
        while not released.wait(0.01):
            os.kill(int(process), signal.SIGSTOP)
            time.sleep(0.1)
            os.kill(int(process), signal.SIGCONT)

    holder = threading.Thread(target=hold)
    holder.start()
    try:
        yield
    finally:
        released.set()
        holder.join()


def another_player_has_the_same_position(page):
    page.goto(url)
    draws(page, 110)
    page.select_option("#player", "exact")
    says(page, "verdict", "is right")
    shows(page, player="exact", board="10x11", position="10x11")

    page.select_option("#player", "small")
    refuses(page, "do not fit")
    page.select_option("#player", "wide")
    draws(page, 110)
    page.select_option("#player", "heaps")
    refuses(page, "nim 2,3")
    page.click("#way-out")
    draws(page, 5)
    says(page, "notice", "The board 10x11 could not be played")
    says(page, "notation", "3,2 leaves one counter")
    page.click(bite("1,2"))
    arrives_at(page, "1,3", 4)
    page.select_option("#player", "exact")
    expect(page).to_have_url(re.compile("name=exact"))
    arrives_at(page, "1,3", 4)
    says(page, "verdict", "The player's 2,2 is right")


def a_lost_game_stays_lost(page):
    page.goto(f"{url}?name=exact&board=2x2&you=first")
    page.click(bite("2,1"))
    says(page, "turn", "You lose")
    page.select_option("#you", "second")
    says(page, "turn", "The last bite was 2,2. Your turn.")
    page.go_back()
    says(page, "turn", "You lose")
    shows(page, you="first")


def a_partial_answer_says_so(page):
    page.goto(f"{url}?name=exact&position=20,19^19")
    says(page, "verdict", "at 2,2 and perhaps elsewhere")
    expect(page.locator('#exact [data-bite="3,1"]')).to_have_text("?")
    says(page, "key", "too large to solve")
    enter(page, "position", "8x10")
    says(page, "verdict", "at 4,9 or 5,6.")
    expect(page.locator("#key")).not_to_contain_text("too large to solve")


def a_bookmark_keeps_its_game(page):
    for first, cells, second, cause in [
        (box_url, 27, url, '"3x3x3" cannot be shown'),
        (chain_url, 3, fork_url, "the server was started without it"),
    ]:
        page.goto(first)
        draws(page, cells)
        bookmark = urlsplit(page.url).query
        page.goto(f"{second}?{bookmark}")
        refuses(page, cause)
        page.goto(f"{first}?{bookmark}")
        draws(page, cells)
    page.goto(f"{url}?name=exact")
    draws(page, 80)
    page.goto(f"{box_url}?{urlsplit(page.url).query}")
    draws(page, 80)


def a_player_with_no_bite_says_why(page):
    page.goto(f"{url}?name=exact&hints=off")
    enter(page, "board", "20x21")
    page.select_option("#you", "second")
    says(page, "turn", "exact is to move, but cannot solve this in time. Bite for it.")
    expect(page.locator("#turn")).to_be_visible()
    page.click(bite("3,1"))
    says(page, "turn", "Your turn")


def back_undoes_only_the_move(page):
    page.goto(f"{url}?name=small")
    page.click(bite("3,4"))
    arrives_at(page, "7,7,3,3", 20)
    page.click(bite("2,3"))
    arrives_at(page, "7,2,2,2", 13)
    page.select_option("#player", "exact")
    page.uncheck("#hints")
    for travel, position, cells in [
        (page.go_back, "7,7,3,3", 20),
        (page.reload, "7,7,3,3", 20),
        (page.go_forward, "7,2,2,2", 13),
    ]:
        travel()
        arrives_at(page, position, cells)
        shows(page, player="exact")
        expect(page.locator("#hints")).not_to_be_checked()


def mistakes_are_counted_for_each_checkpoint(page):
    def finds(number):
        page.keyboard.press("m")
        says(page, "notice", f"Mistake {number} of")

    def slides(key, iteration):
        page.keyboard.press(key)
        expect(page).to_have_url(re.compile(f"weights=.*iteration={iteration}&"))

    page.goto(f"{url}?name=small")
    draws(page, 28)
    for number in range(1, 5):
        finds(number)
    slides("[", 1)
    slides("]", 2)
    finds(5)
    slides("[", 1)
    finds(1)
    page.goto(f"{url}?name=small&mistake=7")
    draws(page, 28)
    finds(8)


def starting_again_keeps_the_settings(page):
    page.goto(f"{url}?name=small&iteration=1&board=3x4&you=first&hints=off")
    for box, typo in [("position", "1,2"), ("board", "3y4"), ("board", "9x9")]:
        draws(page, 12)
        enter(page, box, typo)
        page.get_by_role("button", name="Start again").click()
        draws(page, 12)
        shows(page, player="small", board="3x4", you="first")
        says(page, "iteration", "1")
        expect(page.locator("#hints")).not_to_be_checked()


def typing_outlasts_an_answer(page):
    page.goto(f"{url}?name=exact")
    draws(page, 80)
    enter(page, "position", "17x18")
    page.keyboard.press("Control+a")
    page.keyboard.type("5,3")
    draws(page, 17 * 18)
    page.keyboard.type(",1")
    shows(page, position="5,3,1")
    page.keyboard.press("Enter")
    arrives_at(page, "5,3,1", 9)
    page.keyboard.type(",1")
    shows(page, position="5,3,1,1")


@held_back()
def long_work_is_shown_and_abandoned(page):
    def is_working():
        return any(page.request.get(f"{url}api/progress").json().values())

    page.goto(f"{url}?name=exact")
    draws(page, 80)
    enter(page, "position", "17x18")
    says(page, "work-step", "solving 17x18")
    enter(page, "position", "3,2")
    # Left alone, the old question would outlast this wait.
    expect(page.locator("#policy button:enabled")).to_have_count(5)
    expect(page.locator("#work")).to_be_hidden()

    enter(page, "position", "17x18")
    page.click("#stop")
    refuses(page, "The work was stopped")

    page.goto(f"{url}?name=random@20&board=13x13&position=3,2")
    draws(page, 169)
    page.keyboard.press("m")
    says(page, "work-step", "asking the player about every position")
    assert is_working()
    page.keyboard.press("Escape")
    says(page, "notice", "The work was stopped")
    deadline = time.monotonic() + 15
    while is_working():
        assert time.monotonic() < deadline
    arrives_at(page, "3,2", 5)


def the_grid_shrinks_again(page):
    page.goto(f"{url}?name=exact&board=3x4")
    for leave in [lambda: page.click("#restart"), lambda: enter(page, "position", "2,1")]:
        enter(page, "position", "30,30")
        draws(page, 90)
        page.click(bite("1,3"))
        arrives_at(page, "2x2", 4)
        page.reload()
        draws(page, 90)
        leave()
        draws(page, 12)


def a_box_has_layers(page):
    page.goto(box_url)
    expect(page.locator("#policy legend")).to_have_text(["Layer 1", "Layer 2", "Layer 3"])
    names = [f"2,{row},{col}" for row in "123" for col in "123"]
    expect(page.locator("#policy fieldset").nth(1).locator("small")).to_have_text(names)
    assert page.evaluate("document.documentElement.scrollWidth") <= page.viewport_size["width"]


def the_rules_and_the_turn_are_in_sight(page):
    def is_in_sight(where):
        expect(page.locator(where)).to_be_in_viewport(ratio=1)

    page.goto(f"{url}?name=exact&board=12x4&position=1^12&you=first")
    says(page, "rules", "Whoever eats the poison")
    is_in_sight("#rules")
    is_in_sight("#turn")
    page.locator("footer").scroll_into_view_if_needed()
    is_in_sight("#turn")
    for _ in range(2):
        page.tap('#exact [data-bite="2,1"]')
    says(page, "turn", "You win!")
    is_in_sight("#turn")


with chromium(url, box_url, chain_url, fork_url) as new_page:
    for story in [
        another_player_has_the_same_position,
        a_lost_game_stays_lost,
        a_partial_answer_says_so,
        a_bookmark_keeps_its_game,
        a_player_with_no_bite_says_why,
        back_undoes_only_the_move,
        mistakes_are_counted_for_each_checkpoint,
        starting_again_keeps_the_settings,
        typing_outlasts_an_answer,
        long_work_is_shown_and_abandoned,
        the_grid_shrinks_again,
        a_box_has_layers,
    ]:
        with new_page(1280) as page:
            story(page)
    for story in [a_box_has_layers, the_rules_and_the_turn_are_in_sight]:
        story(new_page(380, 660, has_touch=True))
print("done")
