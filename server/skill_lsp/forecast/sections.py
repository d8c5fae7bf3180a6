"""The evidence behind a verdict, as the tables that the terminal and the editors show."""

from collections.abc import Iterator
from dataclasses import dataclass

from skill_lsp.forecast.result import Forecast
from skill_lsp.forecast.units import duration, judge_time, kilobytes, sizes
from skill_lsp.shortening import cut
from skill_lsp.static_memory.arrays import format_size

_SOURCES = {
    "given": "as given",
    "statement": "from the statement",
    "comment": "from a comment",
    "arrays": "from the program's array bounds",
}
_OUTCOMES = {True: "passed", False: "wrong answer", None: "ran; no output is expected"}
_SHOWN_CHARACTERS = 70


@dataclass(frozen=True)
class Row:
    label: str
    value: str
    line: int | None = None  # Where a click leads.


@dataclass(frozen=True)
class Section:
    heading: str
    rows: tuple[Row, ...]


def sections(result: Forecast) -> list[Section]:
    """The evidence, most important first. `result.warnings` and `result.notes` follow it."""
    hot = (
        Row(f"Line {each.line + 1}", f"{each.count:,}×  {_one_line(each.text)}", each.line)
        for each in result.hot_lines
        if each.count > 1
    )
    tried = "The largest input"
    if result.inputs_tried > 1:
        tried = f"The worst of {result.inputs_tried} kinds of generated input"
    found = [
        Section("Samples", tuple(_samples(result))),
        Section(tried, tuple(_largest(result))),
        Section("Forecast for the judge's own tests (80% range)", tuple(_predicted(result))),
        Section(f"Most-executed lines, on {result.traced_sample}", tuple(hot)),
    ]
    return [section for section in found if section.rows]


def _one_line(text: str) -> str:
    return cut(" ⏎ ".join(text.strip().splitlines()) or "(nothing)", _SHOWN_CHARACTERS)


def _samples(result: Forecast) -> Iterator[Row]:
    for sample in result.samples:
        outcome = "differs, but may be right too" if sample.is_unsure else _OUTCOMES[sample.passed]
        yield Row(sample.name, sample.failure or outcome)
        if sample.is_unsure or (sample.passed is False and not sample.failure):
            yield Row("  input", _one_line(sample.input))
            yield Row("  expected", _one_line(sample.expected or ""))
            yield Row("  got", _one_line(sample.got))
    measured = result.measured
    yield Row("Slowest, here", f"{duration(measured.time_ms)}, {kilobytes(measured.memory_kb)}")
    if result.static_bytes:
        yield Row("Static arrays", format_size(result.static_bytes))


def _largest(result: Forecast) -> Iterator[Row]:
    if not (largest := result.largest):
        return
    for source, origin in _SOURCES.items():
        if known := {size.name: size.value for size in result.sizes if size.source == source}:
            yield Row("Limits", f"{sizes(known).replace('=', '≤')} ({origin})")
    yield Row("Input", "; ".join(filter(None, (sizes(largest.sizes), largest.shape))))
    how = ", extrapolated from smaller inputs" * largest.extrapolated
    how += ", when it was stopped" * largest.at_least
    yield Row("Here", f"{duration(largest.time_ms)}, {kilobytes(largest.memory_kb)}{how}")
    yield Row(f"On {result.judge}", judge_time(largest), largest.line)


def _predicted(result: Forecast) -> Iterator[Row]:
    if not (predicted := result.forecast) or result.verdict not in ("fits", "at_risk"):
        return
    low, mid, high = map(duration, predicted.time_ms)
    yield Row("Time", f"{low} to {high}, median {mid} ({predicted.time_judge})")
    low, mid, high = map(kilobytes, predicted.memory_kb)
    yield Row("Memory", f"{low} to {high}, median {mid} ({predicted.memory_judge})")
