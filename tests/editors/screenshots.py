"""Retakes the screenshots in docs/images/ in real VS Code: python tests/editors/screenshots.py"""

import shutil
import sys
import tempfile
from pathlib import Path

from playwright.sync_api import expect

sys.path.insert(0, str(Path(__file__).parents[1]))

from editors.programs import ROOT, SERVER
from editors.vscode import opened, write_settings

EXAMPLE = ROOT / "examples/shortest_paths.cpp"
SAMPLE = "5 6\n1 2 4\n1 3 1\n3 2 2\n2 4 5\n3 4 8\n4 5 3\n"
LOOK = {
    "breadcrumbs.enabled": False,
    "editor.fontSize": 13,
    "editor.hover.above": False,
    "window.autoDetectColorScheme": True,
    "workbench.activityBar.location": "hidden",
}


def place_of(word):
    before = EXAMPLE.read_text().partition(word)[0].split("\n")
    return len(before), len(before[-1]) + 1


def take(window):
    def save(name):
        window.page.wait_for_timeout(1000)  # for fades and scroll bars
        window.page.screenshot(path=ROOT / f"docs/images/vscode-{name}.png")

    def theme(scheme):
        window.page.emulate_media(color_scheme=scheme)
        kind = "vs-dark" if scheme == "dark" else "vs"
        expect(window.page.locator(f".monaco-workbench.{kind}")).to_be_visible()

    expect(window.lenses).to_have_count(2)
    window.command("View: Toggle Primary Side Bar Visibility")
    theme("dark")
    window.lenses.first.click()
    expect(window.panel().locator(".edge").first).to_be_attached()
    save("edges")
    window.page.mouse.move(0, 0)
    theme("light")
    expect(window.hover(*place_of("main("))).to_contain_text("Rank")
    save("hover")
    window.close_panel()
    window.lenses.last.click()
    window.page.mouse.move(0, 0)
    expect(window.panel().locator("body")).to_contain_text("Most-executed")
    window.page.set_viewport_size({"width": 1400, "height": 920})
    window.go_to(*place_of("best;"))
    expect(window.lenses.last).to_contain_text("on the judge")
    expect(window.hover(*place_of("best;"))).to_contain_text("Values")
    save("forecast")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        home, folder = Path(scratch, "home"), Path(scratch, "solutions")
        (folder / "test").mkdir(parents=True)
        (folder / "test/sample-1.in").write_text(SAMPLE)
        file = Path(shutil.copy(EXAMPLE, folder))
        write_settings(home, "Machine", {"skill-lsp.path": str(SERVER)})
        trusting = "--disable-workspace-trust"
        with opened(home, file, trusting, user_settings=LOOK, size=(1400, 1200)) as window:
            take(window)
