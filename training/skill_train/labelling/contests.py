"""The contest corpus: accepted programs of five 2019 rounds, with each entrant's colour."""

import csv
import io
import re
from collections.abc import Iterator
from datetime import date

from skill_train.errors import InputError
from skill_train.labelling.problems import Problems
from skill_train.labelling.ranks import BY_COLOUR, UNRATED
from skill_train.labelling.rows import Row
from skill_train.repositories import Repositories

# The corpus numbers a round's problems from 1. One shared with Div. 1 is listed under that id.
_CONTESTS = {
    "1236": (date(2019, 10, 17), "1236A 1236B 1236C 1236D 1236E 1236F"),
    "1243": (date(2019, 11, 6), "1243A 1243B1 1243B2 1242A 1242B 1242C"),
    "1244": (date(2019, 10, 13), "1244A 1244B 1244C 1244D 1244E 1244F 1244G"),
    "1245": (date(2019, 11, 1), "1245A 1245B 1245C 1245D 1245E 1245F"),
    "1248": (date(2019, 10, 20), "1248A 1248B 1239A 1248D1 1239B 1239C 1239D"),
}
_COUNTRIES = {
    "-": None,
    "Алжир": "Algeria",
    "Аомынь": "Macau",
    "Аргентина": "Argentina",
    "Бангладеш": "Bangladesh",
    "Болгария": "Bulgaria",
    "Босния и Герцеговина": "Bosnia and Herzegovina",
    "Израиль": "Israel",
    "Индия": "India",
    "Исландия": "Iceland",
    "Кыргызстан": "Kyrgyzstan",
    "Либерия": "Liberia",
    "Марокко": "Morocco",
    "Нидерланды": "Netherlands",
    "Острова Херд и Макдональд": "Heard Island and McDonald Islands",
    "Россия": "Russia",
    "Сербия": "Serbia",
    "Сингапур": "Singapore",
    "Словацкая республика": "Slovakia",
    "Узбекистан": "Uzbekistan",
}
_TABLE = re.compile(r"(Data/Contest(\d+))/problem_statistics\.csv")
_COLUMNS = ("SubmissionID", "Problem_index", "Participant_country", "Participant_color")


def label_contests(
    repo: str, commit: str, repositories: Repositories, problems: Problems
) -> Iterator[Row]:
    """A row for each C++ program. A person has a new id in each contest, hence `group`."""
    files = repositories.files(repo, commit)
    tables = [match for path in files if (match := _TABLE.fullmatch(path))]
    if not tables:
        raise InputError(f"{repo} has no Data/Contest*/problem_statistics.csv")
    contents = repositories.read_blobs(repo, [files[table[0]] for table in tables])
    for table, content in zip(tables, contents, strict=True):
        folder, contest = table.groups()
        day, listed = _CONTESTS.get(contest, (None, ""))
        numbered = {str(number): problem for number, problem in enumerate(listed.split(), 1)}
        text = io.StringIO((content or b"").decode("utf-8-sig", errors="replace"))
        entries = csv.DictReader(text, delimiter="\t", quoting=csv.QUOTE_NONE)
        if not set(_COLUMNS) <= set(entries.fieldnames or ()):
            raise InputError(f"{table[0]} needs the tab-separated columns {', '.join(_COLUMNS)}")
        for entry in entries:
            submission, number, country, colour = (entry[column] for column in _COLUMNS)
            if (path := f"{folder}/all/{submission}.cpp") in files:
                row = Row(repo, files[path], path, f"entry:{submission.split('_')[0]}", day)
                row.problem = numbered.get(number)
                row.difficulty = problems.difficulty(row.problem)
                row.rating_low, row.rating_high = BY_COLOUR.get(colour, UNRATED)
                row.country, row.group = _COUNTRIES.get(country, country), contest
                yield row
