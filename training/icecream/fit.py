"""Fit one part of the Ice Cream champion, and write it into the package. Needs the `fit` extra.

    python -m training.icecream.fit PART [--effort N]

To fit it all, take the parts in this order. The first two can run at once.

    givers, selfish       the two networks, from scratch, under start.json
    trusting, doubting    the weights for each company, starting from that file
    judge                 the network that tells which company it is in
"""

import argparse
import json
from pathlib import Path

import numpy as np
import torch

from helpings.icecream.players.champion import network, trust, weights
from training.icecream import arena
from training.icecream import judge as judging
from training.icecream import networks as learning
from training.icecream import weights as evolving

START = weights.read(Path(__file__).with_name("start.json"))


def write_weights(fitted):
    lines = []
    for name, row in zip(weights.W._fields, fitted.tolist(), strict=True):
        stages = {stage: own for stage, own in zip(weights.STAGES, row, strict=True) if any(own)}
        lines.append(f'  "{name}": {json.dumps(stages)}')
    weights.FILE.write_text("{\n" + ",\n".join(lines) + "\n}\n")


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("part", choices=[*network.FILES, *evolving.PARTS, "judge"])
    parser.add_argument("--effort", type=float, default=1, help="multiplies the number of deals")
    args, rng = parser.parse_args(), np.random.default_rng(arena.SEED)
    torch.manual_seed(arena.SEED)
    torch.set_num_threads(1)
    if args.part in evolving.PARTS:
        afresh = [["doubt" in stage or args.part == "trusting"] for stage in weights.STAGES]
        brain = arena.Brain(np.where(afresh, START, weights.FITTED))
        write_weights(evolving.fit(brain, args.part, args.effort, rng))
    elif args.part == "judge":
        judge = judging.fit(arena.Brain(), args.effort, rng)
        trust.FILE.write_text("[\n" + ",\n".join(f"  {row}" for row in judge.tolist()) + "\n]\n")
    else:
        rounds = round(args.effort * learning.ROUNDS[args.part])
        trained = learning.train(args.part, START, rounds, rng)
        np.save(network.FILES[args.part], trained)


if __name__ == "__main__":
    main()
