"""Runs a solution on its samples: a pass or a fail for each, or the reason why they say nothing."""

import re
import signal
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from skill_lsp.forecast.answers import Comparison, Tolerance, compare
from skill_lsp.forecast.result import Fault, Measured, SampleResult
from skill_lsp.forecast.samples import MOST_SAMPLES, Sample
from skill_lsp.sandbox.errors import ForecastError
from skill_lsp.sandbox.runs import Run, RunLimits
from skill_lsp.sandbox.sanitizer import sanitize
from skill_lsp.sandbox.workbench import Workbench
from skill_lsp.shortening import cut

INTERACTIVE = (
    "The program is interactive: it waits for a judge's replies, which a sample cannot give."
)
_SHOWN_CHARACTERS = 2000
_SANITIZER_MS = 1000
_QUICK_MS = 200  # A sample that takes longer than this is not worth the sanitizer's time.
_SAYS_INTERACTIVE = re.compile(
    r"(?:this|it) is an interactive|(?:problem|task) is interactive|インタラクティブな問題"
    r"|интерактивная задача|^[# ]*interaction(?: protocol)? *$",
    re.I | re.M,
)
_QUERY = re.compile(rb"^\? ", re.M)
_FINAL_ANSWER = re.compile(rb"^! ?", re.M)


@dataclass(frozen=True)
class Checked:
    """One sample's run on the optimised build."""

    sample: Sample
    run: Run
    comparison: Comparison | None  # None: no output is expected, or the run went wrong.
    failure: ForecastError | None  # Its kind is crash, time, memory or output; it has the line.

    @property
    def passed(self) -> bool | None:
        if self.failure or self.comparison == "failed":
            return False
        return True if self.comparison == "passed" else None

    @property
    def result(self) -> SampleResult:
        sample = self.sample
        got = self.run.output[: 4 * _SHOWN_CHARACTERS + 4].decode(errors="replace")
        return SampleResult(
            sample.name,
            self.passed,
            cut(sample.input, _SHOWN_CHARACTERS),
            sample.output and cut(sample.output, _SHOWN_CHARACTERS),
            cut(got, _SHOWN_CHARACTERS),
            str(self.failure) if self.failure else None,
        )

    @property
    def measured(self) -> Measured:
        matches = None if self.comparison is None else self.comparison == "passed"
        return Measured(self.sample.name, round(self.run.cpu_ms, 1), self.run.peak_kb, matches)


@dataclass(frozen=True)
class Checks:
    samples: tuple[Checked, ...]  # Up to the first that ran out of time, memory or output.
    notes: tuple[str, ...]


def check_samples(
    bench: Workbench, samples: Sequence[Sample], limits: RunLimits, statement: str | None = None
) -> Checks:
    """Raises `ForecastError` if the program does not compile or the runs say nothing about it."""
    if statement and _says_interactive(statement):
        raise ForecastError("interactive", INTERACTIVE)
    program = bench.program("optimised")
    tolerance = Tolerance.of(statement, bench.solution.judge_name)
    checked = []
    for sample in samples[:MOST_SAMPLES]:
        run = program.run(_stdin(sample), limits)
        comparison = None
        if sample.output is not None and run.ending == "ok":
            got = run.output.decode(errors="replace")
            comparison = compare(sample.output, got, sample.input, tolerance)
        checked.append(Checked(sample, run, comparison, program.failure(run)))
        if run.ending not in ("ok", "crash"):  # Each of these takes seconds.
            break
    _refuse_another_solutions(checked)
    for each in checked:
        _refuse_meaningless(each, bench)
    notes = [*bench.notes, *_notes(checked, tolerance)]
    if len(samples) > MOST_SAMPLES:
        notes.append(f"Only the first {MOST_SAMPLES} samples were run.")
    return Checks(tuple(checked), tuple(dict.fromkeys(notes)))


def sample_faults(bench: Workbench, checks: Checks) -> tuple[Fault, ...]:
    """What the sanitizers find on the samples, each kind once on a line."""
    faults: dict[tuple[str, int | None], Fault] = {}
    for each in checks.samples:
        if each.run.ending not in ("ok", "crash") or each.run.cpu_ms > _QUICK_MS:
            continue
        for found in sanitize(bench, _stdin(each.sample), RunLimits(_SANITIZER_MS)):
            fault = Fault(found.kind, found.text, found.line, each.sample.name)
            faults.setdefault((found.kind, found.line), fault)
    return tuple(faults.values())


def _says_interactive(statement: str) -> bool:
    lines = re.sub(r"</?(?:h\d|div)\b[^<>]{0,200}>|\r", "\n", statement)
    return bool(_SAYS_INTERACTIVE.search(re.sub(r"<[^<>]{0,200}>|\*", "", lines)))


def _stdin(sample: Sample) -> bytes:
    return sample.input.encode(errors="replace")


def _refuse_another_solutions(checked: list[Checked]) -> None:
    """Samples that no file name ties to this solution count only if the solution bears them out."""
    first = checked[0]
    if not first.sample.shared_in:
        return
    fitting = [each for each in checked if _reads_it_all(each)]
    if all(each.passed for each in checked) or any(each.passed is not False for each in fitting):
        return
    odd = next(each for each in checked if not each.passed)
    what = "fails" if odd.passed is False else "does not fit"
    raise ForecastError(
        "samples",
        f"{first.sample.shared_in} may belong to another solution in this folder, and this one "
        f"{what} {odd.sample.name}. If that sample is this solution's, give it with --input, or "
        "keep the solution's samples in a folder named after it.",
    )


def _reads_it_all(each: Checked) -> bool:
    reading = each.run.reading
    return not reading.misread and not _stdin(each.sample)[reading.consumed :].strip()


def _refuse_meaningless(each: Checked, bench: Workbench) -> None:
    run, name = each.run, each.sample.name
    if run.status == -signal.SIGSYS:  # A judge may well allow it.
        raise ForecastError("crash", f"On {name}: {each.failure}")
    words = bench.solution.code.words
    flushes = not {"flush", "fflush", "endl"}.isdisjoint(words)
    asks = _QUERY.search(run.output) and flushes and (run.reading.wanted_more or not each.passed)
    if asks or (flushes and _QUERY.search(run.output) and _FINAL_ANSWER.search(run.output)):
        raise ForecastError("interactive", INTERACTIVE)
    is_blank = not each.sample.input.strip()
    if (
        each.failure
        and run.reading.wanted_more
        and not (each.failure.kind == "crash" and _loops_to_end(words))
    ):
        if run.output and ("flush" in words or "fflush" in words):
            raise ForecastError("interactive", INTERACTIVE)
        raise ForecastError(
            "input",
            f"On {name}: {each.failure} It reads past the end of the sample: the sample may be "
            "incomplete, or the program interactive.",
            each.failure.line,
        )
    if is_blank and run.reading.wanted_more and not each.passed:
        raise ForecastError("input", f"{name} is empty, but the program reads input.")
    if not is_blank and not run.reading.consumed and not each.failure:
        raise ForecastError(
            "input",
            f"The program ended without reading any of {name}, so there is nothing to measure. "
            "It should read the standard input, or a file that it opens with freopen or ifstream.",
        )


def _loops_to_end(words: list[str]) -> bool:
    """Whether meeting the end of the input is the program's way to stop."""
    return bool(re.search(r"while \( (?:~ )?(?:std :: )?(?:cin >>|scanf|getline)", " ".join(words)))


def _notes(checked: list[Checked], tolerance: Tolerance) -> Iterator[str]:
    if files := checked[0].run.files:
        yield (
            f"The program opens {' and '.join(files)}, given here in place of the standard "
            "streams. Check that the problem asks for files: most judges provide none."
        )
    if unsure := [each.sample.name for each in checked if each.comparison == "unsure"]:
        reason = "allows" if tolerance.several_answers else "may allow"
        yield (
            f"The output on {', '.join(unsure)} differs from the expected one, but the problem "
            f"{reason} several answers: check it yourself."
        )
    for each in checked:
        if each.comparison != "failed":
            continue
        if each.run.reading.misread or not _reads_it_all(each):
            yield f"The program does not read all of {each.sample.name}: check the input's format."
        elif tolerance.several_answers is None and len(each.run.output.split()) > 1:
            yield "If the problem allows several answers, give its statement so that this is known."
        break
    if checked[0].sample.shared_in and not all(each.passed for each in checked):
        yield f"{checked[0].sample.shared_in} may belong to another solution in this folder."
