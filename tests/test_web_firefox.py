"""Each kind of page once more in Firefox, by Marionette, as Playwright cannot drive a stock one."""

import json
import shutil
import socket
from pathlib import Path

import pytest
from conftest import cli, player, wait_for

import helpings

pytest_plugins = ["browsing"]
END = "\ue010"


@pytest.fixture(scope="module")
def firefox(tmp_path_factory):
    program = shutil.which("firefox-esr") or shutil.which("firefox")
    if not program:
        pytest.skip("needs Firefox on PATH")
    marionette = pytest.importorskip("marionette_driver.marionette")
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    folder = str(tmp_path_factory.mktemp("firefox"))
    options = {"headless": True, "workspace": folder, "gecko_log": f"{folder}/log"}
    driver = marionette.Marionette(bin=program, port=port, **options)
    driver.start_session()
    driver.timeout.implicit = 60
    yield driver
    driver.quit(in_app=False)
    driver.cleanup()


def the(firefox, selector):
    return firefox.find_element("css selector", selector)


def final_scores(firefox):
    the(firefox, ".final li")
    found = firefox.find_elements("css selector", ".seats .score")
    return [float(each.get_property("textContent").replace(",", "")) for each in found]


@pytest.mark.parametrize("game", ["fruit", "icecream"])
def test_the_pages_of_a_tournament(firefox, game, tmp_path):
    player(tmp_path / "ada.py", "1 / 0")
    cli("tournament", game, "ada.py", "champion", "--size", 3, "--deals", 2, "--out", "run")
    firefox.navigate(Path("run/report.html").absolute().as_uri())
    number = int(the(firefox, ".shows em").text.split()[2].rstrip(","))
    the(firefox, ".shows button").click()
    the(firefox, "dialog .room").send_keys("d" + END)
    expected = helpings.Results("run").replay(number)["scores"]
    assert final_scores(firefox) == pytest.approx(expected, abs=0.051)
    firefox.go_back()
    assert the(firefox, "dialog:not([open])") and "champion" in the(firefox, "h1").text

    firefox.navigate(Path("run/players/ada.html").absolute().as_uri())
    the(firefox, ".fault button").click()
    assert "ZeroDivisionError" in the(firefox, ".mishap pre").text


def test_a_person_scoops_and_hands_the_rest_over(firefox, seated):
    process, address = seated("icecream", "human", "greedy")
    firefox.navigate(address)
    the(firefox, ".room[data-asked='1'] canvas").click()
    the(firefox, ".helping .chip")
    the(firefox, ".room[data-asked='2'] .aid:last-child").click()
    result = json.loads(process.communicate()[0])
    wait_for(lambda: "replay" in firefox.title)
    firefox.execute_script("document.title = ''; location.reload()")  # its own is a hard one
    wait_for(lambda: "replay" in firefox.title)
    assert final_scores(firefox) == pytest.approx(result["scores"], abs=0.051)
