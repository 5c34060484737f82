"""What a hosted Python player prints or logs. It goes to standard error, which the run keeps."""

import os
import sys
from typing import IO


class Output:
    def __init__(self) -> None:
        self._stream: IO[str] | None = None
        self._is_on = False

    def start(self) -> IO[str]:
        """For a game. The stream is on a descriptor of its own, as a player may close it."""
        if not (stream := self._stream) or stream.closed:
            self._use(stream := os.fdopen(os.dup(2), "w", 1, "utf-8", "replace"))
        sys.stdout = sys.stderr = stream
        self._is_on = True
        return stream

    def stop(self) -> None:
        """What a game's objects say as they are freed is no part of the next game's log."""
        if not sys.stdout is sys.stderr is self._stream:  # the player may have taken it apart
            self._use(None)
        sys.stdout = sys.stderr = None
        self._is_on = False

    def _use(self, stream: IO[str] | None) -> None:
        self._stream = stream
        vars(sys).update(__stdout__=stream, __stderr__=stream)

    def log(self, text: str) -> None:
        if self._is_on:
            os.write(2, text.encode(errors="replace"))

    def flush(self) -> None:
        """Players wrap the stream in their own, often to choose an encoding."""
        ours, out, error = self._stream, sys.stdout, sys.stderr
        for stream in (ours,) if ours is out is error else (ours, out, error):
            try:  # noqa: SIM105, as `suppress` is slow beside a quick move
                stream.flush()  # type: ignore[union-attr]
            except Exception:
                pass
