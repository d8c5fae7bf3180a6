"""The judge and limits from what tools leave besides samples, such as a header comment."""

import re
from contextlib import suppress
from pathlib import Path
from urllib.parse import urlsplit

from skill_lsp.forecast.samples.folders import is_file
from skill_lsp.forecast.samples.problem import Limits
from skill_lsp.forecast.samples.reading import as_judged
from skill_lsp.source.files import read_source
from skill_lsp.source.judges import ATCODER, JUDGES
from skill_lsp.source.limits import SourceError

_HEADER_CHARACTERS = 1500
# An address without a label is as often where a library was tested, or copied from.
_LABELLED = r"^[ \t/*]+{}[ \t]*:[ \t]*{}"
_URL = re.compile(
    _LABELLED.format("(?:problem|(?:problem )?(?:url|link)|task)", r"(https?://\S+)"), re.I | re.M
)
_TIME = re.compile(_LABELLED.format("time ?limit", r"([1-9]\d{2,5}) ?ms"), re.I | re.M)
_MEMORY = re.compile(_LABELLED.format("memory ?limit", r"([1-9]\d{0,4}) ?Mi?B"), re.I | re.M)
# Only AtCoder has it, but a template for every judge includes it on a condition.
_ATCODER_LIBRARY = re.compile(r"^#include\s*<atcoder/", re.M)
_CONDITION = re.compile(r"^#if.*atcoder", re.I | re.M)


def judge_at(url: str) -> str | None:
    with suppress(ValueError):
        host = f".{urlsplit(url).hostname}"
        for judge in JUDGES.values():
            if host.endswith(tuple(f".{known}" for known in judge.hosts)):
                return judge.name
    return None


def limits_from_clues(solution: Path) -> Limits:
    """CP Editor and Competitive Companion's templates write the problem above the code."""
    text = ""
    with suppress(SourceError):
        text = read_source(solution)
    header = as_judged(text[:_HEADER_CHARACTERS])
    url, time, memory = (pattern.search(header) for pattern in (_URL, _TIME, _MEMORY))
    judge = judge_at(url[1]) if url else None
    folder = solution.absolute().parent
    # atcoder-cli keeps this in the contest's folder.
    in_contest = any(is_file(each / "contest.acc.json") for each in (folder, folder.parent))
    needs_library = _ATCODER_LIBRARY.search(text) and not _CONDITION.search(text)
    if not url and (in_contest or needs_library):
        judge = ATCODER.name
    return Limits(int(time[1]) if time else None, int(memory[1]) if memory else None, judge)
