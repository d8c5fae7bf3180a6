"""Another contest's solutions, a folder for each entrant, whose nickname may be a rated handle."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import date
from fnmatch import fnmatchcase
from pathlib import PurePosixPath

from skill_train.errors import InputError
from skill_train.labelling import programs
from skill_train.labelling.ratings import Ratings
from skill_train.labelling.rows import Row
from skill_train.repositories import Repositories

_SHORTEST_NICKNAME = 5  # Many people share a shorter one.


@dataclass(frozen=True)
class Entry:
    path: str
    blob: str
    nickname: str
    day: date

    @property
    def problem(self) -> str:
        """The file name without the nickname, so that entrants' names for a problem agree."""
        name = PurePosixPath(self.path).stem.replace(self.nickname, "")
        return f"other:{programs.squeezed(name)}"


def read_entries(
    repo: str, commit: str, rounds: Sequence[tuple[str, date]], repositories: Repositories
) -> list[Entry]:
    """The complete programs in the rounds, each once. Code of several entrants is left out."""
    files = {
        path: blob
        for path, blob in repositories.files(repo, commit).items()
        if programs.may_be_solution(path)
    }
    entries: dict[str, Entry] = {}
    for glob, day in rounds:
        if not (paths := [path for path in files if fnmatchcase(path, glob)]):
            raise InputError(f"no C++ file of {repo} matches '{glob}'")
        for path in paths:
            entries.setdefault(path, Entry(path, files[path], PurePosixPath(path).parent.name, day))
    contents = repositories.read_blobs(repo, (entry.blob for entry in entries.values()))
    texts = ((content or b"").decode(errors="replace") for content in contents)
    copies = defaultdict(list)
    for entry, text in zip(entries.values(), texts, strict=True):
        if programs.is_complete_program(text):
            copies[programs.fingerprint(text)].append(entry)
    return [
        first
        for first, *others in copies.values()
        if len(first.nickname) >= _SHORTEST_NICKNAME
        and all(other.nickname == first.nickname for other in others)
    ]


def label_entries(repo: str, entries: Sequence[Entry], ratings: Ratings) -> Iterator[Row]:
    """A row for each entry whose nickname had a settled rating near the day of the round."""
    for entry in entries:
        if (rating := ratings.of(entry.nickname).near(entry.day)) is not None:
            row = Row(repo, entry.blob, entry.path, entry.nickname, entry.day, rating)
            row.problem, row.evidence = entry.problem, "owner_name_only"
            yield row
