"""The command line, beside lizard and beside an earlier release."""

import shutil
import subprocess
import tempfile
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from statistics import median

from timing import EXAMPLES, LIZARD, SKILL_LSP, Row, milliseconds


def command(*words: object) -> float:
    run = partial(subprocess.run, [*map(str, words)], capture_output=True)
    return median(milliseconds(run) for _ in range(3))


def check_rows(folder: Path, name: str, earlier: Path | None) -> Iterator[Row]:
    size = f"{len(list(folder.rglob('*.cpp'))):,} {name} (ms"
    for jobs in (1, 2):
        words = "check", "--jobs", jobs, folder
        ours = command(SKILL_LSP, *words)
        yield f"check --jobs {jobs}, {size}; lizard)", ours, command(LIZARD, "-t", jobs, folder)
        if earlier and jobs == 1:
            yield f"check --jobs {jobs}, {size}; earlier release)", ours, command(earlier, *words)


def class_rows(folder: Path) -> Iterator[Row]:
    files, authors = sorted(folder.rglob("*.cpp")), sorted(folder.iterdir())
    ours, theirs = command(SKILL_LSP, "check", files[0]), command(LIZARD, files[0])
    yield "check, one file (ms; lizard)", ours, theirs
    size = f"{len(files):,} files (ms)"
    yield f"check --explain, {size}", command(SKILL_LSP, "check", "--explain", folder), None
    yield f"profile with shared work, {size}", command(SKILL_LSP, "profile", *authors), None
    with tempfile.TemporaryDirectory() as scratch:
        page = Path(scratch, "report.html")
        yield f"report, {size}", command(SKILL_LSP, "report", *authors, "-o", page), None
        archive = shutil.make_archive(str(Path(scratch, "class")), "zip", folder)
        yield f"profile of a zip file, {size}", command(SKILL_LSP, "profile", archive), None


def forecast_rows() -> Iterator[Row]:
    for name, verdict in (("shortest_paths", "fits"), ("two_sum_loops", "too slow")):
        example = EXAMPLES / f"{name}.cpp"
        yield f"forecast, {verdict} (ms)", command(SKILL_LSP, "forecast", example), None
