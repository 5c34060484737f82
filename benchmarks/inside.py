"""The cases of speed.py that are timed inside Python. Prints the work done and its seconds."""

import sys
import time

import numba
import numpy as np

import helpings
from helpings import games
from helpings.core import streams


def bare_fruit(count: int) -> int:
    """Deal and play 13 `blind` diners on the compiled path, and record nothing."""
    from helpings.fruit import deal, loop, players, rules, sight

    @numba.njit
    def run(count, spec, keys, table, minds, seen, builtins):
        total = 0
        for number in range(count):
            deal.draw(table, spec, keys, number)
            loop.start(table, minds)
            loop.play_on(table, minds, seen, builtins, np.bool_(False))
            for seat in range(table.size):
                total += rules.score(table, seat)
        return total

    table, minds = np.zeros(1, rules.TABLE)[0], np.zeros(13, players.MIND)
    seen, builtins = np.zeros((13, 14), sight.SEEN), np.full(13, players.BLIND, np.int8)
    arguments = np.array([13.0, 12.0]), streams.keys(1), table, minds, seen, builtins
    return timed(lambda count: run(count, *arguments) and count, count)


def bare_icecream(count: int) -> int:
    """Deal and play four `random` players on the compiled path, and record nothing."""
    from helpings.icecream import deal, loop, players, rules

    @numba.njit
    def run(count, spec, keys, table, minds, builtins):
        total = 0
        for number in range(count):
            deal.draw(table, spec, keys, number)
            loop.start(table, minds, keys, number)
            loop.play_on(table, minds, builtins, np.bool_(False))
            total += table.played
        return total

    table, minds = np.zeros(1, rules.TABLE)[0], np.zeros(4, players.MIND)
    builtins = np.full(4, players.RANDOM, np.int8)
    arguments = np.array([4.0, 12.0]), streams.keys(1), table, minds, builtins
    return timed(lambda count: run(count, *arguments) and count, count)


def tournament(game: str, player: str, count: int) -> int:
    def run(count):
        results = helpings.tournament(game, [player], size=games.load(game).size, deals=count)
        return results.standings()[0]["games"]

    return timed(run, count)


def play_class(game: str, count: int) -> int:
    """The starter player as a class, in every seat."""
    player = __import__(f"helpings.{game}.starter", fromlist=["Player"]).Player
    lineup = [player] * games.load(game).size
    return timed(lambda count: len([helpings.play(game, lineup) for _ in range(count)]), count)


def vector(game: str, company: str, count: int) -> None:
    """Every seat's moves in 1,024 environments, with the learner acting at random, untimed."""
    envs, rng = helpings.rl.vector_env(game, 1024, company=company), np.random.default_rng(0)
    _, info = envs.reset(seed=0)
    before, seconds = 0, 0.0
    for step in range(400 + count):
        if step == 400:  # by now games have ended, so everything is compiled
            before, seconds = envs.moves, 0.0
        masks = info["action_mask"]
        actions = (masks * (1 + rng.random(masks.shape, np.float32))).argmax(axis=1)
        began = time.perf_counter()
        *_, info = envs.step(actions)
        seconds += time.perf_counter() - began
    print(envs.moves - before, seconds)


def timed(work, count: int) -> int:
    work(1)
    began = time.perf_counter()
    done = work(count)
    print(done, time.perf_counter() - began)
    return done


if __name__ == "__main__":
    globals()[sys.argv[1]](*(int(word) if word.isdigit() else word for word in sys.argv[2:]))
