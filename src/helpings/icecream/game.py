"""Ice Cream as the rest of helpings meets it."""

from helpings.core.game import Game
from helpings.icecream import deal, loop, players, shape, table

GAME = Game(
    name="icecream",
    title="Ice Cream",
    package="helpings.icecream",
    builtins=players.BUILTINS,
    max_size=shape.TURNS,
    defaults={"flavors": 12},
    deals=20,
    sizes=(2, 4, 8),
    size=4,
    baseline="greedy",
    demo={"deals": 8, "size": 4, "tables": "self"},
    awkward=(
        {"size": 4, "flavors": 12},
        {"size": 1, "flavors": 2},  # alone, down to the last cell
        {"size": 7, "flavors": 9},  # ice cream is left over
        {"size": shape.TURNS, "flavors": 12},
    ),
    shares_score=True,
    columns=loop.COLUMNS,
    make_setting=deal.make_setting,
    deal=deal.new,
    table=table.Table,
    read_record=table.read_record,
    longest_record=lambda size: shape.MAX_MOVES,
    score_range=lambda setting: shape.CELLS / setting.size * setting.spec[1],
    play_batch=loop.play_batch,
)
