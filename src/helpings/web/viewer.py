"""A replay as a page."""

import base64
import gzip
import hashlib
import html
import json
import os
from collections.abc import Mapping
from dataclasses import dataclass, field
from importlib import import_module
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from helpings import games
from helpings.core import replay as replays
from helpings.core.files import cache_folder, check_output, read_json, write_whole
from helpings.core.game import Game, Json
from helpings.web.page import render, without_folders

COACH = "champion"
_PAGES_KEPT = 20


@dataclass(frozen=True)
class Page:
    """A whole page that needs no network. A notebook shows it inline."""

    html: str = field(repr=False)

    def save(self, file: str | os.PathLike[str]) -> None:
        """Write it as a new file, or over another replay's page."""
        check_output(Path(file), "a replay's page", _is_replay_page)
        write_whole(Path(file), self.html.encode())

    def cached(self) -> Path:
        """Save it among the last few pages that were opened."""
        folder = cache_folder("pages", outlives_us=True)
        for old in sorted(folder.glob("*.html"), key=os.path.getmtime)[:-_PAGES_KEPT]:
            old.unlink(missing_ok=True)
        path = folder / f"replay-{hashlib.sha256(self.html.encode()).hexdigest()[:10]}.html"
        write_whole(path, self.html.encode())
        return path

    def _repr_html_(self) -> str:
        return (
            f'<iframe srcdoc="{html.escape(self.html)}" sandbox="allow-scripts" title="Replay"'
            ' allow="fullscreen" style="width: 100%; height: 640px; border: 0"></iframe>'
        )


def _is_replay_page(path: Path) -> bool:
    with path.open("rb") as file:
        return b": replay</title>" in file.read(1000)


def view(
    replay: Mapping[str, Any] | str | os.PathLike[str],
    *,
    seat: int | None = None,
    at_end: bool = False,
) -> Page:
    """The viewer for a replay or a replay file, with `seat` in focus."""
    given = read_json(replay, "replay") if isinstance(replay, str | os.PathLike) else replay
    game, packed = reel(given, seat, -1 if at_end else 0)
    return Page(render("replay", game, reel=packed))


def reel(replay: Any, seat: int | None, move: int) -> tuple[Game, str]:
    """Check a replay, and pack all that `viewer.js` needs to open it at a seat and a move."""
    game, table, record = replays.read(replay, games.load)
    frames = import_module(f"{game.package}.frames").frames(table, record, game.builtin(COACH))
    frames |= {
        "players": replay["players"],
        "faults": [_remark(fault, "message", "place", "trace") for fault in replay["faults"]],
        "logs": [_remark(entry, "text") for entry in replay.get("logs", [])],
        "opening": {"seat": seat if seat in range(table.size) else None, "move": move},
    }
    text = json.dumps(frames, separators=(",", ":"), default=_steps)
    return game, base64.b64encode(gzip.compress(text.encode(), 6, mtime=0)).decode()


def _remark(remark: Json, *texts: str) -> Json:
    kept = {key: remark.get(key) for key in ("seat", "move", "kind")}
    return kept | {key: without_folders(remark.get(key, "")) for key in texts}


def _steps(track: NDArray[Any]) -> Json:
    """Whole numbers, a row a move, as each row's change from the last. These compress well."""
    steps = np.diff(track.astype(np.int64), axis=0, prepend=0)
    return {"width": int(np.prod(track.shape[1:])), "steps": steps.ravel().tolist()}
