"""Parquet in and out, through DuckDB."""

import glob
import re
import tempfile
import threading
import zlib
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

import duckdb

from helpings.core.errors import UsageError
from helpings.tournaments.plan import FORMAT

_thread = threading.local()
# DuckDB would read many a changed byte as another number, so each file's footer holds a checksum.
_CHECKSUM = re.compile(rb"helpings-crc32:([0-9a-f]{8})")
_FOOTER_END = 1024  # bytes, which hold a file's own metadata


def connect(threads: int | None = None) -> duckdb.DuckDBPyConnection:
    config: dict[str, Any] = {"autoinstall_known_extensions": False, "temp_directory": ""}
    connection = duckdb.connect(config=config | ({"threads": threads} if threads else {}))
    return connection.execute("SET enable_progress_bar = false")


def literal(value: object) -> str:
    if isinstance(value, list):
        return f"[{', '.join(map(literal, value))}]"
    return str(value) if isinstance(value, int) else "'" + str(value).replace("'", "''") + "'"


def choices(texts: list[str]) -> str:
    """SQL for a list of texts. As an enum they are stored alike, and written far faster."""
    return f"({literal(texts)}::ENUM({', '.join(map(literal, dict.fromkeys(texts)))})[])"


def scan(paths: Iterable[Path]) -> str:
    """SQL for reading files, whatever characters their paths hold."""
    names = [glob.escape(str(path.absolute())) for path in paths]
    return f"read_parquet({literal(names)}, hive_partitioning = false)"


def encode(query: str, arrays: Mapping[str, Any] | None = None, long_rows: bool = False) -> bytes:
    """A Parquet file of a query's rows. The NumPy arrays are its table `arrays`."""
    if not hasattr(_thread, "connection"):
        _thread.connection = connect(threads=1)
    # Looking for repeats among many distinct numbers is a third of the cost of writing. Among long
    # rows it also keeps a copy of them, and a group of rows is held in memory several times over.
    options = f"WRITE_BLOOM_FILTER false, DICTIONARY_SIZE_LIMIT {0 if long_rows else 1024}"
    options += ", ROW_GROUP_SIZE 2048" * long_rows
    options += f", KV_METADATA {{helpings_format: '{FORMAT}', checksum: 'helpings-crc32:00000000'}}"
    with tempfile.TemporaryDirectory(prefix="helpings-") as folder:
        path = Path(folder, "part.parquet")
        try:
            if arrays:
                _thread.connection.register("arrays", arrays)
            _thread.connection.execute(f"COPY ({query}) TO {literal(path)} ({options})")
        except duckdb.IOException as error:
            raise UsageError(f"Cannot write a temporary file: {error}") from None
        finally:
            _thread.connection.unregister("arrays")
        content = path.read_bytes()
    slot = _CHECKSUM.search(content, len(content) - _FOOTER_END)
    assert slot
    return content[: slot.start(1)] + _checksum(content, slot) + content[slot.end(1) :]


def _checksum(content: bytes, slot: re.Match[bytes]) -> bytes:
    """Of every byte but its own."""
    view = memoryview(content)
    return b"%08x" % zlib.crc32(view[slot.end(1) :], zlib.crc32(view[: slot.start(1)]))


def checksum_matches(content: bytes) -> bool | None:
    """None for a file that has no checksum."""
    slot = _CHECKSUM.search(content, len(content) - _FOOTER_END)
    return slot[1] == _checksum(content, slot) if slot else None
