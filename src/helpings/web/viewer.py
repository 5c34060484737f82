"""A replay as a page."""

import base64
import gzip
import hashlib
import html
import os
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import msgspec
import numpy as np
from numpy.typing import NDArray

from helpings import games
from helpings.core import replay as replays
from helpings.core.files import cache_folder, check_output, read_json, write_whole
from helpings.core.replay import Recording
from helpings.core.seat import Json
from helpings.web.page import display_of, render, without_folders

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
    replay: Mapping[str, Any] | str | os.PathLike[str] | Recording,
    *,
    seat: int | None = None,
    at_end: bool = False,
) -> Page:
    """The viewer for a replay or a replay file, with `seat` in focus."""
    given = read_json(replay, "replay") if isinstance(replay, str | os.PathLike) else replay
    recording = given if isinstance(given, Recording) else replays.read(given, games.load)
    return Page(render("replay", recording.game, frames=pack(recording, seat, -at_end)))


def pack(recording: Recording, seat: int | None, move: int) -> str:
    """Play a game again, and pack all that `viewer.js` needs to open it at a seat and a move."""
    game, engine, record, players, notes = recording
    frames = display_of(game).frames(engine, record, coach=len(game.builtins) - 1) | {
        "players": players,
        "faults": [_remark(fault, "message", "place", "trace") for fault in notes.faults],
        "logs": [_remark(entry, "text") for entry in notes.logs],
        "opening": {"seat": seat if seat in range(engine.size) else None, "move": move},
    }
    text = msgspec.json.encode(frames, enc_hook=_steps)
    return base64.b64encode(gzip.compress(text, 6, mtime=0)).decode()


def _remark(remark: msgspec.Struct, *texts: str) -> Json:
    return msgspec.structs.asdict(remark) | {t: without_folders(getattr(remark, t)) for t in texts}


def _steps(track: NDArray[Any]) -> Json:
    """Whole numbers, a row a move, as each row's change from the last. These compress well."""
    steps = np.diff(track.astype(np.int64), axis=0, prepend=0)
    return {"width": int(np.prod(track.shape[1:])), "steps": steps.ravel().tolist()}
