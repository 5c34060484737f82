"""Finding the files of a results folder that a disk, a copy or a slip has damaged."""

import logging
from collections.abc import Sequence
from pathlib import Path

import duckdb

from helpings.tournaments import parquet, store

_NAMED = 5  # files in one message


def fails_checksum(path: Path) -> bool:
    """Quick, and never true of a file that has no checksum."""
    return not path.exists() or parquet.checksum_matches(path.read_bytes()) is False


def is_damaged(path: Path) -> bool:
    try:
        if (matches := parquet.checksum_matches(path.read_bytes())) is not None:
            return not matches
        with parquet.connect() as connection:  # with no checksum, it must at least decode
            connection.execute(f"SELECT max(hash(*COLUMNS(*))) FROM {parquet.scan([path])}")
    except FileNotFoundError, duckdb.Error, UnicodeDecodeError:
        return True
    return False


def find(folder: Path) -> list[Path]:
    """The damaged files, and the missing ones that a file in seats/ relies on."""
    paths = {
        part.path
        for name in store.PART_FOLDERS
        for parts in store.list_parts(folder / name).values()
        for part in parts
    }
    paths |= {store.twin(path) for path in paths if path.parent.name == "seats"}
    return sorted(filter(is_damaged, paths))


def describe(damaged: Sequence[Path]) -> str:
    words = [
        f"{path.parent.name}/{path.name} is {'damaged' if path.exists() else 'missing'}"
        for path in damaged[:_NAMED]
    ]
    more = f"; and {len(damaged) - _NAMED:,} more" if len(damaged) > _NAMED else ""
    return f"{'; '.join(words)}{more}."


def set_aside(folder: Path) -> None:
    """Move what is damaged to damaged/, so that the folder lacks those games."""
    if not (damaged := find(folder)):
        return
    logging.getLogger("helpings").warning(
        "%s What is left of them goes to damaged/, and games that are lost are played again.",
        describe(damaged),
    )
    (folder / "damaged").mkdir(exist_ok=True)
    seats = [folder / "seats" / path.name for path in damaged if path.parent.name == "games"]
    for path in seats + damaged:  # a file in seats/ vouches for its twin, so it goes first
        if path.exists():
            path.replace(folder / "damaged" / f"{path.parent.name}-{path.name}")
