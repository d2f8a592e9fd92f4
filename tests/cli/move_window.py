"""Looks at long bars on the explore page, on a desktop and on a phone, and moves the window along them.

The first server has a network that plays three rows of any length, `random` and `pretrained`. The second has Nim 3,5,7.
"""

import sys

from browser import arrives_at, bite, chromium, says
from playwright.sync_api import expect

url, heaps_url = sys.argv[1].split()

# The text of each cell or label that is wider than its place in the grid, or runs off the screen.
CUT = """() => [...document.querySelectorAll(".bar > *")].filter((cell) => {
    const text = document.createRange();
    text.selectNodeContents(cell);
    const [inner, outer] = [text, cell].map((it) => it.getBoundingClientRect());
    const tracks = getComputedStyle(cell.parentElement).gridTemplateColumns.split(" ");
    const track = parseFloat(tracks[[...cell.parentElement.children].indexOf(cell) % tracks.length]);
    return inner.width > Math.min(track, outer.width + 0.1) || outer.left < 0 || outer.right > innerWidth;
}).map((cell) => cell.textContent)"""

# Whether all of an element is on the screen, and under nothing.
IS_SEEN = """(it) => {
    const { left, top, right, bottom } = it.getBoundingClientRect();
    return [top + 2, bottom - 2].every((y) => it.contains(document.elementFromPoint((left + right) / 2, y)));
}"""


def visit(page, query):
    """Opens a scene, and scrolls the controls away."""
    page.goto(f"{url}?{query}")
    says(page, "turn", "to move")
    page.evaluate("scrollBy(0, document.getElementById('scene').getBoundingClientRect().top)")


def is_seen(page, selector):
    return page.eval_on_selector(selector, IS_SEEN)


def columns(page):
    """Those of the window, which must be the same in both boards."""
    names = "(cells) => cells.map((cell) => cell.dataset.bite)"
    policy, exact = (
        page.eval_on_selector_all(f"#{it} button", names) for it in ["policy", "exact"]
    )
    assert policy == exact
    return sorted({int(name.split(",")[1]) for name in policy})


def place_on_strip(page, selector):
    """The middle of a mark, as shares of the strip's height and width."""
    strip, mark = (page.locator(it).first.bounding_box() for it in ["#strip", selector])
    return [
        (mark[start] + mark[length] / 2 - strip[start]) / strip[length]
        for start, length in [("y", "height"), ("x", "width")]
    ]


def the_choice_and_the_winning_bite_are_in_view(page):
    def ask(route, player, position):
        iteration = player["checkpoints"][0]["iteration"]
        question = f"name={player['name']}&iteration={iteration}&position={position}"
        return page.request.get(f"{url}api/{route}?{question}").json()

    network, random, _ = page.request.get(f"{url}api/players").json()
    for player, board in [
        (network, "3x100"),
        (network, "3x2000"),
        (network, "200x3"),
        (random, "3x1000"),
        (random, "1000x3"),
    ]:
        name = player["name"]
        choice = map(int, ask("scene", player, board)["bite"].split(","))
        [winning] = ask("view", network, board)["winning_bites"]
        visit(page, f"name={name}&board={board}")
        for bar, mark, dot, (row, col) in [
            ("policy", "chosen", "choice", choice),
            ("exact", "winning", "wins", winning),
        ]:
            expect(page.locator(f"#{bar} .{mark}")).to_have_attribute("data-bite", f"{row},{col}")
            labels = [f'#{bar} span:text-is("{number}")' for number in (row, col)]
            assert all(is_seen(page, it) for it in [f"#{bar} .{mark}", *labels]), (name, board, bar)
            sides = map(int, board.split("x"))
            for share, number, side in zip(place_on_strip(page, f".{dot}"), (row, col), sides):
                assert abs(share - (number - 0.5) / side) < 0.01
        assert (page.locator("#strip .heat").count() > 0) == player["network"]
        assert page.evaluate(CUT) == []
    # `random` bites far from the winning bite, so each has its own pane.
    expect(page.locator("#strip .frame")).to_have_count(2)


def a_small_position_and_its_numbers_are_whole(page):
    for board in ["3x12", "3x20", "3x200"]:
        visit(page, f"name=pretrained&board={board}&position=2,2")
        expect(page.locator("#policy .chosen")).to_have_text("100")
        expect(page.locator("#policy button:enabled")).to_have_count(4)
        assert page.evaluate(CUT) == []


def the_keys_move_the_window(page):
    visit(page, "name=random&board=3x100&position=3,2")
    width = len(columns(page))
    page.keyboard.press("Shift+ArrowRight")
    assert columns(page) == list(range(width + 1, 2 * width + 1))
    page.keyboard.press("w")
    assert columns(page)[0] == 1

    visit(page, "name=random&board=3x100")
    page.click("#strip", position={"x": 0, "y": 0})
    for key in ["ArrowDown", *["ArrowRight"] * 58]:
        page.keyboard.press(key)
    expect(page.locator(bite("2,59"))).to_be_focused()
    assert 59 in columns(page)
    says(page, "why", "2,59 eats 84 cells")
    page.keyboard.press("Enter")
    says(page, "verdict", "Lost")


def no_hint_is_given_by_the_window(page):
    visit(page, "name=random&board=3x1000&hints=off")
    expect(page.locator("#strip-marks > *")).to_have_count(0)
    expect(page.locator(bite("3,1000"))).to_be_visible()
    expect(page.locator("#strip .frame")).to_have_count(1)


def a_finger_moves_the_window(page):
    def swipe(selector, start, end):
        box, screen = page.locator(selector).bounding_box(), page.context.new_cdp_session(page)
        y = box["y"] + box["height"] / 2
        for kind, share in [
            ("touchStart", start),
            ("touchMove", (start + end) / 2),
            ("touchMove", end),
        ]:
            points = [{"x": box["x"] + share * box["width"], "y": y}]
            screen.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points})
        screen.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})

    visit(page, "name=random&board=3x100")
    swipe("#strip", 0.9, 0.255)
    expect(page.locator(bite("1,26"))).to_be_visible()
    before = columns(page)
    swipe("#exact", 0.8, 0.2)
    expect(page.locator(bite(f"1,{before[-1] + 1}"))).to_be_visible()
    assert columns(page)[0] == before[-1] + 1
    page.tap("#window-left")
    expect(page.locator(bite("1,26"))).to_be_visible()
    assert columns(page) == before
    page.tap("#window-home")
    for _ in range(2):
        page.tap("#exact .winning")
    expect(page.locator("#position")).to_have_value("100,58,58")


def a_heap_is_one_row(page):
    page.goto(heaps_url)
    says(page, "turn", "to move")
    tops = page.eval_on_selector_all("#policy button", "(all) => all.map((it) => it.offsetTop)")
    assert [tops.count(top) for top in sorted(set(tops))] == [3, 5, 7]
    page.click(bite("3,7"))
    arrives_at(page, "3,5,6", 14)


with chromium(url, heaps_url) as new_page:
    desktop, phone = new_page(1280, 720), new_page(380, 660, has_touch=True)
    for page in [desktop, phone, new_page(800, 380)]:
        the_choice_and_the_winning_bite_are_in_view(page)
    for page in [desktop, phone]:
        a_small_position_and_its_numbers_are_whole(page)
    the_keys_move_the_window(desktop)
    no_hint_is_given_by_the_window(desktop)
    a_finger_moves_the_window(phone)
    a_heap_is_one_row(phone)
print("done")
