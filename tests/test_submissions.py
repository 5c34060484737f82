"""Who is an entry: a class as it is really downloaded, with all of its troubles."""

import io
import os
import shutil
import zipfile
from pathlib import Path

import hypothesis.strategies as st
import pytest
import yaml
from conftest import cli, query, write
from hypothesis import given, settings

import helpings
from helpings.players import tree
from helpings.players.scan import Source

needs_java = pytest.mark.skipif(not shutil.which("javac"), reason="needs a JDK")


def sound(bar, top="", init="pass", name="Player"):
    """A player that keeps a bowl worth more than `bar`, which is an expression."""
    return (
        f"{top}\nclass {name}:\n    def __init__(self, seat):\n        self.seat = seat\n"
        f"        {init}\n    def act(self, view):\n"
        f"        return bool(view.bowl @ self.seat.points > {bar})\n"
    )


def java(package, bar, kind="", body=""):
    return f"""package fruit.{package};
public {kind} class Player extends fruit.sim.Player {{
    int[] points;
    public void init(int diners, int[] points) {{ this.points = points; {body} }}
    public boolean pass(int[] bowl, int number, int round, boolean may, boolean must) {{
        int Σ = 0;
        for (int i = 0; i < 12; i++) Σ += bowl[i] * points[i];
        return Σ > {bar};
    }}
}}"""


def zipped(files, method=zipfile.ZIP_DEFLATED):
    with zipfile.ZipFile(buffer := io.BytesIO(), "w", method) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return buffer.getvalue()


def lay_out(folder, files):
    for name, content in files.items():
        (path := Path(folder, name)).parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return folder


def entries(*players, **options):
    results = helpings.tournament("fruit", players, size=2, deals=1, jobs=1, **options)
    assert not results.faults
    return [entry.name for entry in results.plan.players], results.plan.unplayable


READS = "int(open('bar.txt').read())"
TESTS = "import pytest\nfrom player import Player\nclass Fake:\n  def act(self, view): pass"
SIMULATOR = "package fruit.sim;\npublic abstract class Player {}"
TROUBLES = {
    "ada.py": sound("statistics.mean([70, 72])", "import statistics"),
    "statistics.py": "def avg(numbers): pass",
    "bea.py": sound(72, "if False:\n    import cy"),
    "cy.py": sound(73, name="Cy"),
    "dee.py": "import shared\nclass Player(shared.Base):\n"
    "  def __init__(self, seat): self.seat = seat",
    "shared.py": "class Base:\n  def act(s, view): return bool(view.bowl @ s.seat.points > 74)",
    "eli/src/player.py": sound("BAR + " + READS, "from src.bar import BAR"),
    "eli/src/bar.py": "BAR = 70",
    "eli/bar.txt": "5",
    "eli/setup.py": "raise SystemExit",
    "eli/tests/test_player.py": TESTS,
    "eli/.git/HEAD": "",
    "eli/env/pyvenv.cfg": "",
    "eli/env/lib/player.py": sound(0),
    "fay.zip": zipped(
        {"final/v2/bot.py": sound(READS), "final/v2/bar.txt": "76", "__MACOSX/x": ""}
    ),
    "gus/code.zip": zipped({"in.zip": zipped({"player.py": sound(77), "../../ada.py": "1 / 0"})}),
    "gus/report.pdf": "",
    "hal.py": sound("TABLE[78]", f"TABLE = {list(range(100_000))}"),
    "ida.py": sound(79, "x = 1 is 1\nimport warnings\nwarnings.warn('ida warns')"),
    "jo/player.py": sound(80, "import os", "[(os.mkdir('d'), os.chdir('d')) for _ in range(90)]"),
    "kit/fruit/kit/Player.java": "// package fruit.dumb; abstract class Player\n" + java("kit", 81),
    "kit/fruit/kit/PlayerTest.java": "import org.junit.Test;",
    "kit/fruit/kit/old/Player.java": java("kit", 0),
    "kit/fruit/sim/Player.java": SIMULATOR,
    "gus_report.pdf": "",
    "essay.pdf": "",
    "utf16.py": sound(0).encode("utf-16"),
    "random.py": sound("random.choice([82])", "import random"),
    "sim/Player.java": SIMULATOR,
    "__init__.py": sound(0),
    "Player.java": java("stray", 0),
    "README.md": "",
    "test_all.py": TESTS,
    "._ada.py": "\0",
    "long.py": sound(0, f"import {'x' * 300}"),
    "typo.py": "class Player\n",
    "empty.py": "",
    "misspelt.py": "class Bot:\n  def Act(self, view): return True",
    "bare.py": "def act(view): return True",
    "saved.py.txt": sound(0),
    "book.ipynb": "{}",
    "twins/a.py": sound(0),
    "twins/b.py": sound(0),
    "idle/README.md": "",
    "needy.py": sound(0, "import not_installed"),
    "copier.py": "from ada import Player",
    "raises.py": sound(0, init="1 / 0"),
    "exits.py": "import os\nos._exit(3)",
    "abstract/Player.java": java("a", 0, "abstract"),
    "broken.zip": "not a zip",
    "bomb.zip": zipped({"player.py": sound(0), "zeros": bytes(tree.MAX_BYTES)}),
    "deep.zip": zipped({"d/" * 2000 + "player.py": sound(0)}),
}
SOUND = ["ada", "bea", "cy", "dee", "eli", "fay", "gus", "hal", "ida", "jo", "kit", "random"]
UNPLAYABLE = {
    "Player.java": "That is a folder with a file Player.java",
    "__init__": "Rename it",
    "abstract": "is not abstract",
    "bare": "must define a class Player",
    "bomb": "200 MB in 5,000 files",
    "book.ipynb": "Export it",
    "broken": "Zip it again",
    "copier": "may not import a rival",
    "deep": "too deep",
    "empty": "must define a class Player",
    "essay.pdf": "is no .py file",
    "exits": "exited with status 3",
    "idle": "holds no class Player",
    "long": "No module named",
    "misspelt": "must define a class Player",
    "needy": "No module named 'not_installed'",
    "raises": "cannot be constructed (raises.py:5): ZeroDivisionError",
    "saved.py.txt": "ends in .py",
    "statistics": "would hide the library",
    "twins": "several players (a.py, b.py)",
    "typo": "SyntaxError",
    "utf16": "Save the file as UTF-8",
}


@needs_java
@pytest.mark.parametrize("download", ["class", "class.zip"])
def test_a_class_with_every_trouble(download, every_core):
    lay_out("class", TROUBLES)
    Path("class.zip").write_bytes(zipped({f"week 1/{n}": text for n, text in TROUBLES.items()}))
    lay_out("clean", {f"{name}.py": sound(bar) for bar, name in enumerate(SOUND, 71)})
    options = ["--size", 3, "--deals", 3, "--seed", 1, "--bowl", 12]
    said = cli("tournament", "fruit", download, *options, "--out", "troubled").stderr
    cli("tournament", "fruit", "clean", *options, "--out", "untroubled", "--jobs", 1)

    plan = helpings.Results("troubled").plan
    assert [entry.name for entry in plan.players] == SOUND
    assert list(plan.unplayable) == list(UNPLAYABLE)
    assert {n: why for n, why in plan.unplayable.items() if UNPLAYABLE[n] not in why} == {}
    scores = "SELECT player, score, faults FROM seats ORDER BY game, seat"
    assert query("troubled", scores) == query("untroubled", scores)
    assert "helpers: shared.py; no player in: README.md, gus_report.pdf, sim, test_all.py." in said
    assert "kit: kit/Player.java plays, and not kit/old/Player.java." in said
    assert said.count("pip install") == 1 and "pip install not_installed\n" in said
    assert "Warning" not in said
    assert {*os.listdir()} == {"class", "class.zip", "clean", "troubled", "untroubled"}


CANVAS = {
    "lovelaceada_101_9001_player-2.py": sound(f"BAR + {READS}", "from bar import BAR"),
    "lovelaceada_101_9002_bar-1.py": "BAR = 1",
    "lovelaceada_101_9003_bar-1.txt": "2",
    "hopper_bo_LATE_102_9004_my_bot.py": sound("len(open('t-2.csv').read())"),
    "hopper_bo_LATE_102_9005_t-2.csv": "",
    "smithcy_103_9006_work.zip": zipped({"work/player.py": sound(0)}),
    "smithcy_104_9007_player (1).py": sound(0),
    "anon_x7Qp2_9008_statistics.py": sound(0),
    "twicedee_105_9009_player.py": sound(0),
    "twicedee_105_9010_player-1.py": sound(1),
    "typedeli_106_text.html": "",
    "essayfay_107_9011_essay.pdf": "",
}
GRADESCOPE = {
    "submission_metadata.yml": """---
submission_11:
  :submitters:
  - :name: Zoë A/B
    :sid: '1'
  - :name: Bo
  :created_at: 2027-01-02 10:00:00.000000000 Z
  :results: !ruby/hash:ActiveSupport::HashWithIndifferentAccess {}
submission_12:
  :submitters:
  - :name: Cy
submission_13:
  :submitters:
  - :name: Dee
""",
    "submission_11/player.py": sound(0),
    "submission_12/hw/src/bot.py": sound(0),
}


@pytest.mark.parametrize(
    ("encoding", "names"),
    [("utf-8", ["José", "张三"]), ("cp437", ["José", "Josè"]), ("gbk", ["张三", "李四"])],
)
def test_a_zip_that_does_not_name_its_encoding_loses_nobody(encoding, names):
    spelt = [name.encode(encoding) for name in names]
    stand_ins = [letter * len(name) for letter, name in zip("QZ", spelt, strict=True)]
    content = zipped({f"{name}.py": sound(i) for i, name in enumerate(stand_ins)})
    for stand_in, name in zip(stand_ins, spelt, strict=True):
        content = content.replace(stand_in.encode(), name)
    found, left_out = entries(lay_out(".", {"all.zip": content}) and "all.zip")
    assert len(found) == 2 and not left_out and (encoding == "gbk" or set(found) == set(names))


@pytest.mark.parametrize("is_zipped", [False, True])
@pytest.mark.parametrize(
    ("files", "ranked", "unplayable"),
    [
        (
            CANVAS,
            ["anon_x7Qp2", "hopper_bo", "lovelaceada", "smithcy 103", "smithcy 104"],
            ["essayfay", "twicedee", "typedeli"],
        ),
        (
            {f"assignment_5_export/{name}": text for name, text in GRADESCOPE.items()},
            ["Cy", "Zoë A B & Bo"],
            ["Dee"],
        ),
    ],
    ids=["Canvas", "Gradescope"],
)
def test_a_course_sites_download(files, ranked, unplayable, is_zipped):
    lay_out(".", {"all.zip": zipped(files)}) if is_zipped else lay_out("all", files)
    found, left_out = entries("all.zip" if is_zipped else "all")
    assert (found, list(left_out)) == (ranked, unplayable)


def test_gradescope_needs_no_libyaml(monkeypatch):
    monkeypatch.setattr(yaml, "__with_libyaml__", False)
    monkeypatch.delattr(yaml, "CBaseLoader", raising=False)
    lay_out("all", GRADESCOPE)
    assert entries("all")[0] == ["Cy", "Zoë A B & Bo"]


@pytest.mark.parametrize(
    ("files", "names"),
    [
        ({"player.py": sound(0), "train.py": "import player", "test_it.py": TESTS}, ["top"]),
        ({"bot.py": sound(READS), "bar.txt": "1", "train.py": "import bot"}, ["top"]),
        ({"src/bot.py": sound(0), "README.md": ""}, ["top"]),
        ({"__init__.py": "from .bot import Player", "bot.py": sound(0)}, ["top"]),
        ({"player.py": sound(0, "import slow"), "slow.py": sound(0, name="Slow")}, ["top"]),
        ({"ada.py": sound(0), "README.md": ""}, ["ada"]),
        ({"ada/mine.py": sound(0)}, ["ada"]),
        ({"ada.py": sound(0), "ada/player.py": sound(1)}, ["ada", "ada.py"]),
        ({"player.py": sound(0, "if 0: import bo"), "bo.py": sound(0)}, ["bo", "player"]),
        ({"bot.py": sound(0), "old/bot.py": sound(0), "ada.py": sound(1)}, ["ada", "bot", "old"]),
        (
            {
                "ada/bot.py": sound(0),
                "ada/old/bot.py": "class Player:",
                "bo_test.py": sound(0, name="Bo"),
            },
            ["ada", "bo_test"],
        ),
        ({"all/ada.py": sound(0), "all/bo.py": sound(0), "grade.py": "import csv"}, ["ada", "bo"]),
        (
            {"lab_1_2027_ada.py": sound(0), "lab_1_2027_bo.py": sound(0)},
            ["lab_1_2027_ada", "lab_1_2027_bo"],
        ),
        ({"a/b/ada.py": sound(0), "a/b/bo.py": sound(0), "list.csv": ""}, ["ada", "bo"]),
    ],
)
def test_one_player_is_told_from_a_class(files, names):
    assert entries(lay_out("top", files)) == (names, {})


@pytest.mark.parametrize(
    "files",
    [
        {"random_player.py": sound(0, name="Random"), "src/player.py": sound(0)},
        {"default.py": sound(0), "g3/bot.py": sound(0)},
        {"template.py": sound(0), "hw.zip": zipped({"player.py": sound(0)})},
        {"old/player.py": sound(0), "new/player.py": sound(0)},
        {"base.py": sound(0), "smart.py": sound(0, "import base", name="Smart")},
        {"player.py": sound(0), "Player.java": java("bo", 0)},
    ],
)
def test_two_players_that_could_be_meant_are_not_guessed_between(files):
    lay_out("class", {"ada.py": sound(0)} | {f"bo/{name}": files[name] for name in files})
    found, left_out = entries("class")
    assert found == ["ada"] and "several players" in left_out["bo"]


def test_a_lone_sound_player_does_not_swallow_the_class():
    found, left_out = entries(lay_out("class", {"ada.py": sound(0), "bo.ipynb": "", "cy.rar": ""}))
    assert (found, list(left_out)) == (["ada"], ["bo.ipynb", "cy.rar"])


def test_a_copy_of_a_classmates_folder_does_not_unrank_it():
    files = {"player.py": sound("BAR", "from bo.bar import BAR"), "bar.py": "BAR = 1"}
    for name in ("ada", "bo", "cy"):
        lay_out(f"class/{name}", files)
    found, left_out = entries("class")
    assert (found, list(left_out)) == (["bo"], ["ada", "cy"])


def test_a_constructor_that_fails_only_in_some_games_is_ranked():
    lay_out("class", {"ada.py": sound(0, init="1 / seat.index"), "bo.py": sound(0)})
    results = helpings.tournament("fruit", ["class"], size=2, deals=1, jobs=1)
    assert not results.plan.unplayable and {group.player for group in results.faults} == {"ada"}


@pytest.mark.parametrize("download", ["class", "class.zip"])
def test_a_submission_is_found_again_by_every_command(download):
    files = {"ada.py": sound("statistics.median([]) ", "import statistics"), "bo.py": sound(0)}
    files |= {"statistics.py": "def median(numbers): return 0"}
    lay_out(".", {"class.zip": zipped(files)} | {f"class/{name}": files[name] for name in files})
    cli("tournament", "fruit", download, "--size", 2, "--deals", 1, "--out", "out")
    done = cli("debug", "out", "--game", 0)
    assert "StatisticsError" in done.stdout + done.stderr and "changed" not in done.stderr
    assert helpings.play("fruit", [f"{download}::bo", "blind"]).players == ["bo", "blind"]
    with pytest.raises(helpings.UsageError, match="Did you mean 'ada'"):
        helpings.play("fruit", [f"{download}::adda"])
    with pytest.raises(helpings.UsageError, match=r"several players \(ada.py, bo.py\)"):
        helpings.play("fruit", [download])


@needs_java
def test_a_javac_that_does_not_work_stops_the_run(tmp_path, monkeypatch):
    stub = write(tmp_path / "bin/javac", "#!/bin/sh\necho 'Unable to locate a Java Runtime' >&2")
    stub.chmod(0o700)
    monkeypatch.setenv("PATH", f"{stub.parent}{os.pathsep}{os.environ['PATH']}")
    lay_out("class", {"ada.py": sound(0), "bo/Player.java": java("bo", 0)})
    with pytest.raises(helpings.UsageError, match="does not work: Unable to locate"):
        entries("class", out="out")
    assert not Path("out").exists()


def test_a_command_that_does_not_answer_stops_the_run(tmp_path):
    write(tmp_path / "bot.sh", "echo 'no licence' >&2; exit 4")
    with pytest.raises(helpings.UsageError, match=r"bot cannot play.*status 4.*no licence"):
        entries("cmd:sh bot.sh", "blind")


@settings(max_examples=500)
@given(st.lists(st.text("a./\\:", max_size=8), max_size=6, unique=True))
def test_no_path_in_a_zip_leads_out_of_its_folder(names):
    content = zipped(dict.fromkeys(filter(None, names), "x"))
    for path in tree.opened("a.zip", tree.File(len(content), lambda: content)).listing:
        assert ":" not in path and "\\" not in path
        assert Path("/own", path).resolve().is_relative_to("/own") and path.strip("/")


@pytest.mark.parametrize(
    ("source", "modules"),
    [
        ("import a.b as c, d; from .e import (f,\n g)", {"a.b", "d", ".e.f", ".e.g"}),
        ("'''\nimport a\n''' # import b\nx = 'import c'; y = \"\\\" import d\"", set()),
        ("if x: from .. import a\r\ntry:\timport \\\n b\nexcept: (", {"..a", "b"}),
        ("def f():\n    yield from a\n    import important", {"important"}),
    ],
)
def test_imports_are_found_without_parsing(source, modules):
    imports = Source(source.encode()).imports
    assert {"." * each.dots + ".".join(each.parts) for each in imports} == modules
