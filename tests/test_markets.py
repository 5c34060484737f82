from pathlib import Path

import pytest

import helpings
from helpings import games

NAMES = helpings.fruit.NAMES
WEIGHTS = [0.5, 0, 0.25, 0, 0, 0, 0, 0, 0, 0, 0.25, 0]


def read(text):
    Path("market.csv").write_bytes(text.encode())
    return games.load("fruit").setting(3, market="market.csv").spec[2:]


@pytest.mark.parametrize(
    "text",
    [
        ".5 0 .25 0 0 0 0 0 0 0 .25 0",
        "2 \r\n0\r\n1\r\n0\r\n0\r\n0\r\n0\r\n0\r\n0\r\n0\r\n1\r\n0\r\n\r\n",
        "2 0 1 0\n0 0 0 0\n0 0 1 0\n",
        "2,0,1,0,0,0,0,0,0,0,1,0",
        "2, 0, 1, 0, 0, 0, 0, 0, 0, 0, 1, 0",
        "0,5 0 0,25 0 0 0 0 0 0 0 0,25 0",
        "0,5;0;0,25;0;0;0;0;0;0;0;0,25;0",
        "weight\n0,5\n0\n0,25\n0\n0\n0\n0\n0\n0\n0\n0,25\n0",
        "Market of week 3\n2\n0\n1\n0\n0\n0\n0\n0\n0\n0\n1\n0",
        "Market of week 3\n2 0 1 0 0 0 0 0 0 0 1 0",
        ",".join(NAMES) + "\n2,0,1,0,0,0,0,0,0,0,1,0\n",
        "KIWI,apples,Cherry\n1,2,1",
        "kiwi,apples,figs,cherries\n1,2,,1",
        "Spring market,,,\n,,,\nfruit,kiwi,apples,cherries\nweight,25%,50%,25%",
        "\ufeffFruit;Weight\r\nKiwi;0,25\r\nApples;0,5\r\nCherries;0,25\r\n",
        "Spring market,2013\n\nfruit,weight\nkiwi,1\napples,2\ncherries,1\ntotal,4",
        "Spring 2013\nkiwi\t1\napples\t2\ncherries\t1",
        'kiwi,"0,25"\napples,"0,5"\ncherries,"0,25"',
        "weight,fruit\n1,kiwi\n2,apples\n1,cherries",
        "Spring market\nkiwi 1\napples 2\ncherries 1",
        "kiwi: 1\napples: 2\ncherries: 1",
        "kiwi;apples;cherries\n0,25;0,5;0,25",
        "fruit,weight,note\nkiwi,1,ripe\napples,2,\ncherries,1,dear",
        "A,C,K\n2,1,1",
        "APPLES,2,in season\nCHERRIES,1,dear\nKIWI,1,hard to get",
        "Market A\n2 0 1 0 0 0 0 0 0 0 1 0",
        "Market B\nkiwi 1\napples 2\ncherries 1",
        "Week 3 market B\nkiwi 1\napples 2\ncherries 1",
        "ripe,2,A\ndear,1,C\nrare,1,K",
        "2,A\n1,C\n1,K",
    ],
)
def test_a_market_reads_as_people_save_it(text):
    assert read(text) == WEIGHTS


@pytest.mark.parametrize(
    "text", ["Kiwi\n5", "fruit,weight\nkiwi,5", "Title\nkiwi\n1\n", "fruit,K\nweight,3"]
)
def test_a_market_of_one_fruit(text):
    assert read(text) == [0] * 10 + [1, 0]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("1 2 3", "3 weights"),
        ("", "0 weights"),
        ("1 " * 13, "13 weights"),
        ("0 " * 12, "are zero"),
        ("1 -1" + " 1" * 10, "Bananas is negative"),
        ("1 x" + " 1" * 10, "'x'"),
        ("1 nan" + " 1" * 10, "'nan'"),
        ("mango,1\nkiwi,2", "Unknown fruit 'mango'"),
        ("fruit,weight\nmango,1\nkiwi,2", "Unknown fruit 'mango'"),
        ("mango,1,ripe\nkiwi,2,dear", "mango"),
        ("0,5\n" * 6, "6 weights"),
        ("Aples,3,0.75\nkiwi,1", "Aples"),
        ("mango 1\nkiwi 2", "mango"),
        ("mango,kiwi\n1,2", "Unknown fruit 'mango'"),
        ("mango,kiwi,figs\n1,2,3", "Unknown fruit 'mango'"),
        ("".join(f"{i + 1},25\n" for i in range(12)), "24 weights"),
        ("mango,papaya\n1,2", "2 weights"),
        ("kiwi,1\nKiwi,2", "twice"),
        ("kiwi,lots\nfigs,2", "'lots'"),
        ("kiwi,0,5\nfigs,0,25", "one weight"),
        ("kiwi,figs\n0,5,0,25", "semicolons"),
        ("kiwi,figs\n1,2\n3,4", "2 rows"),
        ("kiwi;1,250\nfigs;3", "thousands"),
    ],
)
def test_a_bad_market_is_refused_by_name(text, cause):
    with pytest.raises(helpings.UsageError, match=cause):
        read(text)


def test_the_same_weights_deal_the_same_games_however_they_are_given():
    markets = [WEIGHTS, {"apples": 2, "cherries": 1, "kiwi": 1}, {"name": "x", "weights": WEIGHTS}]
    dealt = [helpings.play("fruit", ["blind"], market=m, seed=1).replay["deal"] for m in markets]
    assert dealt[0] == dealt[1] == dealt[2]
