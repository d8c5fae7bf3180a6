"""How the time and memory of `check --explain` grow with generated files of several shapes."""

import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator
from pathlib import Path

_SIZES = (300, 3000)  # repeats; the smaller file is about ten times a usual solution
# In a small process of its own, since a child's peak memory starts from its parent's.
_MEASURE = """import resource, subprocess, sys
subprocess.run(sys.argv[1:], stdout=subprocess.DEVNULL, check=True)
usage = resource.getrusage(resource.RUSAGE_CHILDREN)
print(1000 * (usage.ru_utime + usage.ru_stime), usage.ru_maxrss / 1024)"""


def _program(above: str, inside: str) -> str:
    return f"{above}\nint main() {{ int n, s = 0; cin >> n;\n{inside}\ncout << s; }}\n"


def _repeated(line: str, times: int) -> str:
    return "\n".join(line.replace("@", str(number)) for number in range(times))


_SHAPES: dict[str, Callable[[int], str]] = {
    "many functions": lambda n: _program(
        _repeated("int f@(int x) { return x * @; }", n), _repeated("s += f@(n);", n)
    ),
    "one long function": lambda n: _program("", _repeated("if (n > @) s += n * @ + s;", n)),
    "nested loops": lambda n: _program("", _repeated("for (int i@ = 0; i@ < n; i@++)", n) + "s++;"),
    "macro calls": lambda n: _program(
        "#define rep(i, n) for (int i = 0; i < n; i++)", _repeated("rep(k, @) s += k;", n)
    ),
    "methods": lambda n: _program(
        f"struct T {{ {_repeated('int v@; int m@() { return v@; }', n)} }} t;",
        _repeated("s += t.m@();", n),
    ),
}


def _cost(skill_lsp: str, text: str) -> tuple[float, float]:
    """Processor milliseconds and peak megabytes; the least of five runs."""
    with tempfile.TemporaryDirectory() as scratch:
        path = Path(scratch, "grown.cpp")
        path.write_text(text)
        command = [sys.executable, "-c", _MEASURE, skill_lsp, "check", "--explain", str(path)]
        runs = [map(float, subprocess.check_output(command).split()) for _ in range(5)]
    times, peaks = zip(*runs, strict=True)
    return min(times), min(peaks)


def growth_table(skill_lsp: str) -> Iterator[str]:
    """Beyond the cost of a tiny file."""
    small, large = _SIZES
    yield f"| Shape | {small:,} repeats | {large:,} repeats |\n|---|---|---|"
    least_time, least_memory = _cost(skill_lsp, _program("", "s += n;"))
    for name, shape in _SHAPES.items():
        costs = (_cost(skill_lsp, shape(size)) for size in _SIZES)
        cells = (f"{t - least_time:,.0f} ms, {m - least_memory:,.0f} MB" for t, m in costs)
        yield f"| {name} | {' | '.join(cells)} |"
