import json
from pathlib import Path

import numpy as np
import pytest
from browsing import MARKUP, scores, scrub
from conftest import cli, observed, player

import helpings
from helpings import games
from helpings.core import replay as replays

pytest_plugins = ["browsing"]


@pytest.fixture
def watch(visit):
    def open_replay(replay, **options):
        helpings.view(replay, **options).save("replay.html")
        page = visit(Path("replay.html").absolute().as_uri())
        page.wait_for_selector(".say:not(:empty)")
        return page

    return open_replay


def standing_before(replay, number):
    game, engine, record, _, _ = replays.read(replay, games.load)
    move = next(move for i, move in enumerate(engine.walk(record)) if i == number)
    return engine, move, engine.spell(engine.advice(0, game.builtin("champion")))


@pytest.mark.parametrize(
    ("game", "size", "options"),
    [
        ("icecream", 1, {"flavors": 2}),
        ("icecream", 26, {}),
        ("icecream", 120, {}),
        ("fruit", 1, {}),
        ("fruit", 2, {"bowl": 1}),
        ("fruit", 26, {}),
        ("fruit", 100, {"bowl": 10_000}),
    ],
)
def test_a_replay_scrubbed_to_its_end_shows_the_recorded_scores(watch, game, size, options):
    names = list(games.load(game).builtins)
    result = helpings.play(game, (names * size)[-size:], seed=1, **options)
    page = watch(result.replay)
    assert Path("replay.html").stat().st_size < 500_000
    end = int(page.get_by_role("slider").get_attribute("max"))
    page.keyboard.press("c")
    for move in (end // 3, end - 1, 0, end):
        scrub(page, max(move, 0))
        page.keyboard.press("v")  # so that each view draws some of them, and the truth the last
    assert scores(page) == pytest.approx(result.scores, abs=0.051)
    assert f"seat {np.argmax(result.scores)}" in page.locator(".final").inner_text()


def test_the_keys_step_by_move_and_by_turn_and_play(watch):
    replay = helpings.play("icecream", ["greedy", "greedy"], seed=1).replay
    page, second_turn = watch(replay), len(replay["turns"][0]["scoops"]) + 1
    slider = page.get_by_role("slider")
    for key, move in [
        ("ArrowLeft", 0),
        ("ArrowRight", 1),
        ("ArrowDown", second_turn),
        ("ArrowLeft", second_turn - 1),
        ("ArrowUp", 0),
    ]:
        page.keyboard.press(key)
        assert slider.input_value() == str(move)
    scrub(page, int(slider.get_attribute("max")) - 10)
    page.keyboard.press("+")
    page.keyboard.press(" ")
    page.get_by_text("The game is over").wait_for()


def test_the_spoon_and_the_coach_are_those_of_the_rules(watch):
    replay = helpings.play("icecream", ["greedy"] * 3, seed=2).replay
    page = watch(replay)
    page.keyboard.press("c")
    scrub(page, 400)
    page.keyboard.press("d")
    engine, move, advice = standing_before(replay, int(page.get_by_role("slider").input_value()))
    assert "would scoop" in page.locator(".advice").inner_text()
    assert f"at {tuple(advice['scoop'])}" in page.locator(".advice").inner_text()
    before = observed("icecream", engine)["took"]
    engine.play(0, move)
    gained = np.subtract(observed("icecream", engine)["took"], before)
    letters = [chr(65 + flavor) for flavor, count in enumerate(gained) for _ in range(count)]
    assert sorted(page.locator(".say .chip").all_text_contents()) == letters


def test_a_diners_view_holds_just_the_bowls_that_reached_it(watch):
    replay = helpings.play("fruit", ["secretary"] * 8, seed=3).replay
    page = watch(replay)
    page.keyboard.press("v")
    for number in (0, 12, 25):
        scrub(page, number)
        engine, _, _ = standing_before(replay, number)
        points = engine.points(0, engine.movers[0])
        seen = [np.dot(bowl["bowl"], points) for bowl in observed("fruit", engine)["seen"]]
        assert [int(text) for text in page.locator(".bars b").all_text_contents() if text] == seen
        assert [seat for seat, s in enumerate(scores(page)) if s is not None] == [engine.movers[0]]


def test_a_seats_view_hides_others_tastes_and_moves(watch):
    replay = helpings.play("icecream", ["greedy"] * 3, seed=2).replay
    waiting = replay["turns"][1]["seat"]
    page = watch(replay, seat=waiting)
    assert page.locator(".seats small", has_text="×").count() == 36
    page.get_by_role("button", name=f"Seat {waiting}’s view").click()
    assert page.locator(".seats small", has_text="×").count() == 12
    assert "has not seen the tub" in page.locator(".caption").inner_text()


def test_markup_and_code_stay_as_they_were_written(watch, tmp_path):
    act = f"self.seat.log({MARKUP!r}, '/home/ada/w.npy')\nraise ValueError({MARKUP!r}, 6 /3/2 > 1)"
    players = ["blind", (MARKUP, player(tmp_path / "a.py", act)), "blind"]
    page = watch(helpings.play("fruit", players, seed=1).replay)
    page.locator(".marks button").first.click()
    for part in (".say", ".log div", ".mishap summary"):
        assert MARKUP in page.locator(part).text_content()
    log = page.locator(".mishap").inner_text()
    assert all(text in log for text in (f"{MARKUP} /home/ada/w.npy", 'File "a.py"', "6 /3/2 > 1"))
    assert page.locator("img").count() == 0


def test_a_fault_is_the_referees_move_and_shows_its_line_with_its_log(watch, tmp_path):
    top = "def deep(n):\n    return deep(n - 1) if n % 2 else other(n - 1) if n else 1 / 0\n"
    top += "def other(n):\n    return deep(n)"
    crash = player(tmp_path / "a.py", "print('about to crash'); deep(40)", top=top)
    page = watch(helpings.play("fruit", [crash, crash, "blind", "blind"], seed=1).replay, seat=1)
    page.set_viewport_size({"width": 1366, "height": 680})
    page.keyboard.press("c")
    page.keyboard.press("f")
    assert page.get_by_role("slider").input_value() == "0"
    assert "made a fault, so the referee passes the bowl on" in page.locator(".say").inner_text()
    assert "the same" not in page.locator(".advice").inner_text()
    assert "focus" in page.locator(".seats .seat").first.get_attribute("class")
    trace, log = page.locator(".mishap pre").all()
    assert trace.bounding_box()["height"] > 150 and log.inner_text() == "about to crash"
    assert log.bounding_box()["y"] < 600
    assert trace.evaluate("n => n.scrollTop + n.clientHeight >= n.scrollHeight - 1 && n.scrollTop")
    trace.press("ArrowDown")
    assert page.get_by_role("slider").input_value() == "0"

    page.locator(".seats .seat").nth(2).click()
    page.keyboard.press("v")
    assert page.locator(".marks .fault").count() == 0 and page.locator(".mishap").is_hidden()


def test_after_a_forfeit_the_referee_is_said_to_move(watch, tmp_path):
    broken = player(tmp_path / "a.py", "pass", init="1 / 0")
    result = helpings.play("icecream", [broken, "greedy"], seed=1)
    page = watch(result.replay)
    scrub(page, result.faults[0].move)
    page.keyboard.press("ArrowDown")
    while "greedy" in page.locator(".say").inner_text():
        page.keyboard.press("ArrowDown")
    assert "has forfeited, so the referee passes to seat" in page.locator(".say").inner_text()


def test_the_coach_goes_to_the_costliest_moves_and_says_their_worth(watch):
    results = helpings.tournament("fruit", ["blind"], size=20, deals=1, seed=1)
    costs = {row["move"]: row["cost"] for row in results.review("blind")}
    page = watch(results.replay(0))
    visited = []
    for _ in range(12):
        page.get_by_role("button", name="Next costly move").click()
        visited.append(move := int(page.get_by_role("slider").input_value()))
        assert (
            f"about {round(costs[move], 1):g} points better" in page.locator(".advice").inner_text()
        )
    assert visited == sorted(sorted(costs, key=costs.get)[-12:])
    assert page.locator(".marks .cost").count() == 12


def test_every_forced_bowl_is_announced(watch):
    replay = helpings.play("fruit", ["secretary"] * 4, seed=2).replay
    page, said = watch(replay), ""
    for move in range(int(page.get_by_role("slider").get_attribute("max")) + 1):
        scrub(page, move)
        said += page.locator(".caption").inner_text()
    assert said.count("keeps the bowl") + said.count("had to keep") == 8
    assert f"Seat {replay['taken'][0].index(3)} had to keep bowl 4 of the first helping" in said


def test_the_final_scores_are_those_that_the_command_prints(watch):
    said = cli("play", "icecream", *["greedy"] * 11, "--seed", 1, "--replay", "game.json").stdout
    page = watch("game.json", at_end=True)
    assert scores(page) == [
        float(line.split()[2].replace(",", "")) for line in said.splitlines()[2:13]
    ]


def test_a_waiting_seat_sees_no_bowl_change(watch):
    replay = helpings.play("icecream", ["greedy"] * 4, seed=2).replay
    first = replay["turns"][0]
    page = watch(replay, seat=first["seat"])
    scrub(page, len(first["scoops"]) + 1)
    page.keyboard.press("v")
    before = page.locator(".seats").inner_text()
    page.keyboard.press("ArrowDown"), page.keyboard.press("ArrowDown")
    assert page.locator(".seats").inner_text() == before


def test_controls_keep_their_keys_and_a_reload_keeps_the_move_and_the_theme(watch):
    page = watch(helpings.play("icecream", ["greedy"] * 2, seed=1).replay)
    page.get_by_label("Speed").press("ArrowDown")
    page.get_by_role("button", name="Coach").press(" ")
    assert page.get_by_label("Speed").input_value() == "2" and page.locator(".advice").is_visible()
    assert page.get_by_role("slider").input_value() == "0"
    page.get_by_role("button", name="Light or dark").click()
    scrub(page, 77)
    page.wait_for_url("**#move=77")
    page.reload()
    assert page.get_by_role("slider").input_value() == "77"
    assert page.evaluate("document.documentElement.style.colorScheme") == "dark"


# For the pieces of text that show: the smallest letters in pixels, and how many are cut off.
_LEGIBILITY = """() => {
    const texts = [...document.querySelectorAll(".room :is(text, bdi, b, small, span, p)")].filter(
        node => node.textContent && node.checkVisibility() && node.getBoundingClientRect().width);
    const style = getComputedStyle;
    const size = node => parseFloat(style(node).fontSize) * (node.getScreenCTM?.().a ?? 1);
    const isCut = n => style(n).overflow === "hidden" && n.scrollWidth > n.clientWidth + 2;
    return [Math.min(...texts.map(size)), texts.filter(isCut).map(node => node.textContent)];
}"""


@pytest.mark.parametrize("game", ["fruit", "icecream"])
def test_a_class_of_long_names_is_legible_on_a_projector_and_a_phone(watch, game):
    names = [f"coms4444_project2_group{i}" for i in range(1, 27)]
    baseline, options = ("threshold", {"bowl": 100}) if game == "fruit" else ("greedy", {})
    page = watch(helpings.play(game, [(n, baseline) for n in names], seed=1, **options).replay)
    scrub(page, 40)
    for width, height in [(1280, 720), (390, 844), (844, 390)]:
        page.set_viewport_size({"width": width, "height": height})
        page.wait_for_function("new Promise(done => requestAnimationFrame(() => done(true)))")
        smallest, cut = page.evaluate(_LEGIBILITY)
        assert smallest >= (10 if height > 400 else 7) and cut == [], (width, height)
        assert page.evaluate("document.documentElement.scrollWidth") == width
        assert page.locator(".dining .cloth, canvas").bounding_box()["width"] > 280
        assert len(set(page.locator(".seats .name").all_text_contents())) == 26
    if game == "fruit":
        assert len(set(page.locator(".who").all_text_contents())) == 26
    page.keyboard.press("End")
    assert set(page.locator(".final bdi").all_inner_texts()) < set(names)


def test_a_result_shows_itself_in_a_notebook(visit):
    result = helpings.play("fruit", ["blind", "champion"], seed=1)
    Path("cell.html").write_text(f"<meta charset=utf-8>{result._repr_html_()}", "utf-8")
    cell = visit(Path("cell.html").absolute().as_uri()).frame_locator("iframe")
    scrub(cell, cell.get_by_role("slider").get_attribute("max"))
    assert scores(cell) == result.scores


def test_view_refuses_what_is_not_a_whole_replay():
    replay = helpings.play("fruit", ["blind"] * 3, seed=1).replay
    for text, words in [
        (json.dumps(replay)[:200], "not a whole JSON replay"),
        ('{"cells": []}', "not a helpings replay"),
        (json.dumps(replay | {"scores": [1, 2, 3]}), "damaged"),
    ]:
        Path("game.json").write_text(text)
        assert words in cli("view", "game.json", "--html", "game.html", status=2).stderr
        assert not Path("game.html").exists()
