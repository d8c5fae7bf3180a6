"""The verdict that the worst run of a search earns, with the doubts about it."""

from contextlib import suppress
from dataclasses import replace

from skill_lsp.forecast.inputs.guesses import numbers_seen
from skill_lsp.forecast.inputs.spec import NoInput
from skill_lsp.forecast.result import TOO_SLOW, Largest, Size
from skill_lsp.forecast.verdict.outcome import Outcome, verdict_for
from skill_lsp.forecast.verdict.trials import OutOfTime, Trial
from skill_lsp.forecast.verdict.worst import STOP_AT, Search, is_unlikely

_NARROW = "That is too close to call: the judge's machine and tests differ from these."


def judged(found: Search, worst: Trial) -> Outcome:
    trials, run = found.trials, worst.run
    setting, spec = trials.setting, trials.spec
    failure = setting.program.failure(run)
    line = failure.line if failure else None
    memory_kb = max(setting.memory_kb(each.run) for each in found.finished)
    if run.ending == "memory":
        memory_kb = max(memory_kb, 2 * setting.budget.memory_mb << 10)
    largest = Largest(
        trials.sizes_of(worst),
        worst.shape.described(spec),
        round(run.cpu_ms, 1),
        memory_kb,
        False,
        line,
        round(run.cpu_ms * setting.budget.slowdown, 1),
        run.ending in ("time", "memory"),
    )
    sizes = {
        each.label: Size(each.label, trials.spec.limits[1][name], each.source)
        for name, each in spec.values.items()
        if each.source and name in spec.limits[1] and each.label and not each.slot.is_repeated
    }
    verdict = verdict_for(setting.budget, largest.judge_time_ms, memory_kb)
    outcome = Outcome(
        verdict,
        line=line,
        sizes=tuple(sizes.values()),
        largest=largest,
        notes=tuple(_notes(found)),
        search=found,
        shape=worst.shape,
    )
    if run.ending in ("crash", "stack", "output"):
        return replace(outcome, verdict="crashes", reason=str(failure), shape=None)
    if run.ending == "time" and verdict == "at_risk" and found.strain(worst) > 1:
        outcome = replace(outcome, verdict="too_slow")  # It had not finished at the limit.
    if outcome.verdict == "at_risk":
        return replace(outcome, doubt=_NARROW)
    if outcome.verdict != "fits" and (doubt := _doubt(found, worst)):
        return replace(outcome, verdict="at_risk", doubt=doubt)
    return outcome


def _doubt(found: Search, worst: Trial) -> str | None:
    """Why a run over the limit may not be one that the judge has."""
    trials = found.trials
    if worst.shape.is_guess:
        return "That is only if the values can be far larger than the samples': give their limits."
    if is_unlikely(worst.shape):
        return "That input is built against unordered_map. Use map, or a hash with a random seed."
    if trials.unsized:
        seen = {name: max(numbers_seen(trials.spec.values[name])) for name in trials.unsized}
        with suppress(NoInput, OutOfTime):
            held = trials.run(worst.shape, seen, STOP_AT * trials.setting.budget.time_here_ms)
            if found.strain(held) > TOO_SLOW:
                return None
        return "That rests on a size that was only assumed: give its limit."
    return None


def _notes(found: Search) -> list[str]:
    trials, notes = found.trials, []
    if trials.unsized:
        assumed = {trials.spec.values[name].label: trials.tops[name] for name in trials.unsized}
        listed = " and ".join(f"{label} ≤ {top:,}" for label, top in assumed.items())
        notes.append(f"No limit was given for every size, so {listed} was assumed.")
    if found.is_shrunk:
        notes.append(
            "The limits allow an input of over 4 million values, so a smaller one was used."
        )
    if found.is_cut_short:
        notes.append("The time for this command ran out before every shape of input was tried.")
    if found.set_aside:
        shapes = "; ".join(dict.fromkeys(t.shape.described(trials.spec) for t in found.set_aside))
        notes.append(f"Not counted, as they may be invalid: inputs on which it failed ({shapes}).")
    return notes
