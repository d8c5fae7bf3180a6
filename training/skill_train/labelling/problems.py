"""Which Codeforces problem a file solves, from a link in it, a title or an id in its path."""

import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import date

import polars as pl

PROBLEMS = pl.Schema({"problem": pl.String, "difficulty": pl.Int64, "name": pl.String})

_LINK = re.compile(
    r"codeforces\.(?:com|ru)/(?:contest/(\d+)/problem|problemset/problem/(\d+))/([a-z]\d?)\b", re.I
)
_CODEFORCES = re.compile(r"code[ _-]?force|코드포스|(?<![a-z])cf(?![a-z])")
_ELSEWHERE = re.compile(
    r"(?<![a-z])(gyms?|atcoder|a[brg]c\d+|codechef|spoj|uva|uri|timus|light ?oj|hacker(rank|earth)"
    r"|leetcode|cses|kattis|usaco|topcoder|luogu|[bp]oj|hdu|acmsguru|itmo)(?![a-z])"
)
# 1234A, 1234-a, CF1234-D2-A, and the same as the last folders: 1234/A, 1234/problem/A.
_ID = re.compile(r"(?<![\d#])(?:(?<![a-z])|(?<=cf))(\d{1,4})(?:-d\d+)?[ _-]?([a-z]\d?)(?![a-z\d])")
_FOLDER_ID = re.compile(r"(?:^|/)(?:cf)?(\d{1,4})/(?:problem/)?([a-z]\d?)(?![a-z\d])")
_ROUND = re.compile(r"(?:round|edu[a-z]*|div|global|part|step|day)[ ._#-]*\d+")
# What surrounds a title in a file name: "CF1234A - ", "B. ", " - 98765432".
_AROUND_TITLE = re.compile(r"^(?:cf)?\d*[ _-]*(?:[a-z]\d?(?=[\W_]))?|[\W_]+\d{6,}$")
_LETTERED = re.compile(r"(?:cf)?\d*[a-z]\d?[\W_]")
_SHORTEST_TITLE = 5


@dataclass(frozen=True)
class Found:
    """A file, as far as guessing needs it."""

    path: str
    text: str
    day: date  # It was written no later than this.


def contest_of(problem: str) -> int:
    return int(re.split(r"\D", problem)[0])


class Problems:
    def __init__(self, table: pl.DataFrame) -> None:
        table = table.filter(pl.col("problem").str.contains(r"^\d+[A-Za-z]\d?$"))
        self._difficulties: dict[str, int | None] = {}
        self._named: dict[str, list[str]] = defaultdict(list)
        for problem, difficulty, name in table.select(*PROBLEMS).iter_rows():
            self._difficulties[problem.upper()] = difficulty
            if len(title := _letters(name or "")) >= _SHORTEST_TITLE:
                self._named[title].append(problem.upper())
        self._newest = max(map(contest_of, self._difficulties), default=0)

    def difficulty(self, problem: str | None) -> int | None:
        return self._difficulties.get(problem or "")

    def guess(
        self, repo: str, files: Sequence[Found], contest_days: Mapping[int, date]
    ) -> list[str | None]:
        """The problem of each file of one repository, or None where it is unclear."""
        paths = [_codeforces_path(repo, file.path) for file in files]
        folders = [_last(_FOLDER_ID, path) for path in paths]
        if not _are_contest_ids(folders, files, contest_days):
            folders = [None] * len(files)
        guesses = []
        for file, path, folder in zip(files, paths, folders, strict=True):
            by_id = _last(_ID, _ROUND.sub("", path)) or folder
            options = (_linked(file.text), self._titled(path, by_id), by_id)
            possible = (p for p in options if p and self._existed(p, file.day, contest_days))
            guesses.append(next(possible, None))
        return guesses

    def _existed(self, problem: str, day: date, contest_days: Mapping[int, date]) -> bool:
        contest = contest_of(problem)
        listed = problem in self._difficulties or contest in contest_days or contest > self._newest
        # Ids grow by under 150 a year, which rules out most years and other judges' numbers.
        plausible = 0 < contest <= 150 * (day.year - 2009)
        return listed and plausible and (contest_days.get(contest, day) - day).days <= 1

    def _titled(self, path: str, by_id: str | None) -> str | None:
        """A title also finds the Div. 1 id under which a shared Div. 2 problem is listed."""
        if self.difficulty(by_id) is not None:
            return None
        *_, folder, name = f"/{path}".split("/")
        titles = [name, _AROUND_TITLE.sub("", name)]
        if _LETTERED.match(folder):  # A plain "Binary Search" is a topic, not the problem.
            titles.append(_AROUND_TITLE.sub("", folder))
        for title in titles:
            named = self._named.get(_letters(title), [])
            if len({self._difficulties[problem] for problem in named}) == 1:
                return min(named)
        return None


def _letters(text: str) -> str:
    return re.sub(r"[\W_]", "", text.lower())


def _codeforces_path(repo: str, path: str) -> str:
    """The path without its suffix; empty unless it, or the repository, says Codeforces."""
    stem = path.lower().rpartition(".")[0]
    about = f"{repo.lower().rpartition('/')[2]}/{stem}"
    return stem if _CODEFORCES.search(about) and not _ELSEWHERE.search(stem) else ""


def _last(pattern: re.Pattern[str], path: str) -> str | None:
    found = pattern.findall(path)
    return f"{int(found[-1][0])}{found[-1][1].upper()}" if found else None


def _linked(text: str) -> str | None:
    # A link further down usually credits a pasted library.
    links = {f"{int(a or b)}{index.upper()}" for a, b, index in _LINK.findall(text[:400])}
    return links.pop() if len(links) == 1 else None


def _are_contest_ids(
    folders: Sequence[str | None], files: Sequence[Found], contest_days: Mapping[int, date]
) -> bool:
    """Whether a folder 514 means contest 514, and not Round 514, in this repository.

    Round numbers stay under three quarters of the newest contest id, and contest ids reach it.
    """
    numbers = {contest_of(f): file.day for f, file in zip(folders, files, strict=True) if f}
    reaching = 0
    for number, day in numbers.items():
        newest = max((contest for contest, held in contest_days.items() if held <= day), default=0)
        reaching += number > 0.75 * newest
    return reaching >= 0.15 * len(numbers)
