"""Retakes the pictures in docs/report.md: `python tests/report/screenshots.py DIR...`.

The class in the DIRs appears only as numbers, under the names author-01 and so on. The code shown
is from examples/.
"""

import subprocess
import sys
import tempfile
from pathlib import Path

from browser import chromium

CHECKOUT = Path(__file__).parents[2]
IMAGES = CHECKOUT / "docs/images"


def open_report(browser, scratch, name, folders, scheme):
    links = [scratch / name / f"author-{n + 1:02}" for n in range(len(folders))]
    (scratch / name).mkdir()
    for link, folder in zip(links, folders, strict=True):
        link.symlink_to(Path(folder).resolve())
    report = scratch / f"{name}.html"
    command = Path(sys.executable).with_name("skill-lsp")
    subprocess.run([command, "report", *links, "-o", report], check=True)
    page = browser.new_page(viewport={"width": 1200, "height": 800}, color_scheme=scheme)
    page.goto(report.as_uri())
    return page


def save(page, name, first, last):
    """From the top of `first` to the bottom of `last`."""
    page.evaluate("scrollTo(0, 0)")
    start, end = first.bounding_box(), last.bounding_box()
    top, bottom = max(0, start["y"] - 16), end["y"] + end["height"] + 16
    clip = {"x": 0, "y": top, "width": 1200, "height": bottom - top}
    page.screenshot(path=IMAGES / name, full_page=True, clip=clip)


def main(folders):
    with tempfile.TemporaryDirectory() as scratch, chromium() as browser:
        page = open_report(browser, Path(scratch), "class", folders, "light")
        page.hover("#authors tbody tr >> nth=1")
        save(page, "report.png", page.locator("header"), page.locator("#authors"))

        page = open_report(browser, Path(scratch), "examples", [CHECKOUT / "examples"], "dark")
        weakest = page.locator(".solution").last
        weakest.locator("summary").click()
        save(page, "report-evidence.png", page.locator("h3").last, weakest)


if __name__ == "__main__":
    main(sys.argv[1:] or sys.exit(__doc__))
