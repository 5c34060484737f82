import json
from pathlib import Path

import numpy as np
import pytest
from browsing import MARKUP, scores, scrub
from conftest import cli, player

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
    before = engine.observe(0, 0)[0]["took"]
    engine.play(0, move)
    gained = np.subtract(engine.observe(0, 0)[0]["took"], before)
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
        seen = [np.dot(bowl["bowl"], points) for bowl in engine.observe(0, 0)[0]["seen"]]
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
    for part in (".say", ".log div", ".seats"):
        assert MARKUP in page.locator(part).text_content()
    log = page.locator(".log").inner_text()
    assert all(text in log for text in (f"{MARKUP} /home/ada/w.npy", 'File "a.py"', "6 /3/2 > 1"))
    assert page.locator("img").count() == 0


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
