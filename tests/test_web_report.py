import itertools
import re
from pathlib import Path

import pytest
from browsing import MARKUP, scores
from conftest import cli, player, query, write

import helpings
from helpings.web import charts, report

pytest_plugins = ["browsing"]


def test_a_tournament_ends_with_a_report_to_post(visit, tmp_path):
    player(tmp_path / "class" / "ada.py", f"raise ValueError({MARKUP!r})")
    write(tmp_path / "class" / "bob.py", "class Player:\n    def act(self, view)")
    options = ["--size", "2,3", "--bowl", "1,12", "--deals", 4, "--seed", 7, "--jobs", 1]
    cli("tournament", "fruit", "class", "champion", "<i>x</i>=blind", *options, "--out", "run")
    results = helpings.Results("run")
    page, rows = visit(Path("run/report.html").absolute().as_uri()), results.standings()
    assert page.locator(".standings tbody th").all_text_contents() == [r["player"] for r in rows]
    assert f"{rows[0]['share']:.3f}" in page.locator(".standings tbody tr").first.inner_text()
    assert page.locator(".heat td").count() == 3 * 4
    assert page.locator("#seats polyline").count() == 3 * 2
    assert page.locator(".times bdi").all_text_contents() == ["ada"]
    faults = sum(row["faults"] for row in rows)
    assert page.locator("#faults dd").all_inner_texts() == [f"{faults} crash", "could not play"]
    assert page.locator("img, th i").count() == 0

    shows = page.locator(".shows button").all()
    assert len(shows) == 4
    for show in shows:
        number = int(show.locator("em").inner_text().split()[2].rstrip(","))
        show.click()
        page.get_by_role("slider").press("End")
        assert scores(page) == results.replay(number)["scores"]
        page.get_by_role("button", name="Back to the page").click()
        page.locator("dialog").wait_for(state="hidden")
    assert "--game ID" in cli("view", "run", status=2).stderr

    page = visit(Path("run/players/ada.html").absolute().as_uri())
    assert MARKUP in page.locator("#faults").inner_text() and page.locator("img").count() == 0
    page.get_by_role("button", name="Watch it in game").click()
    page.locator("dialog .remark", has_text="crash").wait_for()


@pytest.fixture(scope="module")
def large_class(tmp_path_factory):
    names = [f"coms4444_project2_group{i}" for i in range(1, 29)] + ["קבוצה 7", "مجموعة"]
    builtins = itertools.cycle(["threshold", "secretary", "blind"])
    results = helpings.tournament(
        "fruit",
        list(zip(names, builtins, strict=False)),
        size=[3, 6, 13, 26],
        bowl=[1, 12, 36, 100],
        market=[{"name": f"market {i}", "weights": [1] * 11 + [i]} for i in range(5)],
        deals=2,
        seed=1,
        out=tmp_path_factory.mktemp("class"),
    )
    return names, report.write(results).as_uri()


def is_whole(locator):
    """Whether each is within the window's width, with none of its text cut off."""
    return locator.evaluate_all(
        """nodes => nodes.length > 0 && nodes.every(node => {
            const box = node.getBoundingClientRect();
            return box.left >= 0 && box.right <= innerWidth && node.scrollWidth <= box.width + 1;
        })"""
    )


def test_a_large_class_can_be_read_picked_out_and_printed(visit, large_class):
    names, address = large_class
    page = visit(address)
    page.set_viewport_size({"width": 1280, "height": 720})
    assert sorted(page.locator(".standings tbody bdi").all_inner_texts()) == sorted(names)
    assert page.locator(".heat td").count() == 30 * 80
    assert is_whole(page.locator(".standings tbody :is(td, th), .heat td"))
    page.locator(".heat tbody tr").nth(29).scroll_into_view_if_needed()
    assert 0 <= page.locator(".heat thead").first.bounding_box()["y"] < 720

    page.get_by_label("Pick out a player").select_option(names[20])
    page.reload()
    assert page.locator("tr.found .player").all_inner_texts() == [names[20]] * 5
    assert page.locator("polyline.found").count() == 4

    page.get_by_role("button", name="Light or dark").click()
    page.set_viewport_size({"width": 720, "height": 1000})  # A4 within its margins
    page.emulate_media(media="print")
    assert is_whole(page.locator(".standings tbody :is(td, th), .heat td"))
    assert page.locator("h1").evaluate("n => getComputedStyle(n).color") == "rgb(38, 33, 28)"


def test_on_a_phone_names_stay_and_a_tap_shows_the_interval(visit, large_class):
    page = visit(large_class[1])
    page.set_viewport_size({"width": 390, "height": 800})
    assert page.evaluate("document.documentElement.scrollWidth") == 390
    assert is_whole(page.locator(".standings .player + td"))
    (cell := page.locator(".heat tbody tr").first.locator("td").last).click()
    assert cell.get_attribute("title") in page.locator(".tip").inner_text()
    assert is_whole(page.locator(".heat tbody .player"))


def test_back_closes_a_game_and_the_keys_are_free_again(visit, large_class):
    page = visit(large_class[1])
    for close in (page.go_back, lambda: page.keyboard.press("Escape")):
        page.locator(".shows button").first.click()
        page.locator(".say:not(:empty)").wait_for()
        close()
        page.locator("dialog").wait_for(state="hidden")
        assert page.url.rstrip("#") == large_class[1]
        press = "key => document.dispatchEvent(new KeyboardEvent('keydown', {key, cancelable: 1}))"
        assert all(page.evaluate(press, key) for key in (" ", "f", "End"))


def test_games_to_watch_are_chosen_by_the_lead_over_the_rest():
    results = helpings.tournament("fruit", ["champion", "threshold"], deals=30, seed=1, out="run")
    found = re.findall(r"game=(\d+)&amp;seat=(\d+)", report.page(results).html)
    rows = query("run", "SELECT deal, seat, player, game, score FROM seats")
    score = {row[:3]: row[4] for row in rows}
    deal_of = {row[3]: row[0] for row in rows}
    leads = {key[:2]: score[*key[:2], "champion"] - score[*key[:2], "threshold"] for key in score}
    best, worst, other = ((deal_of[int(game)], int(seat)) for game, seat in found)
    assert leads[best] == max(leads.values()) and leads[worst] == min(leads.values())
    assert len({best[0], worst[0], other[0]}) == 3


@pytest.mark.parametrize(
    ("game", "options", "words"),
    [
        ("fruit", {"size": 1, "deals": 3}, "no shares to rank by"),
        ("fruit", {"size": 4, "deals": 1}, "too few or too alike"),
        ("icecream", {"players": ["greedy"], "size": 2, "deals": 2}, "only ranked player"),
    ],
)
def test_a_report_says_what_little_a_thin_tournament_shows(game, options, words):
    assert words in report.page(helpings.tournament(game, seed=1, jobs=1, **options)).html


def test_an_unfinished_run_has_a_report():
    helpings.tournament("fruit", size=[3, 4], deals=5, seed=1, jobs=1, out="run")
    for part, words in zip(
        Path("run/seats").glob("*"), ["Not played yet", "No standings"], strict=True
    ):
        part.unlink()
        cli("report", "run")
        text = Path("run/report.html").read_text("utf-8")
        assert "the run is unfinished" in text
        assert words in text


def test_score_by_seat_is_the_mean_of_the_stored_rows():
    results = helpings.tournament(
        "fruit", ["blind", "secretary"], size=5, deals=9, seed=1, jobs=1, out="run"
    )
    [chart] = charts.seat_charts(results, ["secretary"])
    sql = "SELECT seat, avg(score) FROM seats WHERE player = 'secretary' GROUP BY 1 ORDER BY 1"
    assert [line[:2] for line in chart.lines] == [("secretary", query("run", sql))]


def test_the_verdict_names_a_winner_only_when_the_lead_is_clear():
    def verdict(players, **options):
        return report.verdict(helpings.tournament("fruit", players, seed=1, **options).standings())

    alike = [(name, "threshold") for name in "abcd"]
    headline, detail = verdict(["champion", *alike], company="blind", deals=20)
    assert headline == "champion is ahead." and detail.endswith("each step from a down to d.")
    headline, _ = verdict([*alike, "blind"], company="blind", deals=20)
    assert headline == "a, b, c and d are too close to call for first place."

    class Contrary:
        def __init__(self, seat):
            self.points = seat.points

        def act(self, view):
            return view.bowl @ self.points < 70

    assert "does worse than choosing blind" in verdict([Contrary], deals=20)[0]
