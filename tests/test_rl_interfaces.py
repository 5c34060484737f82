"""The environments against PettingZoo's and Gymnasium's conventions."""

import copy
import pickle
import subprocess
import sys

import gymnasium
import numpy as np
import pytest
from gymnasium.error import ResetNeeded
from gymnasium.utils.env_checker import check_env
from gymnasium.vector import AutoresetMode
from pettingzoo.test import api_test, render_test, seed_test

from helpings import UsageError, rl

pytestmark = pytest.mark.filterwarnings("error::UserWarning")
each_game = pytest.mark.parametrize("game", ["fruit", "icecream"])


def run(envs, steps, **reset):
    """Everything that a vector environment returns while it plays its last legal action."""
    results = [envs.reset(**reset)]
    for _ in range(steps):
        masks = results[-1][-1]["action_mask"]
        results.append(envs.step(masks.shape[1] - 1 - masks[:, ::-1].argmax(axis=1)))
    return results


@each_game
@pytest.mark.parametrize(
    "options", [{}, {"size": 1}, {"size": 2, "company": "champion"}, {"size": 5, "seat": [4, 1]}]
)
def test_pettingzoo_api_and_seeding(game, options):
    api_test(rl.env(game, **options), num_cycles=1500)
    seed_test(lambda: rl.env(game, **options), num_cycles=50)


@each_game
@pytest.mark.parametrize("options", [{}, {"size": 1}, {"company": "champion", "seat": 2}])
def test_gymnasium_check_env(game, options):
    check_env(gymnasium.make(f"helpings/{game}-v0", **options).unwrapped)


@pytest.mark.parametrize("mode", [AutoresetMode.NEXT_STEP, AutoresetMode.SAME_STEP])
@pytest.mark.parametrize(("game", "size"), [("fruit", 1), ("fruit", 6), ("icecream", 12)])
def test_the_batch_equals_gymnasiums_own_vector_of_single_environments(game, size, mode):
    name = f"helpings/{game}-v0"
    ours = gymnasium.make_vec(name, 5, size=size, autoreset_mode=mode)
    theirs = gymnasium.make_vec(name, 5, "sync", {"autoreset_mode": mode}, size=size)
    assert isinstance(ours, rl.VectorSeatEnv) and ours.metadata["autoreset_mode"] is mode
    results, expected = (run(envs, 40, seed=[3, 1, 4, 1, 5]) for envs in (ours, theirs))
    assert sum(result[2].sum() for result in results[1:]) >= 15
    for info in (result[-1] for result in results + expected):
        if "final_obs" in info:
            info["final_obs"] = list(info["final_obs"])
    np.testing.assert_equal(results, expected)  # only now, so nothing was overwritten on the way


def test_without_autoreset_a_mask_resets_the_finished_games():
    envs = rl.vector_env("fruit", 8, size=3, autoreset_mode="Disabled")
    envs.reset(seed=0)
    before, _, over, _, _ = envs.step(np.ones(8, int))
    assert 0 < over.sum() < 8
    with pytest.raises(ResetNeeded):
        envs.step(np.ones(8, int))
    after, _ = envs.reset(options={"reset_mask": over})
    assert np.array_equal((before != after).any(axis=1), over)


@each_game
def test_games_do_not_depend_on_the_batch_size(game):
    small, large = (run(rl.vector_env(game, n, size=12), 30, seed=7) for n in (2, 9))
    for few, many in zip(small, large, strict=True):
        assert np.array_equal(few[0], many[0][:2])


@each_game
def test_no_two_games_are_alike_unless_seeded_alike(game):
    envs = rl.vector_env(game, 4, seat=0)
    starts = [envs.reset(seed=seed)[0] for seed in (None, None, 0, None, 1)]
    starts.append(rl.vector_env(game, 4, seat=0).reset()[0])
    assert len(np.unique(np.concatenate(starts), axis=0)) == 24
    assert np.array_equal(envs.reset(seed=0)[0], starts[2])


def test_the_learner_meets_every_seat_with_every_order_of_the_company():
    env, lineups = rl.SeatEnv("icecream", size=3, company=["random", "greedy"]), set()
    for seed in [0, *[None] * 5]:
        seat = env.reset(seed=seed)[1]["seat"]
        lineups.add(lineup := tuple(env._episodes.engine.lineups[0]))
        assert sorted(lineup) == [-1, 0, 1] and lineup[seat] == -1
    assert len(lineups) == 6


@each_game
def test_sampled_actions_finish_games_and_the_statistics_wrapper_sums_the_score(game):
    envs = gymnasium.wrappers.vector.RecordEpisodeStatistics(rl.vector_env(game, 8, size=12))
    envs.reset(seed=0)
    envs.action_space.seed(0)
    while envs.episode_count < 16:
        _, _, over, _, info = envs.step(envs.action_space.sample())
        assert info["action_mask"].dtype == np.int8 and info["action_mask"].any(axis=1).all()
        assert np.array_equal(info["action_mask"], envs.unwrapped.action_masks())
        if over.any():
            assert info["episode"]["r"] == pytest.approx(info["score"])


@each_game
@pytest.mark.parametrize("clone", [copy.deepcopy, lambda env: pickle.loads(pickle.dumps(env))])
def test_a_copy_plays_on_alike_and_apart(game, clone):
    env = rl.SeatEnv(game, company="champion", seat=0)
    env.reset(seed=0)
    twin = clone(env)
    np.testing.assert_equal(*([each.step(0) for _ in range(3)] for each in (env, twin)))


def test_split_names_the_parts():
    envs = rl.vector_env("icecream", 3, size=5, flavors=4, company="greedy", seat=0)
    parts = envs.split(envs.reset(seed=0)[0])
    assert parts["top"].shape == (3, 24, 15) and parts["bowls"].shape == (3, 5, 12)
    assert np.unique(parts["top"]).tolist() == [0.25, 0.5, 0.75, 1]
    assert parts["room"].tolist() == [1] * 3
    assert parts["helpings"][:, 0] == pytest.approx(1 / 24)
    assert (1 - parts["height"]).sum() * 8 == pytest.approx(parts["bowls"].sum() * 24 * 24)

    env = rl.SeatEnv("fruit", size=5, bowl=8, seat=0)
    parts = env.split(env.reset(seed=0)[0])
    assert parts["worth"] == parts["usual"] == pytest.approx(parts["bowl"] @ np.arange(1, 13) / 12)
    figures = [parts[name] for name in ("helping", "left", "number", "seat", "size", "pieces")]
    assert figures == pytest.approx([0, 4 / 5, 0, 0, 1 / 5, 1 / 8])


@each_game
def test_pettingzoo_render_modes(game, capsys):
    render_test(lambda render_mode: rl.env(game, render_mode=render_mode))
    capsys.readouterr()
    rl.env(game, render_mode="human").reset(seed=0)
    assert "seat" in capsys.readouterr().out


@each_game
@pytest.mark.parametrize("size", [1, 4, 120])
def test_rendering_follows_the_game(game, size):
    for mode in ("ansi", "rgb_array"):
        envs = rl.vector_env(game, 1, size=size, render_mode=mode)
        envs.reset(seed=0)
        (first,) = envs.render()
        while not envs.step([-1])[2]:
            pass
        (last,) = envs.render()
        if mode == "ansi":
            assert last.startswith("The game is over.")
        else:
            assert first.shape == last.shape and first.shape[2] == 3 and first.dtype == np.uint8
        assert np.array_equal(first, last) == ((game, size) == ("fruit", 1))


@pytest.mark.parametrize(
    "make", [rl.env, rl.SeatEnv, lambda game, **o: rl.vector_env(game, 2, **o)]
)
@pytest.mark.parametrize(
    ("game", "options", "message"),
    [
        ("chess", {}, "Unknown game"),
        ("fruit", {"size": 0}, "size of a table"),
        ("fruit", {"flavors": 3}, "Unknown Fruit Salad option"),
        ("icecream", {"flavors": 7}, "number of flavors"),
        ("fruit", {"company": "greedy"}, "Unknown player"),
        ("fruit", {"company": []}, "empty"),
        ("icecream", {"seat": 4}, "from 0 to 3"),
        ("icecream", {"seat": [1, 1]}, "differ"),
        ("fruit", {"render_mode": "video"}, "render mode"),
    ],
)
def test_bad_options_are_refused(make, game, options, message):
    with pytest.raises(UsageError, match=message):
        make(game, **options)


def test_misuse_of_a_vector_environment_is_refused():
    for count, options in [(0, {}), (2, {"seat": [0, 1]}), (2, {"autoreset_mode": "often"})]:
        with pytest.raises(UsageError):
            rl.vector_env("fruit", count, **options)
    envs = rl.vector_env("fruit", 2)
    with pytest.raises(ResetNeeded):
        envs.step([0, 0])
    for seed in (-1, 1.5, [1, 2, 3]):
        with pytest.raises(UsageError, match="seed"):
            envs.reset(seed=seed)
    envs.reset()
    for actions in ([0], [0.5, 1], None, [[0, 1]], [[0], 1]):
        with pytest.raises(UsageError, match="2 whole numbers"):
            envs.step(actions)


def python(code):
    return subprocess.run([sys.executable, "-c", code], capture_output=True, text=True)


def test_a_missing_extra_is_named():
    done = python("import sys; sys.modules['gymnasium'] = None; import helpings; helpings.rl.env")
    assert 'pip install ".[rl]"' in done.stderr


@each_game
def test_a_hosted_policy_needs_neither_numba_nor_the_extra(game):
    done = python(f"import sys, helpings.{game}.encoding; print(*sys.modules)")
    assert {"numpy"} == {"numpy", "numba", "gymnasium"} & set(done.stdout.split())
