"""Finds the solutions under a folder."""

import os
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    from pathspec import GitIgnoreSpec

ENDINGS = (".c", ".cc", ".cp", ".cpp", ".cxx", ".c++")
# CMake leaves test programs with a `main` in every build folder.
_GENERATED = "CMakeFiles"


class Solution(NamedTuple):
    path: str  # as given, or as found under a given folder
    content: str | bytes | None = None  # if it is not to be read from `path`
    problem: str | None = None  # why it cannot be read


class _Rules(NamedTuple):
    """One .gitignore."""

    folder: str  # absolute, with a final slash
    patterns: "GitIgnoreSpec"


def walk(folder: str) -> Iterator[Solution]:
    """In order of name, leaving out hidden and ignored entries and links to folders.

    Such a link may loop, or lead into another author's folder.
    """
    real = Path(os.path.realpath(folder))
    pending: list[Solution | tuple[str, str, list[_Rules]]] = [
        (folder, _with_slash(real), _outer_rules(real))
    ]
    while pending:
        item = pending.pop()
        if isinstance(item, Solution):
            yield item
        else:
            pending += reversed(list(_entries(*item)))


def _entries(
    folder: str, real: str, rules: list[_Rules]
) -> Iterator[Solution | tuple[str, str, list[_Rules]]]:
    try:
        with os.scandir(folder) as listing:
            entries = {entry.name: entry for entry in listing}
    except OSError as error:
        yield Solution(folder, problem=f"cannot read the folder: {error.strerror}")
        return
    if ".git" in entries:
        rules = []
    if ".gitignore" in entries:
        rules = rules + _read_rules(real)
    for name, entry in sorted(entries.items()):
        if name.startswith(".") or name == _GENERATED:
            continue
        if entry.is_dir(follow_symlinks=False):
            if not _is_ignored(f"{real}{name}/", rules):
                yield entry.path, f"{real}{name}/", rules
        elif name.lower().endswith(ENDINGS) and not _is_ignored(real + name, rules):
            yield Solution(entry.path, problem=_problem(entry))


def _problem(entry: os.DirEntry[str]) -> str | None:
    try:
        if entry.is_file():
            return None
        entry.stat()
    except OSError as error:
        return f"cannot read the file: {error.strerror}"
    return "not a regular file"  # Opening a pipe would wait for ever.


def _with_slash(folder: Path) -> str:
    return folder.as_posix().rstrip("/") + "/"


def _outer_rules(folder: Path) -> list[_Rules]:
    """From the top of the enclosing repository down; none if they ignore `folder` itself."""
    rules: list[_Rules] = []
    for parent in folder.parents:
        rules = _read_rules(_with_slash(parent)) + rules
        if os.path.lexists(parent / ".git"):
            return [] if _is_ignored(_with_slash(folder), rules) else rules
    return []


def _read_rules(folder: str) -> list[_Rules]:
    path = Path(folder, ".gitignore")
    try:
        lines = path.read_text("utf-8-sig", "surrogateescape").split("\n") if path.is_file() else []
    except OSError:
        return []
    if not lines:
        return []
    from pathspec import GitIgnoreSpec

    patterns = GitIgnoreSpec([])
    for line in lines:
        with suppress(ValueError):  # Git, too, passes over a malformed pattern.
            patterns += GitIgnoreSpec.from_lines([line])
    return [_Rules(folder, patterns)]


def _is_ignored(path: str, rules: list[_Rules]) -> bool:
    for folder, patterns in reversed(rules):
        verdict = patterns.check_file(path.removeprefix(folder)).include
        if verdict is not None:
            return verdict
    return False
