"""Self-play, company of any kind, the populations, and what search and critics need."""

import copy
import pickle
import runpy
from importlib import import_module

import gymnasium
import numpy as np
import pytest
from conftest import ROOT, player
from test_rl import Refereed

import helpings
from helpings import UsageError, games, rl
from helpings.core import streams
from helpings.tournaments import plan_file

each_game = pytest.mark.parametrize("game", ["fruit", "icecream"])


def first_legal(observations, masks):
    return masks.argmax(axis=1)


def any_legal(rng, masks):
    return (masks * (1 + rng.random(masks.shape))).argmax(axis=1)


@pytest.mark.parametrize("mode", ["NextStep", "SameStep"])
@pytest.mark.parametrize(("game", "size"), [("fruit", 6), ("icecream", 5), ("icecream", 1)])
def test_self_play_matches_the_referee_step_for_step(game, size, mode):
    envs = rl.vector_env(game, 2, seat="all", size=size, autoreset_mode=mode)
    observations, info = envs.reset(seed=3)
    twin, rng, paid = Refereed(game, {"size": size}, 3), np.random.default_rng(0), np.zeros(size)
    while twin.seat >= 0:
        mover, actions = twin.seat, any_legal(rng, info["action_mask"])
        observation, mask, _ = twin.play(actions[0])
        assert info["seat"][0] == mover and np.array_equal(mask, info["action_mask"][0])
        assert np.allclose(observation, observations[0])
        observations, rewards, over, _, info = envs.step(actions)
        assert rewards[0] == info["rewards"][0, mover] and over[0] == (twin.seat < 0)
        paid += info["rewards"][0]
    scores = info.get("final_info", info)["score"][0]
    assert paid == pytest.approx(scores) and scores.tolist() == twin.engine.outcome(0)["scores"]


@each_game
def test_a_file_a_class_and_a_policy_make_the_same_company(game, tmp_path):
    act = "return encoding.move(self.seat, encoding.observe(self.seat, view)[1].argmax())"
    file = player(tmp_path / "p.py", act, top=f"from helpings.{game} import encoding")
    kind, runs = runpy.run_path(file)["Player"], []
    for member in (file, kind, first_legal):
        envs = rl.vector_env(game, 3, size=6, company=[member, "strangers"], max_episode_steps=30)
        (_, info), rng, seen = envs.reset(seed=1), np.random.default_rng(0), []
        for _ in range(40):
            observations, rewards, *_, info = envs.step(any_legal(rng, info["action_mask"]))
            assert not info["fault"].any()
            seen.append(np.c_[observations, rewards])
        envs.close()
        runs.append(seen)
    assert np.array_equal(runs[0], runs[1]) and np.array_equal(runs[0], runs[2])


def test_a_companys_faults_are_its_own(tmp_path, caplog):
    for member in (player(tmp_path / "p.py", "1 / 0"), lambda seen, masks: np.full(len(seen), 9)):
        envs = rl.vector_env("fruit", 2, company=member, seat=0, size=4)
        envs.reset(seed=1)
        assert not any(envs.step([0, 0])[-1]["fault"].any() for _ in range(9))
        envs.close()
    assert caplog.text.count("ZeroDivisionError") == 1
    with pytest.raises(UsageError, match="A policy must give 2 whole numbers"):
        rl.vector_env("fruit", 2, company=lambda *_: 0, seat=1).reset()
    with pytest.raises(UsageError, match="fewer environments"):
        rl.vector_env("fruit", 1024, company="p.py")


@each_game
def test_the_populations_stay_out_of_a_default_tournament(game):
    assert not {"strangers", "unseen"} & {*helpings.tournament(game, size=2, deals=1).plan.names}


@pytest.mark.parametrize(
    ("game", "company", "total"),
    [
        ("fruit", "strangers", 2172),
        ("fruit", "unseen", 2052),
        ("icecream", "strangers", 29507),
        ("icecream", "unseen", 27138),
    ],
)
def test_the_populations_are_those_of_version_1(game, company, total):
    """A published figure means nothing if they change. Make a version 2 instead."""
    assert round(sum(helpings.play(game, [company] * 12, seed=1).scores)) == total


@pytest.mark.parametrize("name", ["copies", "strangers", "unseen"])
def test_the_teamwork_plans_run(name):
    plan = plan_file.read(ROOT / f"examples/plans/teamwork-v1-{name}.toml")
    results = helpings.tournament(**plan | {"deals": 1})
    assert [row["player"] for row in results.standings()][2:] == ["random"]


@pytest.mark.parametrize("population", ["strangers", "unseen"])
def test_no_one_stranger_is_the_best_partner_for_all(population):
    game = games.load("icecream")
    engine = game.engine()(game.setting(2).spec, 8)
    engine.keys[:], engine.deals[:] = streams.keys(1), engine.rows
    engine.lineups[:] = game.builtin(population)

    def scores(*pair):
        engine.reset(engine.rows)
        for seat, habits in enumerate(pair):
            engine.minds["habits"][:, seat] = habits
        engine.step(engine.rows)
        return engine.scores(engine.rows)[0, :, 0]

    scores()
    sample = engine.minds["habits"][:, 0].copy()
    crossed = np.array([[scores(one, other) for other in sample] for one in sample])
    for partner in range(len(sample)):  # someone else does clearly better with a third
        leads = np.delete(crossed - crossed[:, [partner]], partner, axis=0)
        assert (leads.mean(axis=2) > 3 * leads.std(axis=2) / 7**0.5).any()


@each_game
def test_the_state_is_in_its_space(game):
    envs = rl.vector_env(game, 2, size=3)
    envs.reset(seed=1)
    assert all(envs.state_space.contains(state) for state in envs.state())
    points = helpings.play(game, ["champion"] * 3, seed=1).replay["deal"]["points"]
    assert np.allclose(12 * envs.split(envs.state())["points"][0], points)


@each_game
@pytest.mark.parametrize("steps", [0, 9, 30])
def test_an_imagined_game_keeps_all_that_is_seen_and_nothing_else(game, steps):
    envs, rng = rl.vector_env(game, 16, seat="all", size=8), np.random.default_rng(0)
    observations, info = envs.reset(seed=1)
    for _ in range(steps):
        observations, *_, info = envs.step(any_legal(rng, info["action_mask"]))
    before, twin = envs.state(), envs.imagine(seed=1)
    live = envs.split(before)["mover"].any(axis=1)
    assert np.array_equal(envs.state(), before)
    assert np.array_equal(twin._episodes.observe()[0], observations)
    assert (twin.state() != before).any(axis=1)[live].all()
    # Two games that differ only in what is hidden are imagined alike.
    assert np.array_equal(twin.imagine(seed=2).state(), envs.imagine(seed=2).state())

    read_deal = import_module(f"helpings.{game}.deal")
    for table in twin._episodes.engine.tables:
        read_deal.read(read_deal.write(table))  # which refuses a deal against the rules
    done = ~live
    while not done.all():
        _, _, over, _, info = twin.step(any_legal(rng, info["action_mask"]))
        assert not info["fault"].any()
        done |= over


@each_game
@pytest.mark.parametrize("make", [rl.env, lambda game, **o: rl.vector_env(game, 2, **o)])
def test_reset_takes_a_deal_and_refuses_other_options(game, make):
    replay, env = helpings.play(game, ["champion"] * 3, seed=5).replay, make(game, size=3)
    env.reset(seed=6, options={"deal": replay})
    assert np.allclose(12 * env.split(env.state())["points"], replay["deal"]["points"])
    with pytest.raises(UsageError, match="Did you mean 'deal'"):
        env.reset(options={"deals": replay})
    for other in ({"size": 4}, {"size": 3, "bowl" if game == "fruit" else "flavors": 6}):
        with pytest.raises(UsageError, match="another size or setting"):
            make(game, **other).reset(options={"deal": replay})


@pytest.mark.parametrize("mode", ["NextStep", "SameStep"])
def test_make_vec_cuts_episodes_short_as_gymnasiums_own_wrapper_does(mode):
    name, shared = "helpings.rl:helpings/fruit-v0", {"max_episode_steps": 3, "size": 9}
    ours = gymnasium.make_vec(name, 4, autoreset_mode=mode, **shared)
    theirs = gymnasium.make_vec(name, 4, "sync", {"autoreset_mode": mode}, **shared)
    ours.reset(seed=[1, 2, 3, 4]), theirs.reset(seed=[1, 2, 3, 4])
    cut = 0
    for actions in np.random.default_rng(0).integers(2, size=(40, 4)):
        (*found, _), (*expected, _) = ours.step(actions), theirs.step(actions)
        assert all(map(np.array_equal, found, expected, strict=True))
        cut += found[3].sum()
    assert cut


class Tossing:
    def __init__(self, seat):
        self.rng = seat.rng

    def act(self, view):
        return self.rng.random() < 0.3


@pytest.mark.parametrize("first_closed", [0, 1])
def test_a_copy_carries_on_with_its_company(first_closed, tmp_path):
    file = player(tmp_path / "p.py", "return view.left < 3")
    envs = rl.vector_env("fruit", 3, size=6, seat=5, company=[file, Tossing])
    envs.reset(seed=1)
    twins = [envs, copy.deepcopy(envs)]
    for _ in range(20):
        assert np.array_equal(*(each.step([0, 0, 0])[0] for each in twins))
    with pytest.raises(UsageError, match="pickled only"):
        pickle.dumps(envs)
    twins.pop(first_closed).close()
    assert not twins[0].step([0, 0, 0])[-1]["fault"].any()
    twins[0].close()
