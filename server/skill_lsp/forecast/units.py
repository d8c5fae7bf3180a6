"""Times, memory and sizes as people read them."""

import math
from collections.abc import Mapping

from skill_lsp.forecast.result import Largest
from skill_lsp.static_memory.arrays import format_size

_UNITS = (("years", 31_557_600), ("days", 86_400), ("hours", 3600), ("minutes", 60))


def duration(milliseconds: float) -> str:
    seconds = milliseconds / 1000
    if seconds < 0.995:
        return f"{_rounded(max(milliseconds, 1)):,} ms"
    if seconds > 1000 * _UNITS[0][1]:
        return "1,000 years or more"
    for unit, length in _UNITS:
        if seconds >= 2 * length:
            return f"{_rounded(seconds / length):,} {unit}"
    return f"{seconds:.2g} s" if seconds < 9.95 else f"{_rounded(seconds)} s"


def kilobytes(count: int) -> str:
    return format_size(count << 10) if count else "0 KB"


def _rounded(value: float) -> int:
    """To two significant digits."""
    return round(float(f"{value:.2g}"))


def sizes(values: Mapping[str, int]) -> str:
    return ", ".join(f"{name} = {_number(value)}" for name, value in values.items())


def _number(value: int) -> str:
    power = round(math.log10(max(value, 1)))
    return f"10^{power}" if power > 6 and value == 10**power else f"{value:,}"


def judge_time(largest: Largest) -> str:
    return f"{'over' if largest.at_least else 'about'} {duration(largest.judge_time_ms)}"
