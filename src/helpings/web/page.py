"""What all the pages share: their templates, scripts and styles, and the way to a browser."""

import inspect
import json
import logging
import re
import subprocess
import sys
from pathlib import Path
from typing import Any

import jinja2
from markupsafe import Markup

from helpings.core.errors import UsageError, storable
from helpings.core.game import Display, Game
from helpings.web.axes import axes

_HERE = Path(__file__).parent

_templates = jinja2.Environment(
    loader=jinja2.FileSystemLoader(_HERE / "templates"),
    autoescape=True,
    undefined=jinja2.StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)
_templates.filters["axes"] = axes
_templates.filters["pieces"] = re.compile(r"(?<=[_:/])").split  # where a long name may break


def render(name: str, game: Game, /, **values: Any) -> str:
    """Fill a template. It picks its own scripts and styles, and is given the game's."""
    display = game.display and game.display()

    def source(suffix: str, *own: str) -> Markup:
        shared, *rest = (_HERE / "static" / f"{stem}.{suffix}" for stem in ("common", *own))
        drawing = (
            sorted(Path(inspect.getfile(sys.modules[display.__name__])).parent.glob(f"*.{suffix}"))
            if display
            else []
        )
        texts = [path.read_text("utf-8") for path in (shared, *drawing, *rest)]
        if display and suffix == "js":
            texts[:0] = (f"const {k} = {json.dumps(v)};" for k, v in display.CONSTANTS.items())
        return Markup("\n".join(texts))

    template = _templates.get_template(f"{name}.html")
    return storable(template.render(game=game, title=game.title, source=source, **values))


def display_of(game: Game) -> Display:
    if not game.display:
        raise UsageError(f"{game.title} has no viewer.")
    return game.display()


def browse(what: str, address: str) -> None:
    """Say where a page is, and open it if there is a browser."""
    logging.getLogger("helpings").info("%s: %s", what, address)
    # In a process of its own, a browser can neither block us nor write into `--json` output.
    quiet = subprocess.DEVNULL
    command = [sys.executable, "-I", "-m", "webbrowser", "-t", address]
    subprocess.Popen(command, stdin=quiet, stdout=quiet, stderr=quiet, start_new_session=True)
