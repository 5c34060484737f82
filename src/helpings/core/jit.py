"""The one decorator behind every compiled function."""

import functools
import hashlib
import inspect
import logging
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any, cast

import numba
from numba.core import event

from helpings.core.files import cache_folder

# One element of a structured array. Numba passes it as a bare pointer and knows the shapes of
# its fields, so a call costs no reference counting and an index no stride arithmetic.
type Struct = Any


class _Announcer(event.Listener):  # type: ignore[misc]
    """Explains the wait, once, when a kernel is not in the cache."""

    said = False

    def on_start(self, compiling: Any) -> None:
        function = compiling.data["dispatcher"]
        is_ours = (function.__module__ or "").startswith("helpings.")  # `exec` may give no module
        if not self.said and is_ours and function.stats.cache_path:
            self.said = True
            logging.getLogger("helpings").info(
                "Compiling the rules and players. This is done once."
            )

    def on_end(self, compiling: Any) -> None:
        pass


event.register("numba:compile", _Announcer())


@functools.cache
def _cache_for(game: str) -> Path:
    """A folder named after all that the kernels of a game's package, or module, can call.

    Numba's own check misses an edit to a callee in another file.
    """
    file, digest = Path(inspect.getfile(sys.modules[game])), hashlib.sha256()
    own = file.parent.rglob("*") if file.stem == "__init__" else [file]
    for path in sorted({*Path(__file__).parent.glob("*.py"), *own}):
        if path.suffix in (".py", ".json", ".npy", ".npz"):
            digest.update(path.read_bytes())
    return cache_folder("kernels") / f"{game}-{digest.hexdigest()[:12]}"


def _compile[F: Callable[..., Any]](function: F, **options: Any) -> F:
    names = function.__module__.split(".")
    folder = _cache_for(".".join(names[: 1 + (names[0] == "helpings")]))
    users_own, numba.config.CACHE_DIR = numba.config.CACHE_DIR, str(folder)
    try:
        jit = numba.njit(cache=True, nogil=True, error_model="numpy", **options)
        return cast(F, jit(function))
    finally:
        numba.config.CACHE_DIR = users_own


def kernel[F: Callable[..., Any]](function: F) -> F:
    """Compile on first use and cache on disk. Runs without the GIL."""
    return _compile(function, no_cfunc_wrapper=True)


def inlined[F: Callable[..., Any]](function: F) -> F:
    """A kernel that is small and hot enough to be copied into each caller."""
    return _compile(function, no_cfunc_wrapper=True, forceinline=True)
