"""Competitive Programming Helper's problem files: beside the solution, or in its save location."""

import hashlib
import json
import os
import re
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path, PureWindowsPath
from urllib.parse import urlsplit

import platformdirs

from skill_lsp.file_names import composed
from skill_lsp.forecast.samples.clues import judge_at
from skill_lsp.forecast.samples.folders import Folder, is_file
from skill_lsp.forecast.samples.problem import Limits, Problem
from skill_lsp.forecast.samples.reading import reading, refuse_too_many, sample_of
from skill_lsp.source.files import read_source
from skill_lsp.source.limits import SourceError

_LARGEST_LIMIT = 10**9
# VS Code's settings may hold comments and trailing commas, so they are not read as JSON.
_SAVE_LOCATION = re.compile(
    r'^(?![ \t]*//).*?"cph\.general\.saveLocation"\s*:\s*("(?:[^"\\\n]|\\.){0,999}")', re.M
)


def find(solution: Path) -> Problem:
    path = _problem_file(solution.absolute())
    if not path:
        return Problem()
    with reading(path, "a cph problem") as content:
        data = json.loads(content)
        url = data.get("url") or ""
        # A problem made by hand has the file's path as its URL, and cph's own made-up limits.
        is_local = bool(url) and urlsplit(url).scheme not in ("http", "https")
        time_ms, memory_mb = (
            max(int(data.get(key) or 0), 0) * (not is_local) or None
            for key in ("timeLimit", "memoryLimit")
        )
        if max(time_ms or 0, memory_mb or 0) > _LARGEST_LIMIT:
            raise ValueError
        refuse_too_many(path, data["tests"])
        return Problem(
            tuple(
                sample_of(f"cph test {number}", test.get("input"), test.get("output"))
                for number, test in enumerate(data["tests"], 1)
            ),
            Limits(time_ms, memory_mb, judge_at(url), data.get("interactive") is True),
        )


def _problem_file(solution: Path) -> Path | None:
    """Its name holds a hash of the solution's path, which is stale once the folder has moved."""
    beside = _named_after(solution, solution.parent / ".cph")
    digest = _digest(os.path.normpath(solution))
    if beside:
        return max(beside, key=lambda path: (digest in path.name, path.stat().st_mtime_ns))
    # A save location holds every contest's A.cpp, so there the name alone proves nothing.
    for folder, former_path in _save_locations(solution):
        saved = _named_after(solution, folder)
        for path in saved:
            if digest in path.name or _digest(former_path) in path.name:
                return path
        for path in saved:
            if _was_saved_for(path) in (solution, Path(former_path)):
                return path
    return None


def _named_after(solution: Path, folder: Path) -> list[Path]:
    """Letter case counts here: a.cpp's problem need not be A.cpp's."""
    pattern = re.compile(rf"\.{re.escape(composed(solution.name))}_[0-9a-f]{{32}}\.prob")
    return [folder / name for name in Folder(folder).all_files if pattern.fullmatch(composed(name))]


def _digest(path: str) -> str:
    return hashlib.md5(path.encode(errors="replace"), usedforsecurity=False).hexdigest()


def _was_saved_for(path: Path) -> Path | None:
    with suppress(SourceError, ValueError, LookupError, TypeError, RecursionError):
        return Path(json.loads(read_source(path))["srcPath"])
    return None


def _save_locations(solution: Path) -> Iterator[tuple[Path, str]]:
    """Each with the path that the solution had when the setting was made."""
    for project in solution.parents:
        if location := _setting(project / ".vscode" / "settings.json"):
            yield project / location, str(solution)
            # A location inside the project has moved with it.
            former = PureWindowsPath(location) if "\\" in location else Path(location)
            for root in former.parents:
                inside = project.joinpath(*former.relative_to(root).parts)
                yield inside, str(root.joinpath(*solution.relative_to(project).parts))
    for settings in (
        platformdirs.user_config_path("Code", appauthor=False, roaming=True) / "User",
        Path("~/.vscode-server/data/Machine").expanduser(),
    ):
        if location := _setting(settings / "settings.json"):
            yield Path(location), str(solution)


def _setting(settings: Path) -> str | None:
    with suppress(SourceError, ValueError):
        if is_file(settings) and (match := _SAVE_LOCATION.search(read_source(settings))):
            return str(json.loads(match[1]))
    return None
