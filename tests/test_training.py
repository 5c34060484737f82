"""The champions' fitting runs, and computes what the champions do."""

import numpy as np
import pytest
from numpy.random import default_rng

torch = pytest.importorskip("torch")
pytest.importorskip("pytorch_optimizer")

from helpings.fruit.players import champion as fruit_champion  # noqa: E402
from helpings.icecream.players.champion import network, weights  # noqa: E402
from helpings.icecream.players.champion.mind import COVERED  # noqa: E402
from training.fruit import fit as fruit_fit  # noqa: E402
from training.icecream import arena, judge, networks, twins  # noqa: E402
from training.icecream import weights as evolving  # noqa: E402


def test_a_tiny_fruit_salad_fit_gives_a_network_that_the_champion_runs_alike():
    fitted, run = fruit_fit.fit(rounds=2, fresh=20_000), fruit_champion.network
    assert fitted[-1].any()  # which starts at nothing
    units = default_rng(6).normal(size=run.UNITS).astype(np.float32)
    expected = fruit_fit.run(torch.from_numpy(fitted), torch.from_numpy(units[: run.INPUTS])).item()
    record = np.array([(fitted,)], run.NETWORK)[0]
    assert run.run(record, units) == pytest.approx(expected, abs=1e-5)


def test_tiny_ice_cream_fits_run_and_agree_with_the_champion():
    """One test, as the tables that they all need take a minute to compile."""
    rng, brain = default_rng(0), arena.Brain()
    torch.manual_seed(0)
    trained = networks.train("givers", weights.FITTED, 1, rng)
    assert np.isfinite(trained["last"]).all() and trained["last"][:, -32:].any()
    once, again = (evolving.evolve(brain, ["doubt"], 12, 1, 1.0, default_rng(1)) for _ in range(2))
    assert (once != brain.weights).any() and (once == again).all()
    rows = [judge.watch_game(brain, company, rng) for company in judge.COSTS]
    assert judge.regress(np.concatenate(rows), steps=5).shape == brain.judge.shape

    # The shipped judge finds out misers, whom only these tables can seat, within four rounds.
    for seats, doubt in ((arena.among_misers(8), 1), (arena.copies(8), 0)):
        for deal in range(5):
            assert arena.Position(1, 6, deal, seats).play(brain, 32).minds[0]["doubt"] == doubt

    model = networks.Model()
    for part in model.parameters():
        part.data += 0.05 * torch.randn_like(part)
    position = arena.Position(1, 6, 0, arena.copies(4))
    lessons = twins.play(position, brain, rng)[40:43]
    with torch.no_grad():
        tables, clashing = (each.numpy() for each in model(lessons))

    mind, flavors = arena.new_minds(1)[0], [*range(6), COVERED]
    mind["facts"] = lessons[0]["facts"]
    network.tabulate(mind, 6, np.repeat(model.export(), 1)[0])
    assert np.allclose(mind["ground"]["tables"][flavors], tables[0, flavors], atol=1e-4)

    # With this much noise the loss is a plain square, whose slopes must match its differences.
    lessons["noise"], lessons["target"] = 1000, 5
    slopes = tables.copy(), clashing.copy()
    twins.study(lessons, *slopes, True)
    for which in range(2):
        step = [0, 0]
        step[which] = slopes[which] * (3e-3 / np.abs(slopes[which]).max())
        moved = ((tables + way * step[0], clashing + way * step[1]) for way in (1, -1))
        up, down = (((twins.study(lessons, *at, False) - 5) ** 2).sum() / 2000 for at in moved)
        assert (up - down) / 2 == pytest.approx((slopes[which] * step[which]).sum(), rel=0.02)
