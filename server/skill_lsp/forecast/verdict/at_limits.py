"""From the samples' runs to a verdict at the problem's limits."""

from contextlib import suppress
from dataclasses import replace

from skill_lsp.forecast.checked import Checks
from skill_lsp.forecast.inputs.inference import Evidence, specs_for
from skill_lsp.forecast.inputs.shapes import Shape
from skill_lsp.forecast.inputs.spec import NoInput
from skill_lsp.forecast.remedies import Interface, remedy
from skill_lsp.forecast.verdict.judging import judged
from skill_lsp.forecast.verdict.outcome import Outcome
from skill_lsp.forecast.verdict.trials import OutOfTime, Setting, Trial, Trials
from skill_lsp.forecast.verdict.witness import witnessed
from skill_lsp.forecast.verdict.worst import Search, is_unlikely, search

_MAY_BE_INVALID = (
    "That input may break a rule of the problem: save the worst input, and check it. "
    "If it is valid, look for an endless loop or a special case."
)


def at_the_limits(
    setting: Setting, evidence: Evidence, checks: Checks, interface: Interface
) -> Outcome:
    """Without the growth, which `with_growth` adds."""
    by_hand = remedy("input", interface)
    try:
        reads_all = all(each.is_all_read for each in checks.samples)
        trials, shape = witnessed(setting, specs_for(evidence), reads_all)
        if missing := _without_limit(trials, shape):
            reason = _ask_for(trials, missing, interface)
            return Outcome("unknown", reason, search=Search(trials), shape=shape)
    except NoInput as error:
        return Outcome("unknown", f"{error} {by_hand}")
    except OutOfTime:
        return Outcome("unknown", f"There was no time left to generate inputs. {by_hand}")
    found = search(trials, shape)
    outcome = judged(found, found.worst) if found.worst else None
    if outcome and outcome.verdict != "fits":
        return outcome
    if suspect := next((trial for trial in found.set_aside if _is_suspect(trials, trial)), None):
        found.set_aside.remove(suspect)
        found.finished.append(suspect)
        return replace(judged(found, suspect), verdict="at_risk", doubt=_MAY_BE_INVALID)
    # Other shapes may be far easier than the plain one, so their fitting would say little.
    if outcome and not any(trial.shape == shape for trial in found.set_aside):
        return outcome
    reason = "No valid input of the largest size could be built."
    if found.is_cut_short:
        reason = "There was no time left to run an input of the largest size."
    elif found.set_aside:
        reason = "The program failed on large generated inputs, but they may be invalid."
    return Outcome("unknown", f"{reason} {by_hand}", search=found)


def _is_suspect(trials: Trials, trial: Trial) -> bool:
    """Whether a run that was set aside is more likely the program's fault than the input's."""
    if trials.spec.promises or trials.is_misread(trial) or is_unlikely(trial.shape):
        return False
    if trial.run.ending in ("ok", "time"):
        return trial.timed_out
    return trials.spec.is_understood  # A bad index is what an invalid input most often causes.


def _without_limit(trials: Trials, shape: Shape) -> list[str]:
    """The numbers that need a limit before there can be a verdict."""
    spec = trials.spec
    free = [name for name in spec.parameters if name in spec.held]
    if not any(values.source for values in spec.values.values()):
        return trials.unsized or free or list(spec.values)[: not spec.has_statement]
    if unknown := [name for name in trials.unsized if len(trials.unsized) == len(spec.sizes)]:
        return unknown
    return [name for name in free[:3] if _matters(trials, shape, name)]


def _matters(trials: Trials, shape: Shape, name: str) -> bool:
    setting = trials.setting
    caps = {size: min(trials.tops[size], 30) for size in trials.spec.sizes}
    with suppress(NoInput):
        low, high = (trials.run(shape, caps | {name: top}, 60).run for top in (100, 10**6))
        is_slower = high.cpu_ms > 2 * low.cpu_ms + 8 or high.peak_kb > setting.floor_kb + 20_000
        return low.ending == "ok" and (is_slower or high.ending != "ok")
    return False


def _ask_for(trials: Trials, names: list[str], interface: Interface) -> str:
    labels = list(dict.fromkeys(trials.spec.values[name].label.strip("|") for name in names))
    how = remedy("sizes", interface, labels)
    return f"Nothing says how large {' and '.join(labels)} can be. {how}"
