"""Accepted submissions scraped in 2018: each `X.cpp` beside an `X.json` with its author's title."""

import json
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import date, timedelta

import numpy as np

from skill_train.errors import InputError
from skill_train.labelling import programs
from skill_train.labelling.origins import origins
from skill_train.labelling.problems import Problems
from skill_train.labelling.ranks import BY_TITLE, UNRATED
from skill_train.labelling.ratings import Ratings
from skill_train.labelling.rows import Row
from skill_train.repositories import Repositories

# Submission ids count up across the site, so an id between two of known date can be dated.
_KNOWN_IDS = {
    31_010_000: date(2017, 10, 5),
    45_891_140: date(2018, 11, 18),
    56_908_884: date(2019, 7, 12),
}
_RECENT = timedelta(days=180)
_PROBLEM = re.compile(r"/contest/(\d+)/problem/(\w+)")


@dataclass(frozen=True)
class Submission:
    path: str
    blob: str
    id: int
    problem: str
    title: str  # Its first word: at the contest if sent in it, else on the day of scraping.
    handle: str | None
    scraped: date


def read_submissions(repo: str, commit: str, repositories: Repositories) -> list[Submission]:
    """Each submission once. Code that several people sent is left out: its writer is unknown."""
    files = repositories.files(repo, commit)
    committed = origins(repositories, repo, commit)
    pairs = [
        (path, beside)
        for path, blob in files.items()
        if blob in committed and (beside := f"{path.removesuffix('.cpp')}.json") in files
    ]
    blobs = repositories.read_blobs(repo, (files[path] for pair in pairs for path in pair))
    found: dict[int, tuple[Submission, str]] = {}
    for (path, _), content, notes in zip(pairs, blobs, blobs, strict=True):
        text = (content or b"").decode(errors="replace")
        try:
            about = json.loads(notes or b"")
            submission = Submission(
                path=path,
                blob=files[path],
                id=int(about["sollink"].rpartition("/")[2]),
                problem="".join(_PROBLEM.findall(about["problemlink"])[0]),
                title=about["usertype"],
                handle=about.get("username"),
                scraped=committed[files[path]].day,
            )
        except (ValueError, LookupError, TypeError, AttributeError):
            continue  # Some other JSON that happens to share the name.
        if programs.is_complete_program(text):
            found.setdefault(submission.id, (submission, programs.fingerprint(text)))
    if not found:
        raise InputError(f"{repo} has no X.cpp beside an X.json with sollink and usertype")
    copies = Counter(fingerprint for _, fingerprint in found.values())
    return [submission for submission, fingerprint in found.values() if copies[fingerprint] == 1]


def label_submissions(
    repo: str, submissions: Sequence[Submission], problems: Problems, ratings: Ratings
) -> Iterator[Row]:
    """The handle's rating on the day if it is known, else the interval of a recent title."""
    seen = set()
    for submission in sorted(submissions, key=lambda submission: submission.id):
        author = submission.handle or f"submission:{submission.id}"
        if (author, submission.problem) in seen:
            continue
        seen.add((author, submission.problem))
        row = Row(repo, submission.blob, submission.path, author, _day(submission.id))
        row.problem, row.difficulty = submission.problem, problems.difficulty(submission.problem)
        if row.date and submission.handle:
            row.rating, row.evidence = ratings.of(author).near(row.date), "submission"
        if row.date and row.rating is None and submission.scraped - row.date <= _RECENT:
            row.rating_low, row.rating_high = BY_TITLE.get(submission.title, UNRATED)
        if row.has_label:
            yield row


def _day(submission_id: int) -> date | None:
    if not min(_KNOWN_IDS) <= submission_id <= max(_KNOWN_IDS):
        return None
    ordinals = [day.toordinal() for day in _KNOWN_IDS.values()]
    return date.fromordinal(int(np.interp(submission_id, list(_KNOWN_IDS), ordinals)))
