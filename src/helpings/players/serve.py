"""A hosted Python player's end of the line protocol."""

import faulthandler
import os
import pkgutil
import signal
import sys
from pathlib import Path

import msgspec

from helpings.core.faults import Foul
from helpings.core.seat import Json
from helpings.players.fresh import Fresh, libraries
from helpings.players.instance import build
from helpings.players.loading import load


def before_fork() -> None:
    libraries.note_new()


def main(adapter_name: str, folder: str, *entry: str) -> None:
    # The protocol moves to private descriptors, so that `print` and `input` cannot touch it.
    requests, answers = os.fdopen(os.dup(0), "rb"), os.dup(1)
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    log = os.fdopen(os.dup(2), "w", encoding="utf-8", errors="replace", buffering=1)
    if hasattr(faulthandler, "register"):
        faulthandler.register(signal.SIGUSR1, 2, all_threads=False)  # asked after a time-out

    def write(text: str) -> None:
        os.write(2, text.encode(errors="replace"))

    adapter = pkgutil.resolve_name(adapter_name)
    move, decode, encode = None, msgspec.json.Decoder().decode, msgspec.json.Encoder().encode
    home, fresh, own = Path(folder), Fresh(folder), list[str]()
    for line in requests:
        request = decode(line)
        answer: Json = {"id": request["id"]}
        try:
            if move and request["type"] == "act":
                answer["move"] = move(adapter.from_line(request))
            else:
                move = player = None
                if own and (log.closed or not fresh.restore(own)):
                    os._exit(0)  # and a new process plays the game
                sys.stdout = sys.stderr = log
                player, own = load(adapter.methods, home, entry, request["seed"])
                if request["type"] == "start":
                    move = build(adapter, player, request, write, folder, True)
                    answer["reusable"] = True
        except Foul as foul:
            answer["error"] = vars(foul)
        if not log.closed:
            log.flush()
        os.write(answers, encode(answer) + b"\n")


if __name__ == "__main__":
    main(*sys.argv[1:])
