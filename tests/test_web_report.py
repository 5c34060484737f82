import shlex
from pathlib import Path

import pytest
from browsing import MARKUP, scores
from conftest import cli, player, query, write

import helpings
from helpings.web import charts, report

pytest_plugins = ["browsing"]


def test_a_tournament_ends_with_a_report_to_hand_out(visit, tmp_path):
    player(tmp_path / "class" / "ada.py", f"raise ValueError({MARKUP!r})")
    write(tmp_path / "class" / "bob.py", "class Player:\n    def act(self, view)")
    options = ["--size", "2,3", "--bowl", "1,12", "--deals", 2, "--seed", 7, "--jobs", 1]
    cli("tournament", "fruit", "class", "champion", "<i>x</i>=blind", *options, "--out", "run")
    results, file = helpings.Results("run"), Path("run/report.html").absolute()
    assert str(tmp_path) not in file.read_text("utf-8")

    page, rows = visit(file.as_uri()), results.standings()
    assert page.locator(".standings tbody th").all_text_contents() == [r["player"] for r in rows]
    assert f"{rows[0]['share']:.3f}" in page.locator(".standings tbody tr").first.inner_text()
    assert page.locator(".heat td").count() == 3 * 4
    assert page.locator("#seats polyline").count() == 3 * 2
    assert page.locator(".times .name").all_text_contents() == ["ada"]
    assert page.locator("#plan code").inner_text() == "7"
    assert "bob could not play" in page.locator("#faults").inner_text()
    assert MARKUP in page.locator("#faults").inner_text()
    assert page.locator("img, th i").count() == 0
    command = shlex.split(page.locator("#faults code").first.inner_text())
    assert MARKUP in cli(*command[1:]).stdout

    shows = page.locator(".shows button").all()
    assert len(shows) == 4
    for show in shows:
        number = int(show.locator("em").inner_text().split()[2])
        show.click()
        page.get_by_role("slider").press("End")
        assert scores(page) == results.replay(number)["scores"]
        page.get_by_role("button", name="Back to the report").click()

    assert "--game ID" in cli("view", "run", status=2).stderr
    cli("view", "run", "--game", number, "--html", "game.html")
    assert Path("game.html").read_text("utf-8") == helpings.view(results.replay(number)).html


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
    def verdict(*too_close):
        rows = zip("abcd", too_close, strict=True)
        return report.verdict(
            [{"player": p, "share": 0.5, "low": 0.4, "too_close": c} for p, c in rows]
        )

    headline, detail = verdict(False, True, True, False)
    assert headline == "a is ahead."
    assert detail.endswith("Too close to call: each step from b down to d.")
    assert verdict(True, False, False, False)[0] == "a and b are too close to call."
