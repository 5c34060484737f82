"""Do games come out here as they do in the course's simulators?

    python -m benchmarks.course traces FILE.json...
    python -m benchmarks.course grid PLAYER... --deals N
    python -m benchmarks.course family PLAYER DEALS.jsonl

traces: whole games recorded from the simulators, each a replay without its header.
grid: Fruit Salad's 2013 grid, each player in each seat among `threshold` diners.
family: Ice Cream tables of copies. Each line has a `deal` and, by player, its `self_play_total`.
"""

import argparse
import json
from pathlib import Path

import numpy as np

import helpings
from benchmarks.measuring import share
from helpings import games
from helpings.core import streams
from helpings.tournaments import plan_file


def traces(given: argparse.Namespace) -> None:
    for path in given.names:
        trace = json.loads(Path(path).read_text())
        game = games.load(trace["deal"]["game"])
        engine = game.engine().with_deal(trace["deal"], streams.keys(0))
        moves = len(list(engine.walk(engine.read_record(trace))))
        same = engine.outcome(0)["scores"] == trace["scores"]
        print(f"{Path(path).name}: {moves} moves, {'the same' if same else 'DIFFERENT'} scores")


def grid(given: argparse.Namespace) -> None:
    plan = plan_file.read(Path(__file__).parents[1] / "examples/plans/fruit-2013.toml")
    plan |= {"players": given.names, "deals": given.deals, "company": ["threshold"], "seed": 2013}
    plan["market"] = given.market or plan["market"]
    for row in helpings.tournament(**plan, jobs=given.jobs).standings():
        print("{player}: {share:.3f} ({low:.3f} to {high:.3f}), {faults} faults".format(**row))


def family(given: argparse.Namespace) -> None:
    player, deals = given.names
    ours, theirs = [], []
    for line in map(json.loads, Path(deals).read_text().splitlines()):
        size = len(line["deal"]["points"])
        result = helpings.play("icecream", [player] * size, deal=line["deal"], seed=1)
        ours.append(sum(result.individual))
        theirs.append(line["self_play_total"][Path(player).stem.removesuffix("_player")])
    gaps = np.subtract(ours, theirs)
    print(f"Mean total {np.mean(ours):,.0f} here, {np.mean(theirs):,.0f} there", end="; ")
    difference = share([(gaps, np.ones(len(gaps)))], digits=1)
    print(f"difference {difference}; equal on {sum(gaps == 0)} of {len(gaps)}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("check", choices=["traces", "grid", "family"])
    parser.add_argument("names", nargs="+")
    parser.add_argument("--deals", type=int, default=500)
    parser.add_argument("--jobs", type=int)
    parser.add_argument("--market", nargs="+", help="in place of the five of the example plan")
    arguments = parser.parse_args()
    globals()[arguments.check](arguments)
