"""Samples that say nothing about a solution: another's, or those of an interactive problem."""

import re
import signal

from skill_lsp.forecast.checked import Checked
from skill_lsp.forecast.statement.reading import read_statement
from skill_lsp.sandbox.errors import ForecastError

INTERACTIVE = (
    "The program is interactive: it waits for a judge's replies, which a sample cannot give."
)
_SAYS_INTERACTIVE = re.compile(
    r"(?:this|it) is an interactive|(?:problem|task) is interactive|インタラクティブな問題"
    r"|интерактивная задача|^[# ]*interaction(?: protocol)? *$",
    re.I | re.M,
)
_LOOPS_TO_END = re.compile(r"while \( (?:~ )?(?:std :: )?(?:cin >>|scanf|getline)")
_QUERY = re.compile(rb"^\? ", re.M)
_FINAL_ANSWER = re.compile(rb"^! ?", re.M)


def says_interactive(statement: str) -> bool:
    return bool(_SAYS_INTERACTIVE.search(read_statement(statement).whole.replace("*", "")))


def refuse_another_solutions(checked: list[Checked]) -> None:
    """Samples that no file name ties to this solution count only if the solution bears them out."""
    folder = checked[0].sample.shared_in
    if not folder or all(each.passed for each in checked):
        return
    if any(each.fits_the_format and each.passed is not False for each in checked):
        return
    odd = next(each for each in checked if not each.passed)
    what = "fails" if odd.passed is False else "does not fit"
    raise ForecastError(
        "samples",
        f"{folder} may belong to another solution in this folder, and this one "
        f"{what} {odd.sample.name}.",
        need="own-sample",
    )


def refuse_meaningless(each: Checked, words: list[str]) -> None:
    """`words` are the program's."""
    run, name = each.run, each.sample.name
    if run.status == -signal.SIGSYS:  # A judge may well allow it.
        raise ForecastError("crash", f"On {name}: {each.failure}")
    if _is_interactive(each, words):
        raise ForecastError("interactive", INTERACTIVE)
    is_blank = not each.sample.input.strip()
    if is_blank and run.reading.wanted_more and not each.passed:
        raise ForecastError("input", f"{name} is empty, but the program reads input.")
    if not is_blank and not run.reading.consumed and not each.failure:
        raise ForecastError(
            "input",
            f"The program ended without reading any of {name}, so there is nothing to measure. "
            "It should read the standard input, or a file that it opens with freopen or ifstream.",
        )


def _is_interactive(each: Checked, words: list[str]) -> bool:
    run = each.run
    flushes = "flush" in words or "fflush" in words
    if (flushes or "endl" in words) and _QUERY.search(run.output):
        return bool(run.reading.wanted_more or not each.passed or _FINAL_ANSWER.search(run.output))
    return flushes and bool(run.output) and fails_past_the_end(each, words)


def fails_past_the_end(each: Checked, words: list[str]) -> bool:
    """Whether the run went wrong after it asked for more input than the sample holds."""
    if not each.failure or not each.run.reading.wanted_more:
        return False
    # For some programs, meeting the end of the input is the way to stop.
    return each.failure.kind != "crash" or not _LOOPS_TO_END.search(" ".join(words))
