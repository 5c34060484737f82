"""The cases of speed.py that are timed inside Python. Prints the work done and its seconds."""

import sys
import time
from importlib import import_module

import numpy as np

import helpings
from helpings import games
from helpings.core import streams
from helpings.sandbox import connection, launch


def bare(name: str, player: str, count: int) -> int:
    """Deal and play on the engine, and neither score nor record."""
    game = games.load(name)
    engine = game.engine()(game.setting().spec, 100)
    engine.keys[:], engine.lineups[:] = streams.keys(1), game.builtin(player)

    def run(count):
        for first in range(0, count, 100):
            engine.deals[:] = first + engine.rows
            engine.reset(engine.rows)
            engine.step(engine.rows)
        return count

    return timed(run, count)


def classes(game: str, count: int) -> int:
    """A tournament of the starter player as a class, in every seat."""
    player, size = import_module(f"helpings.{game}.starter").Player, games.load(game).size

    def run(count):
        return helpings.tournament(game, [player], size=size, deals=count).standings()[0]["games"]

    return timed(run, count)


def look_ahead(count: int) -> int:
    """Steps of `after` and `worth`, chained through each turn of a game."""
    turns, rng = [], np.random.default_rng(0)

    class Noting(import_module("helpings.icecream.starter").Player):
        def act(self, view):
            turns.extend([(view, self.seat.points, [])] * (view.room == 24))
            turns[-1][2].append(move := super().act(view))
            return move

    def run(count):
        steps = 0
        while steps < count:
            for view, points, moves in turns:
                for scoop in moves[:-1]:
                    view = view.after(scoop, rng)
                    view.worth(points)
                steps += len(moves) - 1
        return steps

    helpings.play("icecream", [Noting] * 4, seed=1)
    return timed(run, count)


def portable(*_) -> None:
    """The command line, starting processes as it does on macOS and Windows."""
    launch.Launcher = launch.PlainLauncher
    del sys.argv[1]
    import_module("helpings.cli").main()


def unrelayed(*_) -> None:
    """Likewise, and with no relay, which those systems lack too."""
    connection.Connection.lend = lambda *_: None
    portable()


def vector(game: str, company: str, count: int) -> None:
    """Every seat's moves in 1,024 environments, with the learner acting at random, untimed."""
    seating = {"seat": "all"} if company == "self" else {"company": company}
    envs, rng = helpings.rl.vector_env(game, 1024, **seating), np.random.default_rng(0)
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
    """In CPU time, since the process is stopped while another case has its turn."""
    work(1)
    began = time.process_time()
    done = work(count)
    print(done, time.process_time() - began)
    return done


if __name__ == "__main__":
    globals()[sys.argv[1]](*(int(word) if word.isdigit() else word for word in sys.argv[2:]))
