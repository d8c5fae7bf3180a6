import gzip

import polars as pl
import pytest

from skill_train.corpus.folds import FOLDS, TEST_FOLD, training_rows, with_folds
from skill_train.corpus.manifest import COLUMNS, complete, read_manifests
from skill_train.corpus.sampling import at_most
from skill_train.errors import InputError


def read(tmp_path, text):
    (tmp_path / "list[1].csv").write_text(text)
    return read_manifests([tmp_path / "list[1].csv"])


def test_a_manifest_needs_only_path_and_author(tmp_path):
    table = read(tmp_path, "\ufeffpath,author,note\r\na.cpp,Ada,x\r\n,,\r\n/b.cpp,bo,\r\n")
    assert table.columns == [*COLUMNS, "manifest"]
    assert table.select("path", "author", "rating").rows() == [
        (str(tmp_path / "a.cpp"), "ada", None),
        ("/b.cpp", "bo", None),
    ]


def test_a_compressed_manifest_keeps_paths_inside_repositories(tmp_path):
    path = tmp_path / "rated.csv.gz"
    path.write_bytes(gzip.compress(b"repo,blob,path,author,rating\no/n,ab,x/a.cpp,007,1500\n"))
    table = read_manifests([path]).select("path", "author", "rating", "manifest")
    assert table.rows() == [("x/a.cpp", "007", 1500, "rated")]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("path,rating\na.cpp,1\n", "row 1: no column 'author'"),
        ("path,author,rating\na,x,1\nb,x,high\n", "row 3: cannot read rating from 'high'"),
        ("path,author,rating\na,x,NaN\n", "row 2: cannot read rating"),
        ('path,author\na,""\n', "row 2: cannot read author"),
        ("repo,path,author\no/n,a,x\n", "row 2: cannot read blob"),
        ("", "cannot read"),
    ],
)
def test_a_fault_is_named_with_its_row(tmp_path, text, message):
    with pytest.raises(InputError, match=message):
        read(tmp_path, text)


def files_by(authors, **columns):
    return complete(pl.DataFrame({"author": authors, "path": authors, **columns}), "made-up")


def test_an_author_has_one_fold_whatever_else_is_in_the_corpus():
    authors = [f"author{number}" for number in range(500)]
    alone = with_folds(files_by(authors[:50]))
    among_more = with_folds(files_by(authors + [name.upper() for name in authors]))
    assert alone["fold"].equals(among_more["fold"][:50])
    assert among_more.group_by("author").agg(pl.col("fold").n_unique())["fold"].max() == 1
    sizes = among_more["fold"].value_counts()["count"]
    assert len(sizes) == FOLDS and sizes.min() > 150
    rated = among_more.with_columns(rating=1500)
    assert set(rated.filter(training_rows(2))["fold"]) == set(range(FOLDS)) - {TEST_FOLD, 2}
    assert among_more.filter(training_rows(2)).equals(among_more)


def test_a_group_shares_a_fold():
    folds = with_folds(files_by(["ada", "bo", "cy", "dee"], group=["x", "y", "x", "y"]))["fold"]
    assert folds.to_list() == [0, 1, 0, 1]


def test_a_cap_takes_the_same_files_each_time():
    files = files_by(["ada"] * 50 + ["bo"] * 2).with_row_index()
    capped = at_most(files, 5)
    assert capped["author"].to_list() == ["ada"] * 5 + ["bo"] * 2
    assert capped.equals(at_most(files, 5))
