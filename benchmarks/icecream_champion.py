"""Measure the Ice Cream champion. Shares come with the half-width of their 95% interval.

    python -m benchmarks.icecream_champion copies | range | greedy | ablations [--deals N]
    python -m benchmarks.icecream_champion entries FOLDER --out DIR [--deals N]

FOLDER holds the 2021 course entries, g1_player.py and the rest. Their games are slow, so they are
kept in DIR, and a later run plays only those that are missing.
"""

import argparse
import json
import time
from pathlib import Path

import numpy as np

import helpings
from benchmarks import measuring
from helpings.core import streams
from helpings.icecream import deal
from helpings.icecream.constants import FLAVOR_COUNTS
from helpings.icecream.game import GAME
from helpings.icecream.players.champion import trust
from helpings.icecream.players.champion.mind import SLOTS, STOCK, UNITS, WORTH
from helpings.icecream.players.champion.network import NETWORKS
from helpings.icecream.players.champion.weights import FITTED, STAGES, W
from training.icecream import arena

SEED = 2021
SIZES, FLAVORS = (2, 4, 8, 12), (3, 6, 12)
COMPANY = ("g1", "g2", "g3", "g5", "g10")


def share(games):
    """The mean share over settings, from [..., deal, (gain, ceiling's gain)]."""
    return measuring.share(np.reshape(games, (-1, *np.shape(games)[-2:])).swapaxes(1, 2))


def row(*cells):
    print("|", " | ".join(map(str, cells)), "|", flush=True)


def play(player, company, size, flavors, deals):
    """Each deal's gain for seat 0 and its ceiling's; at a table of champions, for the family."""
    setting, copies = GAME.setting(size, flavors=flavors), company == "champion"
    seats = np.full((deals, size), GAME.builtin(company), np.int8)
    seats[:, 0] = GAME.builtin(player)
    out, _ = measuring.play(GAME, setting, SEED, np.arange(deals), seats, copies)
    score, blind, best = out.mean(axis=2) if copies else out[:, :, 0]
    return np.c_[score - blind, best - blind]


def grid(player, company, deals, sizes=SIZES, flavors=FLAVORS):
    return np.array([[play(player, company, p, f, deals) for f in flavors] for p in sizes])


def among_copies(deals, sizes=SIZES, flavors=FLAVORS):
    games = grid("champion", "champion", deals, sizes, flavors)
    row("Size", *(f"{count} flavors" for count in flavors), "All")
    for size, of_size in zip(sizes, games, strict=True):
        row(size, *(share(one).split()[0] for one in of_size), share(of_size))
    row("All", *(share(one).split()[0] for one in games.swapaxes(0, 1)), share(games))
    start = time.process_time()
    play("champion", "champion", 4, 12, 20)
    print(f"{(time.process_time() - start) / 20:.3f} CPU-seconds a game of four champions")


def compare(ours, theirs, other):
    """Both are [size, flavors, deal, 2], for the same seat on the same deals."""
    leads = ours - theirs * [1, 0]
    row("Size", "champion", other, "Lead")
    for i, size in enumerate(SIZES):
        row(size, share(ours[i]), share(theirs[i]), share(leads[i]))
    row("All", share(ours), share(theirs), share(leads))


def among_entries(folder, out, deals):
    """One seat among the entries, played by the champion and then by g1."""
    out.mkdir(parents=True, exist_ok=True)
    games = np.zeros((2, len(SIZES), 2, deals, 2))
    for number, i, j, who in np.ndindex(deals, len(SIZES), 2, 2):
        size, flavors, player = SIZES[i], (6, 12)[j], ("champion", "g1")[who]
        setting, seat = GAME.setting(size, flavors=flavors), number % size
        engine = GAME.dealt(setting, streams.keys(SEED, setting.spec), number)
        file = out / f"{player}-size{size}-flavors{flavors}-deal{number}.json"
        if not file.exists():
            names = [COMPANY[(number + 2 * j + k) % len(COMPANY)] for k in range(size - 1)]
            names.insert(seat, player)
            seats = [n if n == "champion" else folder / f"{n}_player.py" for n in names]
            dealt = deal.write(engine.tables[0])
            result = helpings.play("icecream", seats, deal=dealt, seed=number, time_limit=10)
            file.write_text(json.dumps(result.replay))
        _, blind, best = engine.scores(engine.rows)[:3, 0, seat]
        score = json.loads(file.read_text())["scores"][seat]
        games[who, i, j, number] = score - blind, best - blind
    compare(*games, "g1")


def without(*names):
    """The champion with some weights at nothing."""
    fitted = FITTED.copy()
    for name in names:
        fitted[getattr(W, name)] = 0
        fitted[getattr(W, name), [STAGES.index("base"), STAGES.index("doubt")], 0] = -20 * (
            getattr(W, name) < W.again
        )
    return arena.Brain(fitted)


def blind_to(start, stop):
    """The champion with a run of its tables' slots at nothing."""
    networks = NETWORKS.copy()
    for part in ("last", "tables"):
        networks[part][..., start * UNITS : stop * UNITS] = 0
    return arena.Brain(networks=networks)


def ablations(deals):
    """Each part switched off in turn, with nothing fitted again."""
    variants = {
        "The champion": arena.Brain(),
        "Paying no prices": without("giving"),
        "No belief": without("telling"),
        "No networks": blind_to(WORTH, SLOTS),
        "No worth for the cells' places": blind_to(WORTH, STOCK),
        "Passing by one cell alone": without("wanted", "rival_first", "picky_first"),
        "Always trusting": arena.Brain(stance=trust.TRUSTING),
        "Never trusting": arena.Brain(stance=trust.DOUBTING),
        "Told everyone's points (not legal)": arena.Brain(),
    }
    row("Player", "Among copies", "Among strangers", "Among misers")
    for name, brain in variants.items():
        told = name.startswith("Told")
        whole = brain.weights is FITTED and brain.networks is NETWORKS and not told
        # Otherwise copies keep their trust, so that a weakened family does not also fall out.
        brains = (brain if whole else brain._replace(stance=trust.TRUSTING), brain, brain)
        # Misers share the champion's brain, so a switched-off part would change them too.
        games = np.zeros((3 if whole else 2, len(SIZES), len(FLAVORS), deals, 2))
        for company, i, j, number in np.ndindex(games.shape[:-1]):
            size, flavors, rng = SIZES[i], FLAVORS[j], np.random.default_rng([SEED, i, j, number])
            strangers = arena.among_strangers(size, rng)
            seats = (arena.copies(size), strangers, arena.among_misers(size))[company]
            end = arena.Position(SEED, flavors, number, seats).play(brains[company], told=told)
            games[company, i, j, number] = end.gain(), end.span
        row(name, *map(share, games), *[""] * (3 - len(games)))


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("what", choices=["copies", "range", "greedy", "ablations", "entries"])
    parser.add_argument("folder", type=Path, nargs="?")
    parser.add_argument("--out", type=Path)
    parser.add_argument("--deals", type=int, default=20, help="for each setting")
    args = parser.parse_args()
    if args.what == "copies":
        among_copies(args.deals)
    elif args.what == "range":
        among_copies(args.deals, (3, 5, 7, 16, 30, 61, 120), FLAVOR_COUNTS)
    elif args.what == "greedy":
        compare(
            grid("champion", "greedy", args.deals), grid("greedy", "greedy", args.deals), "greedy"
        )
    elif args.what == "ablations":
        ablations(args.deals)
    elif args.folder and args.out:
        among_entries(args.folder, args.out, args.deals)
    else:
        parser.error("entries needs a FOLDER and --out")


if __name__ == "__main__":
    main()
