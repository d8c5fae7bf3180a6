"""The address of a solution's problem, as the cph extension stores it."""

import json
import re
from contextlib import suppress
from pathlib import Path

from skill_lsp.file_names import composed
from skill_lsp.source.limits import FILE_BYTES

FOLDER = ".cph"


def solution_name(stored: str) -> str:
    match = re.fullmatch(r"\.(.+)_[0-9a-f]{32}\.prob", stored)
    return match[1] if match else ""


def url_in(content: bytes) -> str | None:
    with suppress(ValueError, LookupError, TypeError, RecursionError):
        url = json.loads(content)["url"]
        if isinstance(url, str) and url.startswith("http"):  # One made by hand has a path.
            return url
    return None


def urls_beside(folder: Path) -> dict[str, str | None]:
    """By the solution's name. Of two for one name, the newer counts."""
    urls = {}
    with suppress(OSError):
        stored = [path for path in (folder / FOLDER).iterdir() if path.is_file()]
        for path in sorted(stored, key=lambda path: path.stat().st_mtime_ns):
            with path.open("rb") as file:
                urls[solution_name(composed(path.name))] = url_in(file.read(FILE_BYTES))
    return urls
