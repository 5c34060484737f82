"""The games as PettingZoo and Gymnasium environments.

Importing this registers `helpings/GAME-v0` for `gymnasium.make` and `gymnasium.make_vec`.
"""

from typing import Any

from helpings import games

try:
    import gymnasium
    from pettingzoo.utils import OrderEnforcingWrapper
except ModuleNotFoundError as error:
    message = f'helpings.rl needs {error.name}. In the checkout, run: pip install ".[rl]"'
    raise ModuleNotFoundError(message, name=error.name) from None

from helpings.rl.aec import TableEnv
from helpings.rl.seat import SeatEnv
from helpings.rl.vector import VectorSeatEnv

__all__ = ["SeatEnv", "TableEnv", "VectorSeatEnv", "env", "vector_env"]


def env(game: str, **options: Any) -> OrderEnforcingWrapper[str, Any, Any]:
    """A PettingZoo AEC environment. Every seat is an agent, unless `company` or `seat` is given.

    The options are `size`, the game's own (`flavors`, or `bowl` and `market`), `company` (the
    players or policies in the other seats), `seat` (one or a list) and `render_mode`.
    """
    return OrderEnforcingWrapper(TableEnv(game, **options))


def vector_env(game: str, num_envs: int, **options: Any) -> VectorSeatEnv:
    """A Gymnasium `VectorEnv`: in each game, one learning seat among company.

    It takes the options of `env`, `autoreset_mode` and `max_episode_steps`. Without `seat`, the
    seat rotates. With `seat="all"`, each step is the move of whoever holds the turn.
    """
    return VectorSeatEnv(game, num_envs, **options)


for _game in (game.name for game in games.every() if game.learning):
    gymnasium.register(
        f"helpings/{_game}-v0",
        entry_point="helpings.rl:SeatEnv",
        vector_entry_point="helpings.rl:VectorSeatEnv",
        kwargs={"game": _game},
    )
