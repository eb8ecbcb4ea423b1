"""How long a report of 10,000 claims takes to open, and to answer a search, in Chromium and Firefox.

Usage: python benchmarks/page.py [CLAIMS]
"""

import random
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path
from statistics import median

from playwright.sync_api import Browser, Page, sync_playwright

PER_FILE = 50
REPEATS = 3
WORDS = ("Gauss–Newton", "Fréchet", "kernel", "spectral", "edge", "bound", "limit", "risk", "moment", "gap")
QUERIES = ("frechet", "e", "gauss-newton edge", "fact.77.7", "absent", "")
PAINTED = "new Promise((done) => requestAnimationFrame(() => setTimeout(() => done(performance.now()))))"
INDEXED = "Boolean([...entries.values()].at(-1).text)"  # the page reads its entries just after it opens
SEARCH = f"""async (query) => {{
  const start = performance.now(), input = document.querySelector("[name=search]");
  input.value = query;
  input.dispatchEvent(new Event("input", {{bubbles: true}}));
  return await {PAINTED} - start;
}}"""


def write_report(folder: Path, count: int) -> Path:
    """Each claim has a title, typeset mathematics and a formula, and uses an earlier claim of its file."""
    rng = random.Random(count)
    (folder / "claims").mkdir()
    for file in range(count // PER_FILE):
        lines = ["claims:"]
        for number in range(PER_FILE):
            a = rng.randrange(2, 10**4)
            lines += [
                f"  - id: fact.{file}.{number}",
                f"    title: The {' '.join(rng.sample(WORDS, 3))}",
                "    status: proved",
                f"    statement: For real $x$, $(x + {a})^2 = x^2 + {2 * a} x + {a * a}$.",
                f"    check: {{formula: (x + {a})**2 == x**2 + {2 * a}*x + {a * a}, for: {{x: real}}}}",
            ]
            lines += [f"    uses: [fact.{file}.{rng.randrange(number)}]"] if number else []
        (folder / f"claims/facts{file}.yaml").write_text("\n".join(lines), encoding="utf-8")
    subprocess.run([sys.executable, "-m", "ledger", "verify"], cwd=folder, check=True, capture_output=True)
    return folder / "reports" / "ledger.html"


def main_thread_clock(page: Page) -> Callable[[], float]:
    """Chromium's count of the CPU time of the page's own thread, in ms. Other load hardly changes it."""
    session = page.context.new_cdp_session(page)
    session.send("Performance.enable", {"timeDomain": "threadTicks"})

    def read() -> float:
        metrics = session.send("Performance.getMetrics")["metrics"]
        return 1000 * next(metric["value"] for metric in metrics if metric["name"] == "TaskDuration")

    return read


def visit(browser: Browser, report: Path) -> dict[str, list[float]]:
    """The times to open and then of each search, in ms. Each ends when its result is painted."""
    page = browser.new_page()
    page.goto(report.parent.as_uri())  # so that the report opens in a process that is already running
    clock = main_thread_clock(page) if browser.browser_type.name == "chromium" else None
    page.goto(report.as_uri(), timeout=120_000)
    times = {"wall": [page.evaluate(PAINTED)], "CPU": [clock()] if clock else []}
    while not page.evaluate(INDEXED):
        page.wait_for_timeout(200)
    for query in QUERIES:
        before = clock() if clock else 0
        times["wall"].append(page.evaluate(SEARCH, query))
        times["CPU"] += [clock() - before] if clock else []
    page.close()
    return times


def measure(name: str, browser: Browser, report: Path) -> None:
    visits = [visit(browser, report) for _ in range(REPEATS)]
    for clock in filter(visits[0].get, ("wall", "CPU")):
        opening, *searches = map(min, zip(*(times[clock] for times in visits), strict=True))
        searching = f"a search takes {median(searches):.0f} ms, and at most {max(searches):.0f} ms"
        print(f"{name:<9} {clock:<4} opens in {opening:.0f} ms; {searching}", flush=True)


def main() -> None:
    count = int(sys.argv[1]) if len(sys.argv) > 1 else 10_000
    with tempfile.TemporaryDirectory() as folder, sync_playwright() as playwright:
        report = write_report(Path(folder), count)
        print(f"{count:,} claims, {report.stat().st_size / 1e6:.1f} MB")
        measure("Chromium", playwright.chromium.launch(executable_path=shutil.which("chromium")), report)
        if firefox := shutil.which("firefox-esr") or shutil.which("firefox"):
            measure(
                "Firefox", playwright.firefox.launch(channel="moz-firefox", executable_path=firefox), report
            )


if __name__ == "__main__":
    main()
