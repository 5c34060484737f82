"""Words for the errors that a player meets only when it is hosted."""

import re
from collections.abc import Collection

from helpings.core.faults import Foul
from helpings.sandbox.scratch import LARGE_FILE

_REFUSED = re.compile(r"PermissionError|not permitted|Permission denied|gaierror|URLError")
_BARRED = {
    r"multiprocessing|subprocess|futures.process|loky|fork|spawn|Cannot run program": (
        "A player may not start processes. It may use threads."
    ),
    r"[Ss]ocket|urllib|http": "A player may not use the network.",
    r"Errno 13|Permission denied": "A player may use only the files in its own folder.",
}


def missing_module(message: str) -> str | None:
    found = re.search(r"No module named '([\w.]+)'", message)
    return found[1] if found else None


def hinted(foul: Foul, beside: Collection[str]) -> Foul:
    """`beside` has the names of what lay next to the player's file, and was left there."""
    hint, words = None, set(re.findall(r"[\w.-]+", foul.message))
    if module := missing_module(foul.message):
        if any(name in beside or f"{name}.py" in beside for name in module.split(".")):
            hint = "A player may not import a rival; move shared code to a third file."
    elif "cannot contain null bytes" in foul.message:
        hint = "Save the file as UTF-8."
    elif "readonly database" in foul.message:
        hint = (
            f"If the file is over {LARGE_FILE >> 10} kB, SQLite can only change a copy of it here."
        )
    elif re.search(r"No such file|not found|does not exist", foul.message):
        if re.search(r"['/]\.\w", foul.message):
            hint = "Files whose names begin with a dot are left out. Rename it."
        for name in beside:
            if name in words or f"'{name}'" in foul.message:
                hint = (
                    f"{name} lay beside the player, but a lone file brings only the modules that "
                    "it imports. Put both in a folder, and name that."
                )
    elif _REFUSED.search(foul.message):
        text = foul.message + foul.trace
        hint = next((hint for sign, hint in _BARRED.items() if re.search(sign, text)), None)
    message = f"{foul.message.rstrip('.')}. {hint}" if hint else foul.message
    return Foul(foul.kind, message, foul.place, foul.trace)
