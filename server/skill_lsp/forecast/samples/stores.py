"""Tools that keep all of a solution's samples in one file."""

import json
from pathlib import Path

from skill_lsp.forecast.samples.folders import Folder
from skill_lsp.forecast.samples.problem import Sample
from skill_lsp.forecast.samples.reading import (
    MOST_STORED_TESTS,
    reading,
    refuse_too_many,
    sample_of,
)

_SUBFOLDERS = ("testcases", "tests", "test", "TestCases")


def competitest(solution: Path, home: Folder) -> list[Sample]:
    if not (path := _first_file(home, f"{solution.stem}.testcases")):
        return []
    import msgpack

    with reading(path, f"a competitest store of up to {MOST_STORED_TESTS:,} tests") as content:
        # The library makes room for as many elements as a list claims to have.
        most = MOST_STORED_TESTS
        tests = msgpack.unpackb(content, strict_map_key=False, max_array_len=most, max_map_len=most)
        # Lua writes a table numbered from 1 as a list.
        numbered = enumerate(tests, 1) if isinstance(tests, list) else sorted(tests.items())
        return [
            sample_of(f"{path.name} test {key}", test.get("input"), test.get("output"))
            for key, test in numbered
        ]


def fast_olympic(solution: Path, home: Folder) -> list[Sample]:
    """Sublime Text's CppFastOlympicCoding."""
    names = (f"{solution.name}{ending}" for ending in (":tests", "__tests", "_tests"))
    if not (path := _first_file(home, *names)):
        return []
    with reading(path, "a FastOlympicCoding store") as content:
        tests = json.loads(content)
        refuse_too_many(path, tests)
        return [
            sample_of(
                f"{path.name} test {number}",
                test["test"],
                next(iter(test.get("correct_answers") or ()), None),
            )
            for number, test in enumerate(tests, 1)
        ]


def _first_file(home: Folder, *names: str) -> Path | None:
    folders = (home, *(home / name for name in _SUBFOLDERS))
    return next(filter(None, (folder.file(name) for folder in folders for name in names)), None)
