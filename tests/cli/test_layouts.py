import json

import pytest
from cli.driver import run, solution, write, zipped

from skill_lsp.batch.layouts import archives
from skill_lsp.batch.layouts.arranging import arrange
from skill_lsp.batch.layouts.hand_ins import LayoutError

AUTHORS = ["north", "south", "west"]
CLASS = dict.fromkeys(AUTHORS, 2)


def grid(pattern, problems="AB"):
    """Each author has a template of their own."""
    return {
        pattern.format(author=author, problem=problem): f"#define {author} 1\n" + solution(n)
        for n, (author, problem) in enumerate((a, p) for a in AUTHORS for p in problems)
    }


def read(*paths, layout=None):
    folders = arrange([str(path) for path in paths], layout).folders
    return {folder.name: len(folder.solutions) for folder in folders}


@pytest.mark.parametrize(
    "pattern",
    [
        "{author}/{problem}.cpp",
        "{author}/{problem}/main.cpp",
        "{problem}/{author}.cpp",
        "task-{problem}/{author}/main.cpp",
        "{author}_{problem}.cpp",
        "{problem}-{author}.cc",
    ],
)
def test_a_class_is_recognised_as_a_folder_as_its_parts_and_as_a_zip(tmp_path, pattern):
    files = grid(pattern)
    wrapped = {f"class/{name}": text for name, text in files.items()}
    junk = {"__MACOSX/class/._a.cpp": "x", "class/notes.txt": ""}
    write(tmp_path, wrapped | {"flat.zip": zipped(files), "wrapped.zip": zipped(wrapped | junk)})
    for paths in (["class"], ["flat.zip"], ["wrapped.zip"], sorted((tmp_path / "class").iterdir())):
        assert read(*(tmp_path / path for path in paths)) == CLASS


@pytest.mark.parametrize(
    "names",
    [
        ["A_Watermelon", "A_Theatre", "B_Spreadsheets", "B_Bits"],
        ["A_slow", "A_fast", "B_slow", "B_fast"],
        ["abc300_a", "abc300_b", "abc301_a", "abc301_b"],
        ["A/main", "A/brute", "B/main", "B/brute"],
        ["Round 1/A", "Round 1/B", "Round 2/A", "Round 2/B"],
        ["1850/A", "1850/B", "1851/A", "1851/B"],
        ["dp/knapsack", "dp/lis", "graphs/bridges", "graphs/lca"],
        ["knapsack/main", "bridges/main", "lis/main"],
        ["1.two-sum", "2.add-numbers", "3.substring"],
    ],
)
def test_one_authors_own_folder_or_zip_is_not_a_class(tmp_path, names):
    files = {f"{name}.cpp": solution(n) for n, name in enumerate(names)}
    write(tmp_path / "own", files), write(tmp_path, {"own.zip": zipped(files)})
    assert read(tmp_path / "own") == read(tmp_path / "own.zip") == {"own": len(names)}


@pytest.mark.parametrize(
    ("pattern", "layout"),
    [("{problem}/{author}.cpp", "{problem}/{author}"), ("{author}_{problem}.cpp",) * 2],
)
def test_an_unclear_layout_is_refused_with_the_one_to_use(tmp_path, pattern, layout):
    write(tmp_path / "class", grid(pattern, ["knapsack", "bridges"]))
    assert f"--layout '{layout}'" in run(tmp_path, "profile", "class", status=2).stderr
    assert read(tmp_path / "class", layout=layout) == CLASS
    assert read(tmp_path / "class", layout="folders") == {"class": 6}


def test_patterns(tmp_path):
    files = grid("w1/{author}_{problem}.cpp", ["two_sum", "long_path"])
    write(tmp_path, files | {"w1/North _two_sum.py": "", "jury.cpp": solution(9)})
    found = arrange([str(tmp_path)], "*/{author}_{problem}.cpp")
    assert {f.name.lower(): (len(f.solutions), len(f.unread)) for f in found.folders} == {
        "north": (2, 1),
        "south": (2, 0),
        "west": (2, 0),
    }
    assert "jury.cpp" in found.notes[0]
    for layout in ("{problem}.cpp", "{author}/{task}.cpp", "no/{author}/such.cpp"):
        with pytest.raises(LayoutError):
            arrange([str(tmp_path)], layout)


def test_a_stray_file_is_no_author_and_a_folder_given_twice_is_one(tmp_path):
    write(tmp_path, grid("{author}/{problem}.cpp") | {"README.md": "", "jury.cpp": solution(9)})
    write(tmp_path, {"east.zip": zipped({"A.cpp": solution(8)}), "north/C.py": "", "x/A.java": ""})
    (tmp_path / "again").symlink_to("north")
    paths = [*AUTHORS, "north/", "./north", "again", "README.md", "jury.cpp", "east.zip", "x"]
    done = run(tmp_path, "profile", "--format", "json", *paths)
    authors = json.loads(done.stdout)["authors"]
    assert [each["name"] for each in authors] == [*AUTHORS, "east", "x"]
    assert authors[0]["not_read"] == [{"path": "north/C.py", "kind": "Python"}]
    assert "README.md, jury.cpp" in done.stderr
    assert "Java (1)" in run(tmp_path, "profile", "x").stdout


@pytest.mark.parametrize("ending", ["_file_/", "_file/", "_file_"])
def test_moodle(tmp_path, ending):
    def download(first, problem):
        names = [f"Group {a}_{first + n}_assignsubmission{ending}" for n, a in enumerate(AUTHORS)]
        files = {f"{name}{problem}.cpp": solution(first) for name in names[1:]}
        return zipped(files | {f"{names[0]}work.zip": zipped({"src/main.cpp": solution(first)})})

    write(tmp_path, {"week 1.zip": download(10, "main"), "week 2.zip": download(20, "sol")})
    folders = arrange([str(tmp_path / f"week {n}.zip") for n in (1, 2)]).folders
    tasks = {folder.name: [each.task for each in folder.solutions] for folder in folders}
    assert tasks == {f"Group {author}": ["week 1", "week 2"] for author in AUTHORS}
    assert read(tmp_path) == dict.fromkeys(tasks, 2)


def chosen(path):
    return {
        (folder.name, each.task): (each.entry.parts, each.is_solved)
        for folder in arrange([str(path)]).folders
        for each in folder.solutions
    }


def test_a_contest_package_gives_each_teams_best_try(tmp_path):
    tries = [("1", "7", "AC"), ("2", "7", "WA"), ("3", "8", "WA"), ("4", "8", "TLE")]
    tables = {
        "submissions": [{"id": n, "team_id": team, "problem_id": "sum"} for n, team, _ in tries],
        "judgements": [{"submission_id": n, "judgement_type_id": v} for n, _, v in tries],
        "teams": [{"id": "7", "name": "north"}, {"id": "8", "name": "south"}],
        "problems": [{"id": "sum", "label": "A"}],
    }
    files = {f"{name}.json": json.dumps(rows) for name, rows in tables.items()}
    files |= {f"submissions/{n}/files.zip": zipped({"a.cpp": solution(0)}) for n, *_ in tries}
    files["problems/sum/sum.zip"] = zipped({"submissions/accepted/jury.cpp": solution(1)})
    write(tmp_path / "finals", files), write(tmp_path, {"finals.zip": zipped(files)})
    for name in ("finals", "finals.zip"):
        assert chosen(tmp_path / name) == {
            ("north", "A"): (("submissions", "1", "files", "a.cpp"), True),
            ("south", "A"): (("submissions", "4", "files", "a.cpp"), False),
        }


def test_domjudges_saved_sources_give_each_teams_last_try(tmp_path):
    names = ["c2.s9.t7.p1.cpp.0.a.cpp", "c2.s10.t7.p1.cpp.0.b.cpp", "c2.s11.t8.p1.cpp.0.a.cpp"]
    write(tmp_path, dict.fromkeys(names, solution(0)))
    assert chosen(tmp_path) == {
        ("t7", "p1"): ((names[1],), True),
        ("t8", "p1"): ((names[2],), True),
    }


def test_cms_needs_its_header(tmp_path):
    header = "/**\n* user:  {}\n* fname: \n* lname: \n* task:  sum\n* score: {}\n* date:  {}\n*/\n"
    tries = [("north", 100.0), ("north", 30.0), ("south", 30.0)]
    for n, each in enumerate(tries):
        text = header.format(*each, f"2025-03-0{n + 1} 10:00:00") + solution(n)
        write(tmp_path, {f"with/{n}.sum.cpp": text, f"without/{n}.sum.cpp": solution(n)})
    assert chosen(tmp_path / "with") == {
        ("north", "sum"): (("0.sum.cpp",), True),
        ("south", "sum"): (("2.sum.cpp",), False),
    }
    partial = header.replace("sum", "hard").format("north", 40.0, "2025-03-04 10:00:00")
    write(tmp_path, {"with/3.hard.cpp": partial})
    assert chosen(tmp_path / "with")["north", "hard"] == (("3.hard.cpp",), False)
    with pytest.raises(LayoutError, match="--add-info"):
        chosen(tmp_path / "without")


def test_a_zip_is_read_in_memory_and_its_bad_entries_lose_nothing_else(tmp_path):
    deep = zipped({"a.zip": zipped({"b.zip": zipped({"c.cpp": solution(3)})})})
    files = {"../../up.cpp": solution(0), "dir\\题.cpp": solution(1), "big.cpp": " " * 2_000_000}
    write(tmp_path, {"in/own.zip": zipped(files | {"deep.zip": deep}), "in/cut.zip": deep[:50]})
    done = run(tmp_path / "in", "profile", "--format", "json", "own.zip", "cut.zip", status=1)
    own, cut = json.loads(done.stdout)["authors"]
    assert own["files"] == 2 and "damaged" in cut["reason"]
    big, nested = (each["reason"] for each in own["skipped"])
    assert "size limit" in big and "nested deeper" in nested
    assert sorted(path.name for path in tmp_path.rglob("*")) == ["cut.zip", "in", "own.zip"]


@pytest.mark.parametrize(("limit", "value"), [("MOST_BYTES", 3000), ("MOST_ENTRIES", 5)])
def test_a_zip_past_a_limit_is_refused_whole(tmp_path, monkeypatch, limit, value):
    monkeypatch.setattr(archives, limit, value)
    inner = zipped({f"{n}.cpp": " " * 1000 for n in range(5)})
    write(tmp_path, {"own.zip": zipped({"a.cpp": solution(0), "more.zip": inner})})
    [folder] = arrange([str(tmp_path / "own.zip")]).folders
    assert f"limit of {value:,}" in folder.failure and not folder.hand_ins


def test_a_folder_of_zips_is_a_class_and_a_zip_beside_solutions_stays_shut(tmp_path):
    own = zipped({"src/A.cpp": solution(0), "src/B.cpp": solution(1)})
    write(tmp_path / "class", {f"{author}.zip": own for author in AUTHORS})
    assert read(tmp_path / "class") == read(*sorted((tmp_path / "class").iterdir())) == CLASS
    assert read(write(tmp_path / "own", {"A.cpp": solution(0), "jury.zip": own})) == {"own": 1}
