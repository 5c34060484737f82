"""Fruit Salad as the rest of helpings meets it."""

from helpings.core.game import Game
from helpings.fruit import deal, loop, players, shape, table

GAME = Game(
    name="fruit",
    title="Fruit Salad",
    package="helpings.fruit",
    builtins=players.BUILTINS,
    max_size=shape.MAX_DINERS,
    defaults={"bowl": 12, "market": "random"},
    deals=200,
    sizes=(13,),
    size=13,
    baseline="threshold",
    demo={"deals": 2000},
    awkward=(
        {"size": 13, "bowl": 12},
        {"size": 1, "bowl": 12},
        {"size": 2, "bowl": 1},
        {"size": 6, "bowl": 12, "market": {"name": "one fruit", "weights": {"kiwi": 1}}},
        {"size": 6, "bowl": shape.MAX_PIECES},
        {"size": shape.MAX_DINERS, "bowl": 12},
    ),
    shares_score=False,
    columns=loop.COLUMNS,
    make_setting=deal.make_setting,
    deal=deal.new,
    table=table.Table,
    read_record=table.read_record,
    longest_record=lambda size: 2 * size,
    score_range=lambda setting: 2 * setting.spec[1] * (shape.FRUITS - 1),
    play_batch=loop.play_batch,
)
