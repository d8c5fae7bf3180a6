"""The files around a solution named A.cpp."""

from contextlib import suppress

import msgpack

from skill_lsp.forecast.samples import MOST_SAMPLES, find_problem
from skill_lsp.sandbox.errors import ForecastError

from .files import joined, split, written

_PROBLEM = f".A.cpp_{'0' * 32}.prob"
_CPH = (
    b'{"url": "https://atcoder.jp/x", "timeLimit": 2000, "memoryLimit": 256, "srcPath": "A.cpp",'
    b' "tests": [{"input": "1", "output": "2"}]}'
)
SEEDS = [
    joined(files)
    for files in (
        {f".cph/{_PROBLEM}": _CPH},
        {".vscode/settings.json": b'{"cph.general.saveLocation": "s"}', f"s/{_PROBLEM}": _CPH},
        {"A.testcases": msgpack.packb({0: {"input": "1", "output": "2"}, 1: {"input": "3"}})},
        {"A.cpp__tests": b'[{"test": "1", "correct_answers": ["2"]}]'},
        {"A_1.in": b"1\r\n", "A_1.ans": "2".encode("utf-16"), "A1.cpp": b"", "input_A_2.txt": b"3"},
        {"test/sample-1.in": b"1", "test/sample-1.out": b"2", "in/01.txt": b"1", "B.cpp": b""},
        {"A.cpp": b'// Time Limit: 2000 ms\n// URL: http://a.b/\nf("herd");', "herd.in": b"1"},
    )
]


def check(data: bytes) -> None:
    with written(split(data)) as folder, suppress(ForecastError):
        problem = find_problem(folder / "A.cpp")
        assert len(problem.samples) <= MOST_SAMPLES + 1
        assert all("\r" not in each.input + (each.output or "") for each in problem.samples)
        assert 0 <= (problem.limits.time_ms or 0) <= 10**9
