"""A real browser for the tests of the pages. PYTEST_DONT_REWRITE, as they also import it."""

import itertools
import os
import shutil
import signal
import subprocess
import sys

import pytest
from conftest import HELPINGS, write

MARKUP = "</script><img src=x onerror=alert(1)>"
_QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-quic"]


@pytest.fixture(scope="module")
def browser():
    program = shutil.which("chromium") or shutil.which("chromium-browser")
    if not program:
        pytest.skip("needs Chromium on PATH")
    with pytest.importorskip("playwright.sync_api").sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program, args=_QUIET)


@pytest.fixture
def visit(browser):
    """Opens an address. The test fails on any error in the page, or any request elsewhere."""
    context = browser.new_context(viewport={"width": 1366, "height": 768})
    context.set_default_timeout(60_000)
    troubles = []

    def open_page(address):
        page = context.new_page()
        page.on("pageerror", lambda error: troubles.append(error.stack))
        page.on("console", lambda line: line.type == "error" and troubles.append(line.text))
        page.on("request", lambda r: r.url.startswith(address) or troubles.append(r.url))
        page.goto(address)
        return page

    yield open_page
    context.close()
    assert not troubles, troubles


def scores(page):
    texts = page.locator(".seats .score").all_text_contents()
    return [float(text.replace(",", "")) if text else None for text in texts]


def scrub(page, move):
    page.get_by_role("slider").fill(str(move))


@pytest.fixture
def seated(tmp_path):
    """Starts a game, with a stand-in for the browser that notes the address and chatters."""
    script = write(
        tmp_path / "open.py", "import sys; print('hi'); open('opened', 'w').write(sys.argv[1])"
    )
    environment = os.environ | {"BROWSER": f"{sys.executable} {script} %s"}
    processes = []

    def start(*arguments, seed=1):
        command = [*HELPINGS, "play", *arguments, "--seed", str(seed), "--json"]
        process = subprocess.Popen(
            command,
            env=environment,
            text=True,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),  # `&` ignores it
        )
        processes.append(process)
        addresses = (line.split()[-1] for line in process.stderr if "http" in line)
        return process, *itertools.islice(addresses, sum("human" in word for word in arguments))

    yield start
    for process in processes:
        process.kill()
        process.communicate()
