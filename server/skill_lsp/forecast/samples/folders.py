"""Finds files by name as Windows and macOS do, where letter case and the form of an accent are
no part of it."""

import os
import re
from pathlib import Path

from skill_lsp.file_names import folded

# What systems and editors leave beside a file.
_LITTER = re.compile(r"^\.|~$|\.bak$|:Zone\.Identifier$|^(?:Thumbs\.db|desktop\.ini)$", re.I)


def is_file(path: Path) -> bool:
    """Unlike `Path.is_file`, it never raises, as for a name that is too long."""
    return os.path.isfile(path)  # noqa: PTH113


class Folder:
    """Listed once. It is empty if it cannot be listed."""

    def __init__(self, path: Path) -> None:
        self.path = path
        try:
            with os.scandir(path) as listing:
                are_files = {
                    entry.name: is_file(Path(entry)) if entry.is_symlink() else entry.is_file()
                    for entry in listing
                }
        except (OSError, ValueError):
            are_files = {}
        names = sorted(are_files)
        self._names = {folded(name): name for name in names} | {name: name for name in names}
        self.all_files = [name for name in names if are_files[name]]
        self.files = [name for name in self.all_files if not _LITTER.search(name)]
        self._folders: dict[str, Folder] = {}

    def __truediv__(self, below: str) -> "Folder":
        name, _, rest = below.partition("/")
        name = self._spelled(name)
        if name not in self._folders:
            self._folders[name] = Folder(self.path / name)
        return self._folders[name] / rest if rest else self._folders[name]

    def file(self, name: str) -> Path | None:
        name = self._spelled(name)
        return self.path / name if name in self._names and is_file(self.path / name) else None

    def _spelled(self, name: str) -> str:
        return self._names.get(name) or self._names.get(folded(name), name)
