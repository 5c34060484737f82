"""A replay as a page."""

import base64
import gzip
import hashlib
import html
import os
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

import msgspec
import numpy as np
from numpy.typing import NDArray

from helpings import games
from helpings.core import replay as replays
from helpings.core.files import cache_folder, check_output, read_json, write_whole
from helpings.core.replay import Recording
from helpings.core.seat import Json
from helpings.web.page import display_of, render

_PAGES_KEPT = 20
_CROWD = 200  # a game with more seats takes seconds to draw


class Show(NamedTuple):
    """A game that opens within another page, and where it opens."""

    title: str
    words: str
    game: int
    seat: int
    move: int = 0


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


type Replay = Mapping[str, Any] | str | os.PathLike[str] | Recording


def recording_of(replay: Replay) -> Recording:
    given = read_json(replay, "replay") if isinstance(replay, str | os.PathLike) else replay
    return given if isinstance(given, Recording) else replays.read(given, games.load)


def view(replay: Replay, *, seat: int | None = None, at_end: bool = False) -> Page:
    """The viewer for a replay or a replay file, with `seat` in focus."""
    recording = recording_of(replay)
    opening = {"seat": seat if seat in range(recording.engine.size) else None, "move": -at_end}
    frames = pack(recording, draw(recording))
    return Page(render("replay", recording.game, frames=frames, opening=opening))


def is_quick(recording: Recording) -> bool:
    """Whether a game may be put within another page."""
    return bool(recording.game.display) and recording.engine.size <= _CROWD


def draw(recording: Recording) -> bytes:
    """Play a game again, noting all that is drawn of it."""
    game, engine, record, _, _ = recording
    engine.reset(engine.rows)
    return msgspec.json.encode(display_of(game).frames(engine, record), enc_hook=_steps)


def pack(recording: Recording, drawn: bytes) -> str:
    """All that `viewer.js` needs."""
    notes = recording.notes
    said = {"players": recording.players, "faults": notes.faults, "logs": notes.logs}
    return squeezed(msgspec.json.encode([msgspec.Raw(drawn), said]))


def squeezed(content: bytes) -> str:
    return base64.b64encode(gzip.compress(content, 6, mtime=0)).decode()


def _steps(track: NDArray[Any]) -> Json:
    """Whole numbers, a row a move, as each row's change from the last. These compress well."""
    steps = np.diff(track.astype(np.int64), axis=0, prepend=0)
    return {"width": int(np.prod(track.shape[1:])), "steps": steps.ravel().tolist()}
