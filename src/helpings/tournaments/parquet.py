"""Parquet in and out, through DuckDB."""

import glob
import tempfile
import threading
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

import duckdb

from helpings.core.errors import UsageError
from helpings.tournaments.plan import FORMAT

_thread = threading.local()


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


def encode(columns: str, arrays: Mapping[str, Any]) -> bytes:
    """A Parquet file of the SQL `columns`, selected from NumPy arrays."""
    if not hasattr(_thread, "connection"):
        _thread.connection = connect(threads=1)
    # Looking for repeats among many distinct numbers is a third of the cost of writing.
    options = "DICTIONARY_SIZE_LIMIT 1024, WRITE_BLOOM_FILTER false"
    options += f", KV_METADATA {{helpings_format: '{FORMAT}'}}"
    with tempfile.TemporaryDirectory(prefix="helpings-") as folder:
        path = Path(folder, "part.parquet")
        try:
            _thread.connection.register("arrays", arrays)
            _thread.connection.execute(
                f"COPY (SELECT {columns} FROM arrays) TO {literal(path)} ({options})"
            )
        except duckdb.IOException as error:
            raise UsageError(f"Cannot write a temporary file: {error}") from None
        finally:
            _thread.connection.unregister("arrays")
        return path.read_bytes()
