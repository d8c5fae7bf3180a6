"""Adds to a verdict how the cost grows, and from that an estimate for a run that was stopped."""

import math
from dataclasses import replace

from skill_lsp.forecast.inputs.spec import NoInput
from skill_lsp.forecast.result import Growth
from skill_lsp.forecast.verdict.growth import Grown, measure_growth
from skill_lsp.forecast.verdict.outcome import Outcome, verdict_for
from skill_lsp.forecast.verdict.trials import OutOfTime, Setting
from skill_lsp.forecast.verdict.worst import is_unlikely, shape_that_hurts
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
    line = outcome.line if growth.line is None else growth.line
    outcome = replace(outcome, line=line)
    if largest:
        outcome = replace(outcome, largest=replace(largest, line=line))
        if largest.at_least:
            outcome = _run_to_its_end(outcome, grown, found.trials.setting)
        elif found.is_shrunk and outcome.verdict in ("fits", "at_risk"):
            outcome = _at_the_typed_sizes(outcome, growth, found.trials.setting)
    if outcome.largest and outcome.verdict != "fits":
        budget = found.trials.setting.budget
        is_memory = outcome.largest.is_about_memory(
            outcome.verdict, budget.time_ms, budget.memory_mb
        )
        growth = replace(growth, limited_by="memory" if is_memory else "time")
    return replace(outcome, growth=growth)


def _run_to_its_end(outcome: Outcome, grown: Grown, setting: Setting) -> Outcome:
    largest = outcome.largest
    assert largest
    if grown.time_ms <= largest.time_ms and grown.memory_kb <= largest.memory_kb:
        return outcome
    time_ms = max(grown.time_ms, largest.time_ms)
    is_memory = outcome.verdict == "too_much_memory"
    largest = replace(
        largest,
        time_ms=round(time_ms, 1),
        judge_time_ms=round(time_ms * setting.budget.slowdown, 1),
        memory_kb=max(round(grown.memory_kb) * is_memory, largest.memory_kb),
        extrapolated=True,
        at_least=grown.memory_kb < largest.memory_kb if is_memory else time_ms == largest.time_ms,
    )
    return replace(outcome, largest=largest)


def _at_the_typed_sizes(outcome: Outcome, growth: Growth, setting: Setting) -> Outcome:
    """The user asked for more than can be generated. Where a statement seems to, it has more
    likely been misread."""
    largest, names = outcome.largest, (growth.variable, *growth.together)
    assert largest
    typed = {
        size.name: size.value
        for size in outcome.sizes
        if size.name in names and size.source in ("given", "comment")
    }
    ratio = typed.get(growth.variable, 0) / largest.sizes.get(growth.variable, math.inf)
    if ratio <= 1 or (outcome.shape and is_unlikely(outcome.shape)):
        return outcome
    time_ms = largest.time_ms * ratio**growth.exponent
    memory_kb = round(largest.memory_kb * ratio ** (growth.memory_exponent or 0))
    judge_ms = round(time_ms * setting.budget.slowdown, 1)
    largest = replace(
        largest,
        sizes={**largest.sizes, **typed},
        time_ms=round(time_ms, 1),
        judge_time_ms=judge_ms,
        memory_kb=memory_kb,
        extrapolated=True,
    )
    verdict = verdict_for(setting.budget, judge_ms, memory_kb)
    doubt = outcome.doubt if verdict == outcome.verdict else None
    return replace(outcome, verdict=verdict, largest=largest, doubt=doubt)
