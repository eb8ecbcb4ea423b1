"""How long a report of 10,000 claims takes to open, and to answer a search, in Chromium and Firefox.

Usage: python benchmarks/page.py [CLAIMS]
"""

import random
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path
from statistics import median

from playwright.sync_api import Browser, sync_playwright

PER_FILE = 50
REPEATS = 3
WORDS = ("Gauss–Newton", "Fréchet", "kernel", "spectral", "edge", "bound", "limit", "risk", "moment", "gap")
QUERIES = ("frechet", "e", "gauss-newton edge", "fact.77.7", "absent", "")
PAINTED = "new Promise((done) => requestAnimationFrame(() => setTimeout(() => done(performance.now()))))"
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


def measure(name: str, browser: Browser, report: Path) -> None:
    """Opening ends at the first paint after the page has loaded; a search, when its results are painted."""
    openings, searches = [], []
    for _ in range(REPEATS):
        page = browser.new_page()
        page.goto(report.as_uri(), timeout=120_000)
        openings.append(page.evaluate(PAINTED))
        page.wait_for_timeout(2_000)  # the time that a reader takes to reach the search box
        searches.append([page.evaluate(SEARCH, query) for query in QUERIES])
        page.close()
    best = [min(times) for times in zip(*searches, strict=True)]
    searching = f"a search takes {median(best):.0f} ms, and at most {max(best):.0f} ms"
    print(f"{name:<9} opens in {min(openings):.0f} ms; {searching}")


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
