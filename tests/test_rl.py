"""The environments against the referee: masks, observations, rewards and faults."""

import runpy
from importlib import import_module

import numpy as np
import pytest
from conftest import ROOT, observed

import helpings
from helpings import Seat, games, rl
from helpings.core import streams
from helpings.core.engine import FORFEIT
from helpings.core.faults import Foul
from helpings.icecream.constants import DEPTH, PASS

SETTINGS = [
    ("fruit", {"size": 13}),
    ("fruit", {"size": 2, "bowl": 1}),
    ("fruit", {"size": 5, "bowl": 10_000, "market": "uniform"}),
    ("icecream", {"size": 4}),
    ("icecream", {"size": 1, "flavors": 2}),
    ("icecream", {"size": 7, "flavors": 9}),
    ("icecream", {"size": 120, "flavors": 5}),
]


class Refereed:
    """The same game move by move, seen as a hosted player would see it."""

    def __init__(self, game, options, seed, number=0):
        setting = games.load(game).setting(**options)
        self.engine = games.load(game).dealt(setting, streams.keys(seed, setting.spec), number)
        encoding, twin = import_module(f"helpings.{game}.encoding"), self

        class Player:
            def __init__(self, seat):
                self.seat = seat

            def act(self, view):
                twin._shown = encoding.observe(self.seat, view)
                return encoding.move(self.seat, twin._action)

        self._player = Player
        self._adapter = games.load(game).adapter
        self._adapters, self._told = {}, {}

    @property
    def seat(self):
        return self.engine.movers[0]

    def let_builtins_move(self, builtins):
        moves = 0
        while self.seat >= 0 and builtins[self.seat] >= 0:
            self.engine.play(0, self.engine.advice(0, builtins[self.seat]))
            moves += 1
        return moves

    def play(self, action):
        """Returns what the mover observed, its mask, and whether the action was a fault."""
        engine, index = self.engine, self.seat
        if index not in self._adapters:
            seat = Seat(index, engine.size, np.array(engine.points(0, index)), None, None)
            self._adapters[index] = self._adapter(self._player, seat, False)
        seen, self._told[index] = engine.observe(0, self._told.get(index, 0))
        self._action = action
        try:
            engine.play(0, engine.allowed(0, engine.action_of(0, self._adapters[index].move(seen))))
        except Foul:
            engine.play(0, FORFEIT)
            return *self._shown, True
        return *self._shown, False


def choose(rng, mask):
    """Mostly a legal action, and now and then any at all."""
    return rng.integers(len(mask)) if rng.random() < 0.05 else rng.choice(np.flatnonzero(mask))


def legal(rng, masks):
    return (masks * (1 + rng.random(masks.shape))).argmax(axis=-1)


@pytest.mark.parametrize(("game", "options"), SETTINGS)
def test_the_batch_matches_the_referee_step_for_step(game, options):
    count, episodes = (4, 6) if game == "fruit" else (1 + (options["size"] > 4), 1)
    company = list(games.load(game).builtins)
    envs = rl.vector_env(game, count, company=company, autoreset_mode="SameStep", **options)
    rng = np.random.default_rng(1)
    observations, info = envs.reset(seed=list(range(count)))
    twins = [Refereed(game, options, seed) for seed in range(count)]
    played, totals = np.zeros(count, int), np.zeros(count)
    lineups = envs._episodes.engine.lineups.copy()
    moves = sum(twin.let_builtins_move(lineup) for twin, lineup in zip(twins, lineups, strict=True))
    while played.min() < episodes:
        masks, seats = info["action_mask"], info["seat"]
        actions = [choose(rng, mask) for mask in masks]
        after, rewards, over, truncated, info = envs.step(actions)
        totals += rewards
        assert not truncated.any()
        for i, twin in enumerate(twins):
            assert twin.seat == seats[i]
            observation, mask, fault = twin.play(actions[i])
            assert np.array_equal(observation, observations[i])
            assert np.array_equal(mask, masks[i])
            ending = info["final_info"] if over[i] else info
            assert ending["fault"][i] == fault == (not mask[actions[i]])
            moves += 1 + twin.let_builtins_move(lineups[i])
            assert over[i] == (twin.seat < 0)
            if over[i]:
                score = twin.engine.outcome(0)["scores"][seats[i]]
                assert ending["score"][i] == score == pytest.approx(totals[i])
                played[i], totals[i], lineups[i] = (
                    played[i] + 1,
                    0,
                    envs._episodes.engine.lineups[i],
                )
                twins[i] = Refereed(game, options, i, played[i])
                moves += twins[i].let_builtins_move(lineups[i])
        observations = after
        assert observations in envs.observation_space
    assert envs.moves == moves


@pytest.mark.parametrize(("game", "options"), SETTINGS[:4])
def test_a_table_of_agents_matches_the_referee(game, options):
    env, twin = rl.env(game, **options), Refereed(game, options, 5)
    env.reset(seed=5)
    rng, totals, scores = np.random.default_rng(2), dict.fromkeys(env.agents, 0.0), {}
    for agent in env.agent_iter():
        seen, reward, over, _, info = env.last()
        totals[agent] += reward
        assert seen in env.observation_space(agent)
        if over:
            scores[info["seat"]] = info["score"]
            env.step(None)
            continue
        assert agent == f"player_{twin.seat}"
        env.step(action := choose(rng, seen["action_mask"]))
        observation, mask, fault = twin.play(action)
        assert np.array_equal(observation, seen["observation"])
        assert np.array_equal(mask, seen["action_mask"])
        assert env.infos[agent]["fault"] == fault
    expected = twin.engine.outcome(0)["scores"]
    assert scores == dict(enumerate(expected))
    assert list(totals.values()) == pytest.approx(expected)


def test_the_mask_is_what_the_referee_accepts():
    env = rl.SeatEnv("icecream", size=3, company="random", seat=0)
    twin = Refereed("icecream", {"size": 3}, 0)
    _, info = env.reset(seed=0)
    rng, over, refusals = np.random.default_rng(0), False, set()
    while not over:
        twin.let_builtins_move([-1, 0, 0])
        if observed("icecream", twin.engine)["room"] < 5 and rng.random() < 0.3:
            for action, allowed in enumerate(info["action_mask"]):
                try:
                    twin.engine.allowed(0, action)
                except Foul as foul:
                    refusals.add(foul.place)
                    assert not allowed
                else:
                    assert allowed
        spoons = np.flatnonzero(info["action_mask"][:PASS])
        action = spoons[0] if len(spoons) else info["action_mask"].argmax()
        twin.engine.play(0, action)
        _, _, over, _, info = env.step(action)
    assert refusals == {"over nothing", "past the 24 cells", "pass to a seat that is not eligible"}


def scramble_icecream(table, seat, rng):
    sight = table["sight"]
    holds = seat == sight["seat"]
    hidden = np.arange(DEPTH) < sight["height"].reshape(-1, 1) - holds
    table["container"][hidden.ravel()] = rng.integers(12, size=hidden.sum())
    if not holds:
        sight["top"], sight["height"], sight["room"] = 0, 1, rng.integers(24)
        if sight["seat"] >= 0:
            sight["bowls"][sight["seat"], 0] += 1
            sight["took"][sight["turn"], 0] += 1


def scramble_fruit(table, seat, rng):
    size = table["size"]
    table["weights"], table["serving"] = rng.random(12), rng.integers(99, size=12)
    for helping, number in np.ndindex(2, size):
        line = list(range(size))[:: -1 if helping else 1]
        keepers = [diner for diner in line if table["taken"][helping, diner] == number]
        if (helping, number) == (table["helping"], table["number"]):
            keepers = [table["seat"]]
        if not keepers or line.index(keepers[0]) < line.index(seat):
            table["bowls"][helping, number] = rng.integers(9, size=12)


@pytest.mark.parametrize(
    ("game", "scramble"), [("fruit", scramble_fruit), ("icecream", scramble_icecream)]
)
def test_observations_hold_nothing_hidden(game, scramble):
    """For the mover and for those who wait, down to the game's last position."""
    env, rng = rl.TableEnv(game, size=5), np.random.default_rng(3)
    env.reset(seed=3)
    tables = env._episodes.engine.tables
    for move, _ in enumerate(env.agent_iter()):
        looks = game == "fruit" or move % 7 == 0 or all(env.terminations.values())
        for seat, agent in enumerate(env.possible_agents if looks else []):
            seen, before = env.observe(agent), tables.copy()
            others = np.arange(len(tables[0]["points"])) != seat
            tables[0]["points"][others] = rng.permutation(12) + 1
            scramble(tables[0], seat, rng)
            for name, array in env.observe(agent).items():
                assert np.array_equal(array, seen[name])
            tables[:] = before
        seen, _, over, _, _ = env.last()
        env.step(None if over else choose(rng, seen["action_mask"]))


def test_rewards_tell_nothing_of_the_others_until_the_end():
    env, rng = rl.TableEnv("icecream"), np.random.default_rng(4)
    env.reset(seed=4)
    while True:
        mover = env.agent_selection
        env.step(legal(rng, env.last()[0]["action_mask"]))
        if env.terminations[mover]:
            break
        assert not any(reward for agent, reward in env.rewards.items() if agent != mover)
    assert all(env.rewards.values())


@pytest.mark.parametrize("game", ["fruit", "icecream"])
@pytest.mark.parametrize("action", [-1, 10**6, 2**63 - 1])
def test_a_reset_after_a_fault_equals_a_new_environment(game, action):
    used, new = (rl.SeatEnv(game, company="champion", size=8) for _ in range(2))
    used.reset(seed=1)
    assert used.step(action)[4]["fault"]
    ours, theirs = used.reset(seed=2), new.reset(seed=2)
    rng = np.random.default_rng(0)
    while True:
        np.testing.assert_equal(ours, theirs)
        if "score" in ours[-1]:
            break
        move = choose(rng, ours[-1]["action_mask"])
        ours, theirs = used.step(move), new.step(move)


@pytest.mark.parametrize("action", [0, 1])
def test_a_lone_diner_is_paid_in_one_step(action):
    env = rl.SeatEnv("fruit", size=1)
    _, info = env.reset(seed=9)
    assert info["action_mask"].tolist() == [0, 1]
    _, reward, over, _, info = env.step(action)
    assert over and info["fault"] == (action == 0)
    assert [reward] == helpings.play("fruit", ["blind"], seed=9).scores


@pytest.mark.parametrize("game", ["fruit", "icecream"])
def test_blind_and_ceiling_are_the_tournaments(game):
    envs, rng = rl.vector_env(game, 1, size=3), np.random.default_rng(0)
    _, info = envs.reset(seed=6)
    twin = Refereed(game, {"size": 3}, 6)
    while "score" not in info:
        twin.let_builtins_move(envs._episodes.engine.lineups[0])
        twin.play((actions := legal(rng, info["action_mask"]))[0])
        *_, info = envs.step(actions)
    twin.let_builtins_move(envs._episodes.engine.lineups[0])
    expected = twin.engine.scores(twin.engine.rows)[:3, 0, info["seat"][0]].tolist()
    assert [info[name][0] for name in ("score", "blind", "ceiling")] == expected


def test_the_example_policy_beats_threshold_and_plays_the_same_when_hosted():
    folder = ROOT / "examples" / "rl" / "ppo"
    envs = rl.vector_env("fruit", 2000, seat=4)

    def scores(policy):
        (observations, _), first = envs.reset(seed=8), np.zeros(envs.num_envs)
        while not first.all():
            observations, _, _, _, info = envs.step(policy(observations))
            first = np.where(first, first, info.get("score", 0))
        return first

    ours = scores(runpy.run_path(str(folder / "player.py"))["policy"])
    gains = ours - scores(lambda observations: envs.split(observations)["worth"] > 6.51 / 12)
    assert gains.mean() > 5 * gains.std() / len(gains) ** 0.5
    hosted = helpings.play("fruit", [*["threshold"] * 4, folder, *["threshold"] * 8], seed=8)
    assert not hosted.faults and hosted.scores[4] == ours[0]
