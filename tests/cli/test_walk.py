from pathlib import Path

import pytest
from cli.driver import git, write

from skill_lsp.batch.walk import walk


def found(folder):
    return [Path(each.path).relative_to(folder).as_posix() for each in walk(str(folder))]


def test_endings_in_any_case_in_order_of_name(tmp_path):
    wanted = ["A.CPP", "b.c", "c.cpp/d.Cc", "e.cxx", "f.c++"]
    unwanted = ["g.h", "h.py", "._A.CPP", ".history/a.cpp", "build/CMakeFiles/id.cpp"]
    assert found(write(tmp_path, dict.fromkeys(unwanted + wanted[::-1], ""))) == wanted


def test_links_to_files_are_read_and_links_to_folders_are_not(tmp_path):
    write(tmp_path, {"mine/a.cpp": "", "theirs/b.cpp": ""})
    for name, target in {"loop": ".", "up": "..", "c.cpp": "a.cpp"}.items():
        (tmp_path / "mine" / name).symlink_to(target)
    (tmp_path / "given").symlink_to("mine")
    assert found(tmp_path / "given") == ["a.cpp", "c.cpp"]


@pytest.mark.parametrize(
    "rules",
    [
        {".gitignore": "build/\n/a.cpp\n"},
        {".gitignore": "*\n!*/\n!*.cpp\n"},
        {".gitignore": "*\n!*.*\n!*/\nb.cpp\n"},
        {".gitignore": "/*\n!/src\n"},
        {".gitignore": "*.cpp\n", "src/.gitignore": "!a.cpp\n"},
        {".gitignore": "src/**\n!src/a.cpp\n"},
        {".gitignore": "src/*\n!src/deep/\n"},
        {".gitignore": "[^a].cp? \n\\a.cpp\n!src/**/b.*\n"},
        {".gitignore": "build\n!build/a.cpp\n"},
        {".gitignore": "a.cpp\n!/src/a.cpp\nb.cpp/\n!c.cc\n?.cc\ndeep\n!d*/\n"},
        {".gitignore": "\ufeffa.cpp\r\nbuild/\r\n"},
        {".gitignore": "!\n[z-a]\nbad\\\n*.cc\n"},
        {".gitignore": "# 测试\n".encode("gbk") + b"**/deep\n"},
    ],
)
def test_gitignore_is_read_as_git_reads_it(tmp_path, rules):
    folders, names = ["", "build/", "src/", "src/deep/"], ["a.cpp", "b.cpp", "c.cc"]
    write(tmp_path, {folder + name: "" for folder in folders for name in names} | rules)
    git(tmp_path, "init")
    listed = git(tmp_path, "ls-files", "--others", "--exclude-standard").stdout.decode().split()
    kept = {name for name in listed if "gitignore" not in name}
    assert set(found(tmp_path)) == kept
    assert {f"src/{name}" for name in found(tmp_path / "src")} == {
        name for name in kept if name.startswith("src/")
    }


def test_a_folder_that_is_asked_for_is_read_even_if_ignored(tmp_path):
    write(tmp_path, {".git/HEAD": "", ".gitignore": "class/\n", "class/a/1.cpp": ""})
    assert found(tmp_path) == []
    assert found(tmp_path / "class/a") == ["1.cpp"]
