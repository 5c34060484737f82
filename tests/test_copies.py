"""Whoever runs a tournament is told of copied work, and the class is not."""

from pathlib import Path

import pytest
from conftest import ROOT, cli, linux_only, player
from test_submissions import lay_out, sound

import helpings

CHAMPION = """
import os
os.environ["NUMBA_DISABLE_JIT"] = "1"
import helpings.fruit.players.champion
"""


def test_two_entries_with_the_same_code_are_named():
    files = {"ada.py": sound(70), "bo/bot.py": f"# by bo\r\n{sound(70)}\n\n", "cy.py": sound(71)}
    lay_out("class", files)
    done = cli("tournament", "fruit", "class", "--size", 2, "--deals", 2, "--out", "out")
    assert "have the same code: ada, bo.\n" in done.stderr
    handed_out = [Path("out/report.html"), Path("out/plan.json"), *Path("out").glob("*/*.txt")]
    assert not any("same code" in text for text in [done.stdout, *map(Path.read_text, handed_out)])


@linux_only
def test_the_champion_cannot_be_imported(tmp_path):
    with pytest.raises(helpings.UsageError, match="PermissionError"):
        helpings.play("fruit", [player(tmp_path / "p.py", "return True", top=CHAMPION), "blind"])


@pytest.mark.parametrize(("game", "size", "deals"), [("fruit", 13, 15), ("icecream", 2, 1)])
def test_an_entry_that_plays_the_champions_moves_is_named(game, size, deals, tmp_path, caplog):
    """It has the champion's moves by heart, which is as good as having its code."""
    options = {"size": size, "deals": deals, "seed": 1, "jobs": 1}
    options["company"] = ["threshold" if game == "fruit" else "greedy"]
    shown, moves = helpings.tournament(game, ["champion"], **options), {}
    for number in range(shown.games):
        _, _, entries, (_, engine, record, *_) = shown.stored(number)
        seat = entries.index(0)
        own = moves[str([seat, engine.points(0, seat)])] = []
        own += [engine.spell(action) for action in engine.walk(record) if engine.movers[0] == seat]
    top = f"from helpings.icecream import Pass, Scoop\nMOVES = {moves}"
    init = "self.moves = iter(MOVES[str([seat.index, seat.points.tolist()])])"
    act = "m = next(self.moves)\nif type(m) is bool: return m\n"
    act += "return Pass(m['pass']) if 'pass' in m else Scoop(*m['scoop'])"
    cli("new", game, "starter.py")
    others = ["starter.py", *[ROOT / "examples/rl/ppo"] * (game == "fruit")]
    helpings.tournament(game, [player(tmp_path / "copy.py", act, init, top), *others], **options)
    assert [text.split()[0] for text in caplog.messages if "champion's move" in text] == ["copy"]
