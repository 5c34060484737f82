import http.client
import json
import os
import signal
import subprocess
import sys
from pathlib import Path
from urllib.parse import urlsplit

import pytest
from browsing import scores
from conftest import HELPINGS, cli, wait_for, write

import helpings

pytest_plugins = ["browsing"]


@pytest.fixture
def seated(tmp_path):
    """Starts a game, with a stand-in for the browser that notes the address and chatters."""
    script = write(
        tmp_path / "open.py", "import sys; print('hi'); open('opened', 'w').write(sys.argv[1])"
    )
    environment = os.environ | {"BROWSER": f"{sys.executable} {script} %s"}
    processes = []

    def start(*arguments):
        command = [*HELPINGS, "play", *arguments, "--seed", "1", "--json"]
        process = subprocess.Popen(
            command,
            env=environment,
            text=True,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),  # `&` ignores it
        )
        processes.append(process)
        return process, next(line for line in process.stderr if "http" in line).split()[-1]

    yield start
    for process in processes:
        process.kill()
        process.communicate()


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
    page.get_by_text("Bowl 2", exact=True).wait_for()
    worth = page.locator(".bars .now b").inner_text()
    page.keyboard.press("k")
    assert not is_asked(page, 2)
    assert page.locator(".seats .note").first.inner_text().startswith(f"{worth} + ")
    assert finish(process, page)["players"][0] == "me"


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
    assert "would pass the turn's 24 cells" in page.locator(".remark").inner_text()
    page.reload()
    assert is_asked(page, asked)
    assert taken.count() == count
    while is_asked(page, asked):
        page.locator(".choices button").last.click()
        asked += 1
    assert finish(process, page)["individual"][0] >= count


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
    view |= {"worths": [sum(map(int.__mul__, bowl, deal["points"][0]))], "score": 0}
    assert json.loads(ask(address, "news")[1]) == {"asked": 1, "view": view, "over": False}
    assert [str(points) in ask(address)[1] for points in deal["points"]] == [True, False, False]

    assert "Expected true" in ask(address, "move", '{"asked": 1, "move": 7}')[1]
    for _ in range(2):  # a double click is one move
        ask(address, "move", '{"asked": 1, "move": false}')
        assert json.loads(ask(address, "news")[1])["view"]["left"] == 1
    process.send_signal(signal.SIGINT)
    assert "Traceback" not in process.communicate(timeout=120)[1]


def test_a_mistake_is_reported_before_a_seat_is_offered():
    assert "http" not in cli("play", "fruit", "human", "chumpion", status=2).stderr
