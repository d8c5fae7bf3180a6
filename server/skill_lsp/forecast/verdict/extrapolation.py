"""Adds to a verdict how the cost grows, and from that an estimate for a run that was stopped."""

from dataclasses import replace

from skill_lsp.forecast.inputs.spec import NoInput
from skill_lsp.forecast.verdict.growth import measure_growth
from skill_lsp.forecast.verdict.outcome import Outcome
from skill_lsp.forecast.verdict.trials import OutOfTime
from skill_lsp.forecast.verdict.worst import shape_that_hurts
from skill_lsp.sandbox.running import Program


def with_growth(outcome: Outcome, counting: Program | None) -> Outcome:
    found, largest = outcome.search, outcome.largest
    if not found or not outcome.shape:
        return outcome
    try:
        shape = outcome.shape if found.worst else shape_that_hurts(found.trials, outcome.shape)
        grown = measure_growth(found.trials, counting, shape, found.worst)
    except (NoInput, OutOfTime):
        grown = None
    if not grown:
        return outcome
    growth = grown.growth
    if outcome.verdict in ("too_slow", "too_much_memory"):
        growth = replace(growth, limited_by="time" if outcome.verdict == "too_slow" else "memory")
    line = outcome.line if growth.line is None else growth.line
    if largest:
        is_stopped = largest.at_least
        largest = replace(largest, line=line)
        if is_stopped and (grown.time_ms > largest.time_ms or grown.memory_kb > largest.memory_kb):
            time_ms = max(grown.time_ms, largest.time_ms)
            is_memory = outcome.verdict == "too_much_memory"
            largest = replace(
                largest,
                time_ms=round(time_ms, 1),
                judge_time_ms=round(time_ms * found.trials.setting.budget.slowdown, 1),
                memory_kb=max(round(grown.memory_kb) * is_memory, largest.memory_kb),
                extrapolated=True,
                at_least=grown.memory_kb < largest.memory_kb
                if is_memory
                else time_ms == largest.time_ms,
            )
    return replace(outcome, growth=growth, largest=largest, line=line)
