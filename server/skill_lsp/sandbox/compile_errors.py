"""Reads g++'s messages."""

import re

from skill_lsp.sandbox.bubblewrap import Finished
from skill_lsp.sandbox.errors import ForecastError, Need
from skill_lsp.sandbox.headers import about_missing
from skill_lsp.sandbox.toolchain import COMPILE_SECONDS

_ERROR = re.compile(r"^(.+?):(\d+):(?:\d+:)? (?:fatal )?error: (.*)", re.M)
# For an error in a header, the solution's line is given only as what led there.
_ORIGIN = re.compile(
    r"^solution\.cpp:(\d+):\d+: +required from here|from solution\.c(?:pp)?:(\d+)[:,]", re.M
)
_UNDECLARED = re.compile(r"error: '(\w+)' (?:was not declared|does not name a type|undeclared)")
_CLASH = re.compile(
    r"error: (?:'.*?(\w+)(?: \[.*|\(.*| \{ \})?' redeclared as different kind"
    r"|conflicting declaration '(?:using (\w+) .*|.*?(\w+))')"
    r"(?s:.*?)^/usr/include/(?!c\+\+)\S+ note: previous declaration",
    re.M,
)


def compile_error(result: Finished) -> ForecastError:
    if result.status is None:
        return ForecastError("compile", f"Compiling took more than {COMPILE_SECONDS} s.")
    if re.search("relocation (truncated|overflow)", result.stderr):
        return ForecastError("memory", "The static arrays exceed 2 GB, so the program cannot link.")
    if re.search(r"undefined reference to .main'", result.stderr):
        return ForecastError("compile", "Compile error: the program has no main function.")
    error = _ERROR.search(result.stderr)
    if not error or "undefined reference" in result.stderr:
        cause = re.search(r"(?:undefined reference|error: |out of memory).*", result.stderr)
        reason = cause[0].removeprefix("error: ") if cause else result.stderr.strip()
        return ForecastError("compile", f"Compile error: {reason[:300]}")
    file, line, reason = error[1], int(error[2]), error[3][:300]
    need: Need | None = None
    if missing := re.match(r"(.*): No such file", reason):
        reason, need = f"{reason}. {about_missing(missing[1])}", "headers"
    if not file.startswith("solution."):
        reason = f"in {file.rpartition('/')[2]}, line {line}: {reason}"
        if not (origin := _ORIGIN.search(result.stderr)):
            return ForecastError("compile", f"Compile error {reason}", need=need)
        line = int(origin[1] or origin[2])
    return ForecastError("compile", f"Compile error on line {line}: {reason}", line - 1, need)


def undeclared_name(result: Finished) -> str | None:
    match = _UNDECLARED.search(result.stderr)
    return match[1] if match else None


def linux_only_name(result: Finished) -> str | None:
    """A global of the solution's, such as `index`, that clashes with one of the C library's."""
    match = _CLASH.search(result.stderr)
    return next(filter(None, match.groups())) if match else None
