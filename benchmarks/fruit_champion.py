"""Measure the Fruit Salad champion in each seat in turn among `threshold` diners.

python -m benchmarks.fruit_champion --market random
python -m benchmarks.fruit_champion --market MARKETS/*.txt --rivals gains.csv
"""

import argparse
import csv
import time
from collections import defaultdict
from pathlib import Path

import numpy as np

from benchmarks.measuring import play, share
from helpings.fruit.game import GAME

SEATS = 26  # at a larger table, each deal is played from only this many


def gains(player, setting, games, seed):
    """For each deal, the player's and the prophet's mean gain over blind."""
    size, turns = setting.size, min(setting.size, SEATS)
    count, found = max(games // turns, 2), []
    for chunk in np.array_split(np.arange(count), min(count, 1 + games * size // 1_000_000)):
        deals, rows = chunk.repeat(turns), np.arange(len(chunk) * turns)
        seats = (deals + rows % turns * size // turns) % size
        builtins = np.full((len(rows), size), GAME.builtin("threshold"), np.int8)
        builtins[rows, seats] = GAME.builtin(player)
        score, blind, ceiling = play(GAME, setting, seed, deals, builtins)[0][:, rows, seats]
        found.append(np.reshape([score - blind, ceiling - blind], (2, -1, turns)).mean(axis=2))
    return np.hstack(found)


def compare(results, path):
    """For each rival, the setting in which it comes closest, in standard errors."""
    leads = defaultdict(list)
    for row in csv.DictReader(path.read_text().splitlines()):
        key = int(row["size"]), int(row["bowl"]), row["market"]
        if key in results:
            gain = results[key][0]
            error = np.hypot(gain.std(ddof=1) / len(gain) ** 0.5, float(row["stderr"]))
            leads[row["player"]].append(((gain.mean() - float(row["gain"])) / error, key))
    for rival, found in leads.items():
        lead, key = min(found)
        behind = sum(lead < 0 for lead, _ in found)
        print(
            f"{rival}: ahead in {behind} of {len(found)}; champion's least lead {lead:+.1f} {key}"
        )


def speed(setting, games, seed):
    """CPU microseconds a choice at a table of champions, less the time of a blind game."""
    deals, seconds = np.arange(max(games // setting.size**2, 1)), {}
    for player in ("blind", "champion"):
        builtins = np.full((len(deals), setting.size), GAME.builtin(player), np.int8)
        play(GAME, setting, seed, deals[:1], builtins[:1])
        started = time.process_time()
        _, choices = play(GAME, setting, seed, deals, builtins)
        seconds[player] = time.process_time() - started
    return (seconds["champion"] - seconds["blind"]) / choices * 1e6


def arguments(description):
    parser = argparse.ArgumentParser(description=description.splitlines()[0])
    parser.add_argument("--market", nargs="+", default=["random"], help="random, uniform or files")
    parser.add_argument("--bowl", nargs="+", type=int, default=[1, 12, 36, 100])
    parser.add_argument("--size", nargs="+", type=int, default=[3, 6, 13, 26])
    parser.add_argument("--games", type=int, default=50_000, help="for each setting")
    parser.add_argument("--seed", type=int, default=2013)
    return parser


def main():
    parser = arguments(__doc__)
    parser.add_argument("--player", default="champion", choices=GAME.builtins)
    parser.add_argument("--rivals", type=Path, help="CSV: player, market, bowl, size, gain, stderr")
    parser.add_argument("--speed", action="store_true", help="time the champion's choices instead")
    args = parser.parse_args()
    settings = GAME.grid(args.size, {"bowl": args.bowl, "market": args.market})
    if args.speed:
        for setting in settings:
            times = [speed(setting, args.games, args.seed) for _ in range(5)]
            print(setting.labels, f"{np.median(times):.1f} µs a choice")
        return
    results = {
        tuple(setting.labels.values()): gains(args.player, setting, args.games, args.seed)
        for setting in settings
    }
    useful = {key: result for key, result in results.items() if result[1].any()}
    for axis, name in enumerate(settings[0].labels):
        for value in dict.fromkeys(key[axis] for key in useful):
            print(name, value, share([s for key, s in useful.items() if key[axis] == value]))
    print("all", share(list(useful.values())) if useful else "bowls were equal")
    if args.rivals:
        compare(results, args.rivals)


if __name__ == "__main__":
    main()
