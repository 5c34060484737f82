import http.client
import json
import signal
from pathlib import Path
from urllib.parse import urlsplit

import pytest
from browsing import scores
from conftest import cli, wait_for

import helpings

pytest_plugins = ["browsing"]


def ask(address, path="", body=None, **headers):
    parts = urlsplit(address)
    connection = http.client.HTTPConnection(parts.netloc)
    connection.request("POST" if body else "GET", parts.path + path, body, headers)
    reply = connection.getresponse()
    return reply.status, reply.read().decode()


def is_asked(page, after):
    """Wait for the next question, or for the replay."""
    page.wait_for_selector(f".room[data-asked='{after + 1}'], .final:not([hidden])")
    return page.locator(".final").is_hidden()


def finish(process, page):
    result = json.loads(process.communicate()[0])
    assert process.returncode == 0
    assert result["faults"] == []
    assert scores(page) == pytest.approx(result["scores"], abs=0.051)
    return result


def test_a_person_plays_fruit_salad_to_its_end(visit, seated):
    process, address = seated("fruit", "me=human", "blind", "blind", "blind")
    assert wait_for(lambda: Path("opened").exists() and Path("opened").read_text()) == address
    page = visit(address)
    page.get_by_role("button", name="Pass").click()
    assert is_asked(page, 1)
    page.reload()
    assert is_asked(page, 1) and page.get_by_text("Bowl 2", exact=True).is_visible()
    assert "two helpings" in page.locator(".rules").inner_text()
    worth = page.locator(".bars .now b").inner_text()
    page.keyboard.press("k")
    assert not is_asked(page, 2)
    assert page.locator(".seats .note").first.inner_text().startswith(f"{worth} + ")
    assert "Seat 0 had to keep bowl 4 of the second" in page.locator(".caption").inner_text()
    result = finish(process, page)
    page.reload()  # with the command gone
    page.locator(".final").wait_for()
    assert result["players"][0] == "me" and scores(page) == result["scores"]


def test_a_person_plays_ice_cream_to_its_end(visit, seated):
    process, address = seated("icecream", "human", *["greedy"] * 39, "--replay", "game.json")
    page, asked = visit(address), 0
    assert is_asked(page, asked)
    tub, taken = page.locator("canvas"), page.locator(".helping .chip")
    tub.hover(position={"x": 100, "y": 100})
    offered = page.locator(".probe .chip").all_text_contents()
    tub.click(position={"x": 100, "y": 100})
    asked += 1
    assert is_asked(page, asked)
    assert sorted(taken.all_text_contents()) == sorted(offered) != []

    # Dig on until a spoonful does not fit. That click is explained, and the turn goes on.
    while not page.locator(".remark .foul").count():
        count = taken.count()
        tub.click(position={"x": 100 + 60 * asked, "y": 100})
        page.wait_for_selector(f".room[data-asked='{asked + 2}'], .remark .foul")
        asked += not page.locator(".remark .foul").count()
    assert f"there is room for {24 - count}" in page.locator(".remark").inner_text()
    page.reload()
    assert is_asked(page, asked)
    assert taken.count() == count
    assert "You have 2 more turns" in page.locator(".remark").inner_text()
    page.locator(".choices button").first.dblclick()
    assert is_asked(page, asked + 1)
    for button in page.locator(".choices button").all():
        assert button.bounding_box()["y"] < 768 - 20
    page.get_by_role("button", name="finish this turn").click()
    assert is_asked(page, asked + 2) and "your last turn" in page.locator(".remark").inner_text()
    page.get_by_role("button", name="Finish the game").click()
    assert not is_asked(page, asked + 3)
    finish(process, page)
    turns = [t for t in json.loads(Path("game.json").read_text())["turns"] if t["seat"] == 0]
    assert len(turns) == 3 and all(turn["scoops"] for turn in turns)


@pytest.mark.parametrize("twice", ["click", "Enter", "k"])
def test_a_second_press_does_not_answer_the_next_question(seated, visit, twice):
    _, address = seated("fruit", "champion", "human", "threshold", "secretary", seed=5)
    page = visit(address)
    assert is_asked(page, 0)
    keep = page.get_by_role("button", name="Keep")
    keep.focus()
    if twice == "click":
        keep.dblclick(delay=60)
    else:
        page.keyboard.press(twice, delay=100), page.keyboard.press(twice)
    assert is_asked(page, 1)
    assert json.loads(ask(address, "news")[1])["asked"] == 2


@pytest.mark.parametrize("how", [signal.SIGINT, signal.SIGKILL])
def test_the_page_says_when_the_command_is_gone(browser, seated, how):
    process, address = seated("fruit", "human", "blind")
    with browser.new_context() as context:  # a failed request is no trouble here
        (page := context.new_page()).goto(address)
        assert is_asked(page, 0)
        process.send_signal(how)
        page.get_by_text("The game has stopped", exact=True).wait_for()
        assert page.locator(".choices button").count() == 0


def test_two_people_share_a_browser_and_one_leaves(visit, seated):
    process, *addresses = seated("fruit", "ada=human", "bo=human", "blind", "--replay", "game.json")
    ada, bo = map(visit, addresses)
    ada.get_by_text("It is your turn").wait_for()
    assert ada.locator(".cover h1").inner_text() == "Seat 0: ada"
    assert ada.locator(".seats").is_hidden() and bo.locator(".seats").is_hidden()
    ada.get_by_role("button", name="Show my seat").click()
    ada.get_by_role("button", name="Keep").click()
    ada.locator(".cover", has_text="Waiting for the others").wait_for()
    assert ada.locator(".seats").is_hidden() and ada.locator(".choices button").count() == 0
    ada.close()
    bo.get_by_role("button", name="Show my seat").click()
    bo.get_by_role("button", name="Finish the game").click()
    printed = json.loads(process.stdout.readline())
    assert json.loads(Path("game.json").read_text())["scores"] == printed["scores"]
    bo.locator(".final").wait_for()
    assert process.wait() == 0 and scores(bo) == printed["scores"]


def test_the_server_answers_only_its_page_and_tells_only_the_seats_view(seated):
    process, address = seated("fruit", "human", "blind", "blind")
    assert urlsplit(address).hostname == "127.0.0.1"
    keep = json.dumps({"asked": 1, "move": True})
    assert ask(f"http://{urlsplit(address).netloc}/guess/", "news")[0] == 403
    assert ask(address, "news", Host="example.org")[0] == 403
    assert ask(address, "move", keep, Origin="http://example.org")[0] == 403
    assert ask(address, "move", "{")[0] == 400

    deal = helpings.play("fruit", ["blind"] * 3, seed=1).replay["deal"]
    bowl = deal["bowls"][0][0]
    seen = [{"helping": 0, "number": 0, "bowl": bowl}]
    view = {"helping": 0, "left": 2, "bowl": bowl, "kept": [-1, -1], "seen": seen}
    view |= {"worths": [sum(map(int.__mul__, bowl, deal["points"][0], strict=True))], "score": 0}
    view |= {"turn": 0, "forced": False}
    news = json.loads(ask(address, "news?known=waiting")[1])
    assert news == {"state": "asked 1", "asked": 1, "view": view}
    assert [str(points) in ask(address)[1] for points in deal["points"]] == [True, False, False]

    assert "Expected true" in ask(address, "move", '{"asked": 1, "move": 7}')[1]
    for is_late in (False, True):
        assert ("another tab" in ask(address, "move", '{"asked": 1, "move": false}')[1]) == is_late
        assert json.loads(ask(address, "news")[1])["view"]["left"] == 1
    process.send_signal(signal.SIGINT)
    assert "Traceback" not in process.communicate(timeout=120)[1]


def test_a_mistake_is_reported_before_a_seat_is_offered():
    assert "http" not in cli("play", "fruit", "human", "chumpion", status=2).stderr
