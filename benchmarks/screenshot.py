"""Saves the report's first screen as docs/report.png. Run `ledger verify` first.

Usage: python benchmarks/screenshot.py [REPORT.html]
"""

import shutil
import sys
from io import BytesIO
from pathlib import Path

from PIL import Image
from playwright.sync_api import sync_playwright

ROOT = Path(__file__).resolve().parents[1]


def first_screen(report: Path) -> Image.Image:
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        page = browser.new_page(viewport={"width": 1200, "height": 1000}, device_scale_factor=1.5)
        page.goto(report.resolve().as_uri())
        if page.locator(".partial").count():
            sys.exit(f"{report} is from a partial run. Run `ledger verify` on the whole ledger first.")
        bottom = page.locator("header").evaluate("header => header.getBoundingClientRect().bottom")
        return Image.open(
            BytesIO(page.screenshot(clip={"x": 0, "y": 0, "width": 1200, "height": min(bottom + 24, 800)}))
        )


def main() -> None:
    report = Path(sys.argv[1]) if len(sys.argv) > 1 else ROOT / "reports" / "ledger.html"
    if not report.is_file():
        sys.exit(f"There is no {report}. Run `ledger verify` first.")
    picture = ROOT / "docs" / "report.png"
    first_screen(report).convert("RGB").quantize(256, Image.Quantize.MAXCOVERAGE).save(picture, optimize=True)
    print(f"{picture.relative_to(ROOT)}: {picture.stat().st_size // 1000} kB")


if __name__ == "__main__":
    main()
