import runpy
import shutil
from functools import cache
from pathlib import Path
from types import SimpleNamespace

import pytest

from ledger.report.html import render


@pytest.fixture(scope="session")
def make():
    return SimpleNamespace(**runpy.run_path(str(Path(__file__).parents[1] / "report" / "documents.py")))


def on_path(*names):
    return next(filter(None, map(shutil.which, names)), None)


@pytest.fixture(scope="session")
def playwright():
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        yield playwright


@pytest.fixture(scope="session")
def launch(playwright):
    @cache
    def launch(name):
        if name == "chromium":  # the one on PATH, or else the one that `playwright install chromium` fetched
            path = on_path("chromium", "chromium-browser", "google-chrome")
            return playwright.chromium.launch(executable_path=path)
        path = on_path("firefox-esr", "firefox") or pytest.skip("Firefox is not installed")
        return playwright.firefox.launch(channel="moz-firefox", executable_path=path)

    return launch


@pytest.fixture
def browser(request, launch):
    return launch(request.param)


def pytest_generate_tests(metafunc):
    if not any(mark.args[0] == "browser" for mark in metafunc.definition.iter_markers("parametrize")):
        metafunc.parametrize("browser", ["chromium", "firefox"], indirect=True)


@pytest.fixture(scope="session")
def memo():
    kept = {}
    return lambda key, compute: kept[key] if key in kept else kept.setdefault(key, compute())


@pytest.fixture
def visit(browser, make, memo, tmp_path):
    """Opens a document's page. Any error that it logs, dialog or fetch fails the test."""
    path, contexts, faults = tmp_path / "ledger.html", [], []

    def open_page(document=None, fragment="", width=1280, **options):
        path.write_text(render(document or make.sample(), memo), encoding="utf-8")
        contexts.append(browser.new_context(viewport={"width": width, "height": 800}, **options))
        page = contexts[-1].new_page()
        page.set_default_timeout(120_000)
        page.on("pageerror", lambda fault: faults.append(fault))
        page.on("dialog", lambda fault: faults.append(fault))
        page.on("console", lambda message: message.type == "error" and faults.append(message.text))
        page.on(
            "request", lambda sent: sent.url.startswith((path.as_uri(), "data:")) or faults.append(sent.url)
        )
        page.goto(path.as_uri() + fragment)
        return page

    yield open_page
    for context in contexts:
        context.close()
    assert faults == []
