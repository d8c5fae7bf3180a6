import csv
import io
import json

import pytest
from cli.driver import BINARY, LIBRARY, run, solution, write, zipped
from problems.made_up import REPLY

from skill_lsp import api
from skill_lsp.batch.layouts.arranging import short_names


def profile(folder, *folders, **options):
    done = run(folder, "profile", "--format", "json", *folders, **options)
    return json.loads(done.stdout)["authors"]


def test_each_folder_is_pooled_and_copies_count_once(tmp_path, estimator):
    texts = [solution(n) for n in range(5)]
    copy = "// mine\n" + texts[0]
    files = {f"a/{n}/main.cpp": text for n, text in enumerate([*texts, copy, LIBRARY])}
    first, second = profile(write(tmp_path, files | {"b/x.cc": texts[0]}), "a", "b")
    pooled = estimator.profile(estimator.analyse(text).reading() for text in texts)
    assert [each["path"] for each in first.pop("skipped")] == ["a/6/main.cpp"]
    assert first == first | {"path": "a", **pooled.assessment.entry(), "files": 5, "copies": 1}
    assert second["rating"] == estimator.analyse(texts[0]).assessment.estimate.rating


def test_bad_folders_and_files_lose_nothing_else(tmp_path):
    write(tmp_path, {"a/1.cpp": solution(0), "a/2.cpp": BINARY, "b/x.txt": "", "c/x.c": LIBRARY})
    folders = ["missing", "a", "b", "c"]
    found = [(each["status"], each["files"]) for each in profile(tmp_path, *folders, status=1)]
    assert found == [("error", 0), ("ok", 1), ("abstained", 0), ("abstained", 0)]

    done = run(tmp_path, "profile", "--format", "csv", "a", "b", status=1)
    rows = [(r["path"], r["files"], r["skipped"]) for r in csv.DictReader(io.StringIO(done.stdout))]
    assert rows == [("a", "1", "1"), ("b", "0", "0")]
    assert "a/2.cpp: the file is binary" in done.stderr
    assert "a/2.cpp" in run(tmp_path, "profile", "a", status=1).stdout


def test_a_class_given_as_one_folder_gets_a_hint(tmp_path):
    write(tmp_path, {"class/a/1.cpp": solution(0), "class/b/1.cpp": solution(1)})
    assert "pass class/*" in run(tmp_path, "profile", "class").stderr
    assert not run(tmp_path, "profile", "class/a").stderr


def test_problems_are_known_by_path_link_and_cph_in_folders_and_zips(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    link = "https://codeforces.com/contest/1301/problem/B"
    files = {
        "1300A.cpp": solution(0),
        "x.cpp": f"// {link}\n{solution(1)}",
        "y.cpp": solution(2),
        f".cph/.y.cpp_{'0' * 32}.prob": json.dumps(
            {"url": link.replace("1301", "1410")[:-1] + "C"}
        ),
        "z.cpp": solution(3),
    }
    write(tmp_path, {"table.json": REPLY, "own.zip": zipped(files)}), write(tmp_path / "own", files)
    for path in ("own", "own.zip"):
        [author] = profile(tmp_path, path, "--problems", "table.json")
        assert (author["known_problems"], author["files"]) == (3, 4)
    [author] = profile(tmp_path, "own")
    assert (author["known_problems"], author["difficulty_source"]) == (0, "predicted")
    assert "predicted from the code" in run(tmp_path, "profile", "own").stdout
    write(tmp_path, {"cache/skill-lsp/problems.json": REPLY})
    assert profile(tmp_path, "own")[0]["known_problems"] == 3
    assert api.profile(files.values(), problems=tmp_path / "table.json").known_problems == 1
    assert "problem table" in run(tmp_path, "profile", "own", "--problems", "no", status=1).stderr


def test_a_class_that_solves_the_same_problems_is_ordered_by_them(tmp_path):
    solved = {"north": "A", "south": "ABC", "west": "AB"}
    names = [f"{problem}/{author}.cpp" for author in solved for problem in solved[author]]
    write(tmp_path, {name: solution(n) for n, name in enumerate(names)})
    found = {each["name"]: (each["solved"], each["place"]) for each in profile(tmp_path, ".")}
    assert found == {"north": (["A"], 3), "south": (["A", "B", "C"], 1), "west": (["A", "B"], 2)}


def test_a_stub_or_a_file_that_cannot_compile_solves_nothing(tmp_path):
    hello = 'int main() { puts("Hello"); }'
    files = {"A/north.cpp": hello, "A/south.cpp": hello, "E/north.cpp": solution(3)}
    unfinished = "", "int main() { int t; cin >> t; }", solution(4).replace("best;\n}", "\n}")
    for n, (problem, text) in enumerate(zip("BCD", unfinished, strict=True)):
        files |= {f"{problem}/north.cpp": text, f"{problem}/south.cpp": solution(n)}
    authors = profile(write(tmp_path, files), ".", "--layout", "{problem}/{author}.cpp")
    assert [each["solved"] for each in authors] == [["A", "E"], ["A", "B", "C", "D"]]


@pytest.mark.parametrize(
    ("folders", "names"),
    [
        (["class/a/", "class/b"], ["a", "b"]),
        (["class/a/src", "class/b/src"], ["a", "b"]),
        (["x/a", "x/b", "y/a"], ["x/a", "x/b", "y/a"]),
    ],
)
def test_short_names(folders, names):
    assert short_names(folders) == names
