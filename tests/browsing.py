"""A real browser for the tests of the pages. PYTEST_DONT_REWRITE, as they also import it."""

import shutil

import pytest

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
    context.set_default_timeout(120_000)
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
