"""Time every feature through each interface, small and large, with peak memory. Linux only.

    python -m benchmarks.speed [--only REGEX] [--peer-fruit COMMAND] ...

A peer is a shell command that you have prepared, with {games} where the count goes. It is timed
on one core. Cases run in order in one temporary folder. A machine's speed drifts, so a case takes
turns with a new run of the one that it stands beside.
"""

import argparse
import re
import shlex
import shutil
import sys
import tempfile
from pathlib import Path
from typing import NamedTuple

from benchmarks.turns import Run, take_turns

HELPINGS = f"{shlex.quote(sys.executable)} -m helpings"
INSIDE = shlex.join([sys.executable, str(Path(__file__).with_name("inside.py").resolve())])
WAYS = {
    "portable": f"{INSIDE} portable",
    "portable, fixed addresses": f"setarch -R {INSIDE} portable",
    "portable, no relay": f"{INSIDE} unrelayed",
}
FRUIT_PEER, FIELD_PEER = "2013 simulator, 13 trivial diners", "2013 simulator, its 13 entries"
ICECREAM_PEER = "2021 simulator, 4 random players"
FIELD_2013 = "g1_v0 g1_v1 g2 g3 g4 g5a g5b g6 g7 g8 g8Fruit g9 dumb"
LIBRARIES = ("math", "scipy.stats", "pandas", "scipy.stats, pandas")


class Case(NamedTuple):
    name: str
    command: str
    games: int = 0  # or other units of work; a case timed inside Python prints its own
    cores: int = 1
    beside: str = ""  # the case to compare its rate with
    longer: float = 1  # about how many times as long it takes, so that the two end together


def tournament(name, words, deals, out="$OUT", each=1, command=HELPINGS, **options) -> Case:
    """$OUT is a new folder for each run."""
    command = f"{command} tournament {words} --deals {deals} --seed 1 --out {out}"
    return Case(name, command, deals * each, **options)


def players_from_files(given: argparse.Namespace) -> list[Case]:
    peers = {
        name: Case(name, command.format(games=games), games)
        for name, command, games in [
            (FRUIT_PEER, given.peer_fruit, 600),
            (ICECREAM_PEER, given.peer_icecream, 60),
            (FIELD_PEER, given.peer_field, 200),
        ]
        if command
    }
    diners, family = "Fruit Salad, 13 starter files", "Ice Cream, 4 starter files"
    fruit, icecream = (
        {"words": "fruit diners", "each": 13},
        {"words": "icecream family --size 4", "each": 4},
    )
    patient = Path(__file__).resolve().parents[1] / "examples" / "players" / "patient.py"
    sweep = f"fruit {shlex.quote(str(patient))}:doubt=0.3,1,3:nerve=0.6,0.8,1"
    longer = f"{diners}, 3,000 deals"
    one, other = (tournament("", "fruit diners --jobs 1", 300, f"$OUT/{x}").command for x in "ab")
    found = [
        tournament(diners, **fruit, deals=300, beside=FRUIT_PEER),
        # The most that this machine's second core can add.
        Case(f"{diners}, two runs at once", f"{one} & {other} && wait $!", 2 * 300 * 13, 2, diners),
        *(
            tournament(f"{diners}, {way}", **fruit, deals=300, command=command, beside=diners)
            for way, command in WAYS.items()
        ),
        tournament(f"{diners}, mixed imports", "fruit mixed", 300, each=13, beside=FRUIT_PEER),
        tournament(longer, **fruit, deals=3000, beside=FRUIT_PEER, longer=10),
        tournament(f"{longer}, two cores", **fruit, deals=3000, cores=2, beside=longer, longer=0.5),
        tournament(family, **icecream, deals=200, beside=ICECREAM_PEER, longer=3),
        *(
            tournament(f"{family}, {way}", **icecream, deals=200, command=command, beside=family)
            for way, command in WAYS.items()
        ),
        Case(
            "Fruit Salad, 13 starters as a class",
            f"{INSIDE} classes fruit 15000",
            beside=FRUIT_PEER,
        ),
        Case(
            "Ice Cream, 4 starters as a class",
            f"{INSIDE} classes icecream 300",
            beside=ICECREAM_PEER,
        ),
    ]
    if given.random_2021:
        words = f"icecream {shlex.quote(str(given.random_2021.resolve()))} --size 4"
        name = "Ice Cream, 4 of the 2021 random player"
        found.append(tournament(name, words, 600, beside=ICECREAM_PEER))
    if given.entries_2013:
        field = shlex.join(str(given.entries_2013.resolve() / e) for e in FIELD_2013.split())
        name = "Fruit Salad, the 13 Java entries of 2013"
        found.append(tournament(name, f"fruit {field}", 200, each=13, beside=FIELD_PEER, longer=6))
    return [
        *peers.values(),
        *found,
        Case(
            "`compare`, a starter file with `threshold`",
            f"{HELPINGS} compare fruit diners/0.py threshold --seed 1",
            cores=2,
        ),
        Case("Ice Cream, steps of `after` with `worth`", f"{INSIDE} look_ahead 100000"),
        tournament("A 3 × 3 sweep of `patient.py`", sweep, 100, each=9, cores=2),
        Case("`check`, the Ice Cream starter", f"{HELPINGS} check icecream family/0.py"),
    ]


def built_in_players() -> list[Case]:
    fruit, icecream = "fruit blind --size 13", "icecream random --size 4"
    blind, random = "Fruit Salad, 13 `blind`", "Ice Cream, 4 `random`"
    many = f"{blind}, 5,000,000 games"
    return [
        Case(f"{blind}, bare engine", f"{INSIDE} bare fruit blind 1000000", beside=FRUIT_PEER),
        Case(
            f"{random}, bare engine", f"{INSIDE} bare icecream random 100000", beside=ICECREAM_PEER
        ),
        tournament(f"{blind}, 1,000,000 games", fruit, 10**6, beside=FRUIT_PEER),
        tournament(many, fruit, 5 * 10**6, beside=f"{blind}, bare engine", longer=10),
        tournament(f"{many}, two cores", fruit, 5 * 10**6, cores=2, beside=many, longer=0.5),
        tournament(f"{random}, 20,000 games", icecream, 20_000, beside=ICECREAM_PEER),
        tournament(
            f"{random}, 500,000 games", icecream, 500_000, beside=f"{random}, bare engine", longer=7
        ),
        tournament("Fruit Salad, 100 `threshold`", "fruit threshold --size 100", 20_000),
        tournament("Fruit Salad, 1,000 `threshold`", "fruit threshold --size 1000", 1_000),
        tournament(f"{blind}, bowls of 1,000", f"{fruit} --bowl 1000", 20_000),
        tournament(f"{blind}, bowls of 10,000", f"{fruit} --bowl 10000", 2_000),
        tournament(
            "Ice Cream, 120 `random` and `greedy`",
            "icecream random greedy --size 120",
            2_000,
            each=2,
        ),
        tournament("Fruit Salad, 13 `champion`", "fruit champion --size 13", 20_000),
        tournament("Ice Cream, 4 `champion`", "icecream champion --size 4", 200),
        Case("RL moves, Fruit Salad among `threshold`", f"{INSIDE} vector fruit threshold 3000"),
        Case("RL moves, Ice Cream among `random`", f"{INSIDE} vector icecream random 1000"),
        Case("RL steps, Ice Cream in self-play", f"{INSIDE} vector icecream self 2000"),
    ]


def commands() -> list[Case]:
    def command(name, words, games=0, cores=1):
        return Case(name, f"{HELPINGS} {words}", games, cores)

    four = "fruit blind secretary threshold x=blind --size 13"
    return [
        Case(
            "The first `tournament`, which compiles",
            f"XDG_CACHE_HOME=$PWD/cold {HELPINGS} tournament",
            cores=2,
        ),
        command("`--help`", "--help"),
        command("`play`, 3 built-in diners", "play fruit champion threshold blind"),
        command(
            "`play`, 1,000 built-in diners", f"play fruit {'threshold ' * 1000} --replay f.json"
        ),
        command(
            "`play`, an Ice Cream starter file", "play icecream family/0.py greedy --replay i.json"
        ),
        command("`view`, that Ice Cream game", "view i.json --html i.html"),
        command("`view`, those 1,000 diners", "view f.json --html f.html"),
        tournament(
            "`tournament`, a million games of 4 built-ins", four, 250_000, "four", each=4, cores=2
        ),
        command("`standings` of those games", "standings four", 10**6, 2),
        command("`standings --by seat` of those games", "standings four --by seat", 10**6, 2),
        command("`report` of those games", "report four", 10**6, 2),
        command("`export` of those games to Parquet", "export four all.parquet", 10**6, 2),
        command("`export` of those games to CSV", "export four all.csv", 10**6, 2),
    ]


def measure(case: Case, beside: Case | None, folder: str) -> tuple[float, float, float, float]:
    """Its rate, its seconds, its largest process's megabytes, and the rate of the other or 0."""
    run = Run(f"OUT=ours; {case.command}", folder, case.cores, case.longer)
    other = beside and Run(f"OUT=other; {beside.command}", folder, beside.cores)
    take_turns([run, other] if other else [run])
    for out in ("ours", "other"):
        shutil.rmtree(Path(folder, out), ignore_errors=True)
    return *rate_of(case, run), run.megabytes, rate_of(beside, other)[0] if other else 0


def rate_of(case: Case, run: Run) -> tuple[float, float]:
    """With the seconds that count."""
    work, seconds = case.games, run.seconds
    if case.command.startswith(INSIDE) and not case.games:
        work, seconds = map(float, run.printed.splitlines()[-1].split())
    return work / seconds, seconds


def set_up(folder: Path) -> None:
    """Write starters that all differ, and compile everything."""

    def run(command):
        take_turns([Run(command, str(folder))])

    for game, name, count in (("fruit", "diners", 13), ("icecream", "family", 4)):
        run(f"{HELPINGS} new {game} {name}/0.py")
        starter = (folder / name / "0.py").read_text()
        for number in range(count):
            (folder / name / f"{number}.py").write_text(f"{starter}# {number}\n")
        run(f"{HELPINGS} tournament {game} {name}/0.py --deals 1 --out warm-{game}")
    # Without pandas, half of these would be left out, and the rate would be too high.
    run(f"{shlex.quote(sys.executable)} -c 'import pandas'")
    (folder / "mixed").mkdir()
    for number, path in enumerate(sorted((folder / "diners").glob("*.py"))):
        imports = LIBRARIES[number % len(LIBRARIES)]
        (folder / "mixed" / path.name).write_text(f"{path.read_text()}import {imports}\n")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", default="", metavar="REGEX", help="run the cases that match")
    parser.add_argument("--peer-fruit", help="2013: 13 diners who keep the first bowl of 12")
    parser.add_argument("--peer-field", help="2013: the field of thirteen, bowls of 12")
    parser.add_argument("--peer-icecream", help="2021: four random players, 12 flavors")
    parser.add_argument("--entries-2013", type=Path, help="the folder that holds g2, g3, ...")
    parser.add_argument("--random-2021", type=Path, help="the course's random_player.py")
    given, timed = parser.parse_args(), {}
    with tempfile.TemporaryDirectory() as folder:
        set_up(Path(folder))
        for cases in (players_from_files(given), built_in_players(), commands()):
            print("\n| Work | Cores | Seconds | A second | Peak MB | Beside |")
            print("|---|--:|--:|--:|--:|---|")
            for case in filter(lambda case: re.search(given.only, case.name), cases):
                timed[case.name] = case
                rate, seconds, memory, other = measure(case, timed.get(case.beside), folder)
                shown = "" if not rate else f"{rate:,.0f}" if rate > 99 else f"{rate:.1f}"
                times = rate / other if other else 0
                beside = f"{times:,.{2 * (times < 99)}f} × {case.beside}" if times else ""
                cells = case.name, case.cores, f"{seconds:.2f}", shown, f"{memory:.0f}", beside
                print("|", " | ".join(map(str, cells)), "|", flush=True)


if __name__ == "__main__":
    main()
