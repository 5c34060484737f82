"""Time every feature through each interface, small and large, with peak memory. Linux only.

    python -m benchmarks.speed [--only REGEX] [--peer-fruit COMMAND] ...

A peer is a shell command that you have prepared, with {games} where the count goes. It is timed
on one core, like the cases that it stands beside. Cases run in order in one temporary folder.
"""

import argparse
import os
import re
import shlex
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import NamedTuple

HELPINGS = f"{shlex.quote(sys.executable)} -m helpings"
INSIDE = shlex.join([sys.executable, str(Path(__file__).with_name("inside.py").resolve())])
FIELD_2013 = "g1_v0 g1_v1 g2 g3 g4 g5a g5b g6 g7 g8 g8Fruit g9 dumb"


class Case(NamedTuple):
    name: str
    command: str
    games: int = 0  # or other units of work; a case timed inside Python prints its own
    cores: int = 1
    beside: str = ""  # the case to compare its rate with


def tournament(name, words, deals, out="", each=1, **options) -> Case:
    out = out or re.sub(r"\W", "", name)
    command = f"{HELPINGS} tournament {words} --deals {deals} --seed 1 --out {out}"
    return Case(name, command, deals * each, **options)


def cases(given: argparse.Namespace) -> list[Case]:
    fruit, icecream = "fruit blind --size 13", "icecream random --size 4"
    four = "fruit blind secretary threshold x=blind --size 13"
    peers = [
        Case(name, command.format(games=games), games)
        for name, command, games in [
            ("peer fruit", given.peer_fruit, 300),
            ("peer icecream", given.peer_icecream, 30),
            ("peer 2013 field", given.peer_field, 60),
        ]
        if command
    ]
    entries = []
    if given.random_2021:
        words = f"icecream {shlex.quote(str(given.random_2021.resolve()))} --size 4"
        entries.append(tournament("hosted 2021 random", words, 150, beside="peer icecream"))
    if given.entries_2013:
        field = shlex.join(str(given.entries_2013.resolve() / e) for e in FIELD_2013.split())
        words = f"fruit {field} --size 13"
        entries.append(
            tournament("hosted 2013 field", words, 30, each=13, beside="peer 2013 field")
        )
    return [
        Case(
            "first tournament, compiling",
            f"XDG_CACHE_HOME=$PWD/cold {HELPINGS} tournament",
            cores=2,
        ),
        Case("--help", f"{HELPINGS} --help"),
        Case("play fruit", f"{HELPINGS} play fruit champion threshold blind"),
        Case(
            "play icecream",
            f"{HELPINGS} play icecream champion greedy random greedy --replay i.json",
        ),
        Case(
            "play fruit, 1,000 diners",
            f"{HELPINGS} play fruit {'threshold ' * 1000} --replay f.json",
        ),
        Case("play icecream, hosted", f"{HELPINGS} play icecream scooper.py greedy"),
        Case("view icecream", f"{HELPINGS} view i.json --html i.html"),
        Case("view fruit, 1,000 diners", f"{HELPINGS} view f.json --html f.html"),
        *peers,
        Case("bare fruit", f"{INSIDE} bare fruit blind 1000000", beside="peer fruit"),
        Case("bare icecream", f"{INSIDE} bare icecream random 100000", beside="peer icecream"),
        tournament("fruit 100,000", fruit, 100_000, beside="peer fruit"),
        tournament("fruit 1,000,000", fruit, 1_000_000, "million", beside="peer fruit"),
        tournament("fruit 10,000,000", fruit, 10_000_000, beside="bare fruit"),
        tournament("fruit 10,000,000, two cores", fruit, 10**7, cores=2, beside="fruit 10,000,000"),
        tournament("icecream 20,000", icecream, 20_000, beside="peer icecream"),
        tournament("icecream 1,000,000", icecream, 1_000_000, beside="bare icecream"),
        Case("Python fruit", f"{INSIDE} tournament fruit blind 1000000", beside="bare fruit"),
        Case(
            "Python icecream", f"{INSIDE} tournament icecream random 99999", beside="bare icecream"
        ),
        Case("Python class, fruit", f"{INSIDE} play_class fruit 300"),
        Case("Python class, icecream", f"{INSIDE} play_class icecream 3"),
        Case("vector fruit, decisions", f"{INSIDE} vector fruit threshold 3000"),
        Case("vector icecream, moves", f"{INSIDE} vector icecream random 1000"),
        tournament("100 diners", "fruit threshold --size 100", 20_000),
        tournament("1,000 diners", "fruit threshold --size 1000", 1_000, beside="100 diners"),
        tournament("1,000 pieces", f"{fruit} --bowl 1000", 20_000),
        tournament("10,000 pieces", f"{fruit} --bowl 10000", 2_000, beside="1,000 pieces"),
        tournament("120 in a family", "icecream random greedy --size 120", 2_000, each=2),
        tournament("champion fruit", "fruit champion --size 13", 20_000),
        tournament("champion icecream", "icecream champion --size 4", 50),
        tournament("hosted fruit", "fruit diner.py --size 13", 600),
        tournament(
            "hosted fruit, two cores",
            "fruit diner.py --size 13",
            600,
            cores=2,
            beside="hosted fruit",
        ),
        *entries,
        Case("compare", f"{HELPINGS} compare fruit diner.py threshold --seed 1", cores=2),
        Case("check", f"{HELPINGS} check icecream scooper.py"),
        tournament("four players, 1,000,000", four, 250_000, "four", each=4, cores=2),
        Case("standings", f"{HELPINGS} standings four", 10**6, cores=2),
        Case("standings, 1,000,000 deals", f"{HELPINGS} standings million", 10**6, cores=2),
        Case("standings by seat", f"{HELPINGS} standings four --by seat", 10**6, cores=2),
        Case("report", f"{HELPINGS} report four", 10**6, cores=2),
        Case("export Parquet", f"{HELPINGS} export four all.parquet", 10**6, cores=2),
        Case("export CSV", f"{HELPINGS} export four all.csv", 10**6, cores=2),
    ]


def measure(case: Case, folder: str) -> tuple[int, float, float]:
    """The work done, the seconds, and the largest process's megabytes."""
    cores = sorted(os.sched_getaffinity(0))[: case.cores]
    with tempfile.TemporaryFile("w+") as output:
        began = time.perf_counter()
        process = subprocess.Popen(
            case.command,
            shell=True,
            cwd=folder,
            stdout=output,
            stderr=output,
            preexec_fn=lambda: os.sched_setaffinity(0, cores),
        )
        _, status, usage = os.wait4(process.pid, 0)
        work, seconds = case.games, time.perf_counter() - began
        output.seek(0)
        if status:
            sys.exit(f"{case.name} failed:\n{output.read()[-2000:]}")
        if case.command.startswith(INSIDE):
            work, seconds = map(float, output.readlines()[-1].split())
    return int(work), seconds, usage.ru_maxrss / 1024


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", default="", metavar="REGEX", help="run the cases that match")
    parser.add_argument("--peer-fruit", help="2013: 13 diners who keep the first bowl of 12")
    parser.add_argument("--peer-field", help="2013: the field of thirteen, bowls of 12")
    parser.add_argument("--peer-icecream", help="2021: four random players, 12 flavors")
    parser.add_argument("--entries-2013", type=Path, help="the folder that holds g2, g3, ...")
    parser.add_argument("--random-2021", type=Path, help="the course's random_player.py")
    given, rates = parser.parse_args(), {}
    print("| Case | Cores | Seconds | A second | Peak MB | Beside |\n|---|--:|--:|--:|--:|---|")
    with tempfile.TemporaryDirectory() as folder:
        for words in ("new fruit diner.py", "new icecream scooper.py", "tournament"):
            measure(Case("setting up", f"{HELPINGS} {words}", cores=2), folder)
        for case in cases(given):
            if re.search(given.only, case.name):
                work, seconds, memory = measure(case, folder)
                rate = rates[case.name] = work / seconds
                shown = "" if not work else f"{rate:,.0f}" if rate > 99 else f"{rate:.1f}"
                times = rate / rates.get(case.beside, float("nan"))
                beside = f"{times:,.{2 * (times < 99)}f} × {case.beside}" if times > 0 else ""
                cells = case.name, case.cores, f"{seconds:.2f}", shown, f"{memory:.0f}", beside
                print("|", " | ".join(map(str, cells)), "|", flush=True)


if __name__ == "__main__":
    main()
