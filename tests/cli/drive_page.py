"""Uses the explore page as a person would.

The first server has a weak run on 4x7, `pretrained` and `exact`. The second has `exact` on the divisors of 36.
"""

import re
import sys

from browser import arrives_at, bite, chromium, refuses, says
from playwright.sync_api import expect

url, divisors_url = sys.argv[1].split()


def steps_through_a_game(page):
    page.goto(url)
    expect(page.locator("#player option").first).to_have_text("<script>, 4x7")
    expect(page.locator("#exact .winning")).to_have_attribute("data-bite", "3,4")
    page.click('#exact [data-bite="3,4"]')
    arrives_at(page, "7,7,3,3", 20)
    says(page, "verdict", "Lost")
    says(page, "turn", "The second player is to move")
    for key in ["ArrowDown", "ArrowRight", "ArrowRight", "Enter"]:
        page.keyboard.press(key)
    arrives_at(page, "7,2,2,2", 13)
    page.keyboard.press("b")
    arrives_at(page, "7,7,3,3", 20)
    page.keyboard.press("f")
    arrives_at(page, "7,2,2,2", 13)
    page.reload()
    arrives_at(page, "7,2,2,2", 13)
    says(page, "turn", "The first player is to move")


def explains_a_bite(page):
    page.goto(f"{url}?name=exact&position=5x5")
    page.hover(bite("2,2"))
    says(page, "why", "2,2 eats 16 cells and leaves 5,1,1,1,1. It wins")
    says(page, "why", "the hook theorem")
    expect(page.locator("#exact .bitten")).to_have_count(16)
    page.hover(bite("3,1"))
    says(page, "why", "It loses to the answer 2,5, which leaves 5,4.")
    says(page, "why", "the two-row theorem")
    expect(page.locator("#policy .answer")).to_have_attribute("data-bite", "2,5")
    page.uncheck("#hints")
    expect(page.locator("#exact")).to_be_hidden()
    expect(page.locator(".chosen")).to_have_count(0)


def plays_to_the_end(page):
    page.goto(f"{url}?name=exact&board=2x2")
    page.select_option("#you", "first")
    page.click(bite("2,2"))
    arrives_at(page, "1x2", 2)
    says(page, "turn", "The last bite was 2,1. Your turn.")
    page.click(bite("1,2"))
    says(page, "turn", "You win!")
    for _ in range(2):
        page.go_back()
    expect(page.locator("#policy button:enabled")).to_have_count(4)
    page.click(bite("2,1"))
    says(page, "turn", "You lose")
    page.select_option("#you", "")
    says(page, "turn", "The second player wins")


def keeps_its_keys_and_its_place(page):
    page.goto(f"{url}?position=7,2,2,2")
    arrives_at(page, "7,2,2,2", 13)
    page.locator("#stage").focus()
    page.keyboard.press("[")
    expect(page).to_have_url(re.compile("weights=.*iteration=1&position=7,2,2,2"))
    for name, iteration in [("pretrained", "[0-9]+"), ("<script>", "1")]:
        page.locator("#player").focus()
        page.select_option("#player", name)
        expect(page).to_have_url(re.compile(f"weights=.*iteration={iteration}&position=7,2,2,2"))
        arrives_at(page, "7,2,2,2", 13)
    page.keyboard.press("ArrowRight")
    expect(page.locator(bite("1,2"))).to_be_focused()

    steps = page.evaluate("history.length")
    page.eval_on_selector(bite("1,7"), "(cell) => { cell.click(); cell.click(); cell.click(); }")
    arrives_at(page, "6,2,2,2", 12)
    for _ in range(3):
        page.keyboard.press("r")
    expect(page.locator("#policy button:enabled")).to_have_count(28)
    assert page.evaluate("history.length") == steps + 2


def lists_mistakes(page):
    page.goto(url)
    says(page, "turn", "to move")
    for number in [*range(1, 101), 1]:
        page.keyboard.press("m")
        says(page, "notice", f"Mistake {number} of")
        says(page, "verdict", "is a mistake")
        if number == 2:
            page.keyboard.press("n")
            says(page, "turn", "The last bite")
    says(page, "notice", "Only the 100 smallest are listed. That was the end of the list")


def shows_nothing_under_a_wrong_name(page):
    page.goto(url)
    says(page, "turn", "to move")
    page.fill("#position", "<b>1,2")
    page.press("#position", "Enter")
    refuses(page, "<b>1,2")
    page.keyboard.press("[")
    expect(page.locator("#iteration")).to_have_text("1")
    refuses(page, "<b>1,2")
    page.go_back()
    says(page, "turn", "to move")
    page.route("**/api/**", lambda route: route.abort())
    page.keyboard.press("]")
    refuses(page, "The server does not answer")
    page.unroute("**/api/**")
    for address, cause in [
        ("player=7", "the player 7"),
        ("name=gone", "the player gone"),
        ("player=0&iteration=55", "iteration 55"),
        ("name=pretrained&iteration=0", "iteration 0"),
        ("player=0&position=9x9", "do not fit"),
        ("name=pretrained&weights=0", "other weights"),
    ]:
        page.goto(f"{url}?{address}")
        refuses(page, cause)
    page.click("#way-out")
    says(page, "turn", "to move")
    page.goto(f"{url}?player=1&iteration=0&position=9x9")
    says(page, "verdict", "The player's 2,2 is right")
    says(page, "notice", "It now opens pretrained")
    expect(page.locator("#policy .chosen")).to_have_text("100")


def keeps_to_boards_that_can_be_played(page):
    page.goto(f"{url}?name=exact&board=3x3&position=6,6,2")
    page.click(bite("1,4"))
    arrives_at(page, "3,3,2", 8)
    expect(page.locator("#board")).to_have_value("3x6")
    page.goto(f"{url}?name=exact&board=10x11&position=3,2")
    arrives_at(page, "3,2", 5)
    page.select_option("#player", "<script>")
    says(page, "policy-title", "policy")
    page.keyboard.press("m")
    says(page, "notice", "on 4x7, the smallest first")
    expect(page.locator("#board")).to_have_value("10x11")
    page.goto(f"{url}?name=exact&board=nonsense")
    refuses(page, "nonsense")
    page.keyboard.press("r")
    expect(page.locator("#policy button")).to_have_count(80)
    page.goto(f"{url}?name=exact&board=30x40&you=second")
    says(page, "verdict", "Won for the side to move. The player would need longer")
    page.click("#strip", position={"x": 0, "y": 0})
    page.click(bite("3,1"))
    says(page, "turn", "Your turn")


def plays_a_relative(page):
    page.goto(divisors_url)
    page.hover(bite("4"))
    expect(page.locator("#policy .bitten")).to_have_text(["4", "12", "36"])
    page.click(bite("6"))
    says(page, "verdict", "Lost")


with chromium(url, divisors_url) as new_page:
    lists_mistakes(new_page(1280))
    for width, scheme, paper in [
        (380, "dark", "rgb(25, 21, 18)"),
        (1280, "light", "rgb(253, 250, 245)"),
    ]:
        for story in [
            steps_through_a_game,
            explains_a_bite,
            plays_to_the_end,
            keeps_its_keys_and_its_place,
            shows_nothing_under_a_wrong_name,
            keeps_to_boards_that_can_be_played,
            plays_a_relative,
        ]:
            page = new_page(width, color_scheme=scheme)
            story(page)
            assert page.evaluate("document.documentElement.scrollWidth") <= width
            expect(page.locator("body")).to_have_css("background-color", paper)

    phone = new_page(380, has_touch=True)
    phone.goto(f"{url}?name=exact&board=4x7")
    phone.tap(bite("3,4"))
    says(phone, "why", "It wins")
    phone.tap(bite("3,4"))
    arrives_at(phone, "7,7,3,3", 20)
print("done")
