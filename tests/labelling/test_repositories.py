import shutil
from itertools import repeat

import pytest

from skill_train.repositories import Repositories, RepositoryError


@pytest.mark.parametrize("layout", ["ann/cp", "ann+cp", "ann+cp/repo"])
@pytest.mark.parametrize("bare", [False, True])
def test_finds_a_local_copy(git, tmp_path, layout, bare):
    git.commit("ann/cp", "2020-01-01", {"a b/é.cpp": "one"})
    source = git.local / "ann/cp" / (".git" if bare else "")
    shutil.copytree(source, tmp_path / "copies" / layout)
    repositories = Repositories(git.cache, tmp_path / "copies")
    for name in ("ann/cp", "https://github.com/ann/cp.git"):
        files = repositories.files(name, "HEAD")
        assert list(repositories.read_blobs(name, [files["a b/é.cpp"]])) == [b"one"]
    assert not git.cache.exists()


def test_clones_a_url_once(git):
    commit = git.commit("ann/cp", "2020-01-01", {"a.cpp": "one"})
    url = (git.local / "ann/cp").as_uri()
    cloned = git.repositories.git_dir(url)
    shutil.rmtree(git.local / "ann")
    assert git.repositories.git_dir(url) == cloned
    assert list(git.repositories.files(url, commit)) == ["a.cpp"]


def test_a_failed_clone_says_why_and_leaves_nothing(git):
    with pytest.raises(RepositoryError, match=r"cannot clone .*gone.*git repository"):
        git.repositories.git_dir((git.local / "gone").as_uri())
    assert list(git.cache.iterdir()) == []


@pytest.mark.parametrize("name", ["--help", "-x/y", "../up", "ann/..", "ann", "a/b/c", "", "a b/c"])
def test_refuses_what_is_not_a_repository_name(git, name):
    with pytest.raises(RepositoryError, match="neither owner/name nor a git URL"):
        git.repositories.git_dir(name)


@pytest.mark.parametrize("commit", ["0" * 40, "--long"])
def test_an_unknown_commit_is_named(git, commit):
    git.commit("ann/cp", "2020-01-01", {"a.cpp": "one"})
    with pytest.raises(RepositoryError, match="cannot read ann/cp"):
        git.repositories.files("ann/cp", commit)


def test_blobs_come_in_order_with_none_for_the_missing(git):
    large = bytes(range(256)) * 2000
    commit = git.commit("ann/cp", "2020-01-01", {"large": large, "empty": ""})
    files = git.repositories.files("ann/cp", commit)
    asked = [files["large"], "0" * 40, commit, "HEAD\nHEAD", files["empty"], files["large"]]
    assert list(git.repositories.read_blobs("ann/cp", asked)) == [
        large,
        None,
        None,
        None,
        b"",
        large,
    ]


def test_blobs_stream(git):
    commit = git.commit("ann/cp", "2020-01-01", {"a": "one"})
    endless = repeat(git.repositories.files("ann/cp", commit)["a"])
    blobs = git.repositories.read_blobs("ann/cp", endless)
    assert [next(blobs) for _ in range(200)] == [b"one"] * 200
    blobs.close()
