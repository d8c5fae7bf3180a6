import numpy as np
import polars as pl
import pytest

from skill_train.errors import InputError
from skill_train.paper.protocol import PARTS, score, split_files


def files_of(*authors):
    """Each author is (name, fold, the ratings of their files)."""
    rows = [(name, fold, rating) for name, fold, ratings in authors for rating in ratings]
    files = pl.DataFrame(rows, ["author", "fold", "rating"], orient="row").with_row_index("id")
    return files.with_columns(shard=pl.lit("a"), row="id", near_copy=False)


SEEN = [
    ("ada", 1, [800] * 24 + [3000]),  # a quarter of the files, a fifth of the authors
    ("bo", 2, [1300] * 20),
    ("dee", 3, [1500] * 30),
    ("eli", 4, [1900] * 20),
    ("fay", 1, [2400] * 5),
    ("unrated", 1, [None] * 9),
]


def test_classes_are_quartiles_of_files_with_one_rating_an_author():
    split = split_files(files_of(*SEEN, ("cy", 0, [1400] * 7)), seed=0)
    assert split.boundaries == (800, 1500)
    levels = sorted(split.files["author", "level"].unique().rows())
    assert levels == [("ada", 0), ("bo", 1), ("cy", 1), ("dee", 1), ("eli", 2), ("fay", 2)]


def test_unseen_authors_have_no_say_in_classes_or_in_the_split():
    few = split_files(files_of(*SEEN, ("cy", 0, [1400])), seed=0)
    many = split_files(files_of(*SEEN, ("cy", 0, [3500] * 500)), seed=0)
    assert few.boundaries == many.boundaries
    assert few.files[:100].equals(many.files[:100])
    assert [len(many.part(name)) for name in PARTS] == [80, 10, 10, 500]
    assert set(many.part("unseen_authors")["author"]) == {"cy"}
    assert set(many.part("random_files")["author"]) <= set(many.part("training")["author"])


@pytest.mark.parametrize("authors", [SEEN, [("ada", 1, [900] * 9), ("cy", 0, [1400] * 50)]])
def test_too_little_data_is_refused(authors):
    with pytest.raises(InputError, match="too few"):
        split_files(files_of(*authors), seed=0)


def test_scores():
    assert score(np.array([0, 0, 1, 1, 2]), np.array([0, 1, 1, 1, 1])) == {
        "accuracy": 0.6,
        "f1": {"beginner": 0.6667, "intermediate": 0.6667, "advanced": 0},
    }
