"""The notes of a job's games, which wait on disk, as players' logs can far outweigh the rest."""

import contextlib
import tempfile
from collections.abc import Iterator
from typing import Self

import msgspec
import numpy as np

from helpings.core.errors import UsageError
from helpings.core.referee import Notes

_AT_ONCE = 4_000_000  # bytes of notes for one part. Writing it takes several times that in memory


class NotesFile:
    """Notes go in by a game's index, in any order, and come out as JSON."""

    def __init__(self, games: int) -> None:
        self.size = 0
        self._file = tempfile.SpooledTemporaryFile(2**16)  # noqa: SIM115
        self._starts, self._sizes = np.zeros((2, games), np.int64)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        with contextlib.suppress(OSError):  # `add` has said that the disk is full
            self._file.close()

    def add(self, index: int, notes: Notes) -> None:
        text = msgspec.json.encode(notes)
        try:
            self._file.write(text)
            self._file.flush()
        except OSError as error:
            raise UsageError(f"Cannot write a temporary file: {error.strerror}.") from None
        self._starts[index], self._sizes[index] = self.size, len(text)
        self.size += len(text)

    def parts(self, count: int) -> Iterator[tuple[slice, dict[int, str]]]:
        """The first games, a part at a time, with any notes by their place in the part."""
        sizes = self._sizes[:count]
        starts = np.flatnonzero(np.diff((sizes.cumsum() - sizes) // _AT_ONCE, prepend=-1)).tolist()
        for start, stop in zip(starts, [*starts[1:], count], strict=True):
            noted = np.flatnonzero(sizes[start:stop]).tolist()
            yield slice(start, stop), {place: self._read(start + place) for place in noted}

    def _read(self, index: int) -> str:
        self._file.seek(self._starts.item(index))
        return self._file.read(self._sizes.item(index)).decode()
