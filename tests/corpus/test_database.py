"""The paper's own database cannot be had, so these build a small one from its Table 3."""

import sqlite3
from contextlib import closing

import pytest
from corpus.made_up import skill_train, solution

from skill_train.corpus.database import read_database
from skill_train.corpus.reader import Corpus
from skill_train.errors import InputError

TABLE_3 = """
CREATE TABLE Participant (user_name TEXT PRIMARY KEY, rating INTEGER, max_rating INTEGER);
CREATE TABLE File (
    file_name TEXT PRIMARY KEY, submission_id INTEGER, lang TEXT, user_name TEXT, verdict TEXT,
    timestamp DATETIME, competition_id INTEGER, problem_id TEXT, url TEXT, during_competition BOOL
);
INSERT INTO Participant VALUES ('Ada', 1900, 2100), ('bo', -39, 1400);
INSERT INTO File VALUES
    ('1.src', 1, 'GNU C++11', 'Ada', 'OK', '2016-06-01 10:00:00', 7, '7A', '', 1),
    ('2.src', 2, 'MS C++', 'bo', 'WRONG_ANSWER', 1464825600, 7, '7B', '', 0),
    ('3.src', 3, 'Java 8', 'bo', 'OK', '2016-06-03 10:00:00', 7, '7A', '', 1),
    ('lost.src', 4, 'GNU C++', 'bo', 'OK', NULL, 7, '7A', '', 1);
"""


def write_data(folder, changes=""):
    with closing(sqlite3.connect(folder / "data #1?.db")) as connection:
        connection.executescript(TABLE_3 + changes)
    (folder / "sources").mkdir()
    for number in (1, 2, 3):
        (folder / "sources" / f"{number}.src").write_text(solution(number))
    return folder / "data #1?.db", folder / "sources"


def test_the_cpp_files_become_a_corpus_with_current_ratings(tmp_path):
    output = skill_train("corpus", "--database", *write_data(tmp_path), "-o", tmp_path / "c")
    assert Corpus(tmp_path / "c").files["author", "rating", "problem", "date"].rows() == [
        ("ada", 1900, "7A", "2016-06-01"),
        ("bo", -39, "7B", "2016-06-02"),
    ]
    assert "1 set aside: the file is missing" in output


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ("DROP TABLE Participant;", "no such table: Participant"),
        ("ALTER TABLE File RENAME lang TO language;", "no such column: lang"),
        ("UPDATE Participant SET rating = 'high' WHERE rating > 0;", "'Ada'.*'high'"),
        ("UPDATE File SET lang = 'Go';", r"no C\+\+ file"),
        ("UPDATE File SET file_name = 'x' || file_name;", "has none of the files"),
        ("UPDATE File SET file_name = '../' || file_name;", "leads out of"),
    ],
)
def test_a_fault_is_named(tmp_path, changes, message):
    with pytest.raises(InputError, match=message):
        read_database(*write_data(tmp_path, changes))


def test_another_kind_of_file_is_refused(tmp_path):
    _, sources = write_data(tmp_path)
    with pytest.raises(InputError, match="not a database"):
        read_database(sources / "1.src", sources)
