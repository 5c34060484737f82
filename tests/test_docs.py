"""The commands and snippets of the README and the tutorials work, in the order shown."""

import os
import re
import subprocess
import sys
from pathlib import Path

import pytest
from conftest import ROOT, cli

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


@pytest.mark.skipif(os.name != "posix", reason="the pages use a POSIX shell")
@pytest.mark.parametrize(
    "page", ["README", "docs/student", "docs/instructor", "docs/researcher", "docs/teamwork"]
)
def test_a_page_runs(page, every_core):
    text = (ROOT / f"{page}.md").read_text("utf-8")
    blocks = re.findall(r"(?ms)(?<!<!-- not run -->\n)^```(sh|python)\n(.*?)^```", text)
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    assert blocks
    for language, code in blocks:
        command = ["sh", "-ec", code] if language == "sh" else [sys.executable, "-c", code]
        environment = os.environ | {"PATH": path, "BROWSER": "true"}
        done = subprocess.run(command, env=environment, capture_output=True, text=True)
        assert done.returncode == 0, f"{code}\n{done.stderr}"


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for target, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
        path = page.parent / target if target else page
        assert path.exists(), target
        if anchor:
            headings = re.findall(r"(?m)^#+ (.*)", path.read_text("utf-8").lower())
            assert anchor in [re.sub(r"[^\w -]", "", h).replace(" ", "-") for h in headings]


def test_every_command_is_in_the_reference():
    commands = re.findall(r"(?m)^│ (\w+)  ", cli("--help").stdout)
    reference = (ROOT / "docs/commands.md").read_text("utf-8")
    assert commands and all(f"`helpings {command} " in reference for command in commands)
