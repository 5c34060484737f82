"""The machine's troubles, which stop a run rather than count against a player."""

import re
import shutil
import sys
from collections.abc import Iterable
from pathlib import Path

from helpings.core.errors import MachineError
from helpings.sandbox.limits import MAX_FILE_BYTES, MAX_SCRATCH_BYTES
from helpings.sandbox.program import Program

_NO_MEMORY = re.compile(r"MemoryError|failed to map|annot allocate|can't start new thread")


def unenforced() -> list[str]:
    """What this machine cannot keep a player from."""
    if sys.platform != "linux":
        return ["files", "sockets", "other processes"]
    from helpings.sandbox import guards

    return guards.unenforced()


def require_guards() -> None:
    if gaps := unenforced():
        raise MachineError(
            f"This machine cannot keep a class's code from your {', '.join(gaps)}. Run the "
            "tournament on Linux 5.13 or later, with Landlock on and libseccomp installed: in a "
            "virtual machine, in WSL2, or in a container that allows both. If you trust every "
            "submission, add --unguarded."
        )


def require_private(paths: Iterable[Path], program: Program) -> None:
    if sys.platform == "linux" and not unenforced():
        from helpings.sandbox import guards

        for place in guards.readable_places(program.readable):
            for path in paths:
                if path.resolve().is_relative_to(place):
                    raise MachineError(f"Players may read {place}, which holds {path}. Move it.")


def check_fault(text: str, root: Path, memory: int) -> None:
    """Raise if a player has run into less room than players are promised."""
    if "No space left" in text and shutil.disk_usage(root).free < 8 * MAX_SCRATCH_BYTES:
        raise MachineError(f"The disk of {root.parent} is full. Free it, or set TMPDIR elsewhere.")
    if sys.platform == "win32":
        return
    import resource

    def is_below(kind: int, needed: int) -> bool:
        return 0 <= resource.getrlimit(kind)[1] < needed

    if "File too large" in text and is_below(resource.RLIMIT_FSIZE, MAX_FILE_BYTES):
        raise MachineError("A player ran into this shell's `ulimit -f`. Raise that to 64 MB.")
    for option, kind in (("-v", resource.RLIMIT_AS), ("-d", resource.RLIMIT_DATA)):
        if is_below(kind, memory + 2**30) and _NO_MEMORY.search(text):  # with room for libraries
            raise MachineError(
                f"A player ran into this shell's `ulimit {option}`. Raise that to 1 GB above "
                "--memory-limit, or lower --memory-limit."
            )
