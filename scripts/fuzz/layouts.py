"""A `--layout` pattern on the first line, then a class's files: as a folder and as a zip file."""

from contextlib import suppress
from pathlib import Path

from skill_lsp.batch.layouts.arranging import arrange
from skill_lsp.batch.layouts.hand_ins import LayoutError

from .files import joined, split, written, zipped

_CMS = b"* user: ann\n* fname: \n* lname: \n* task: sum\n* score: 30.0\n* date: 2025-03-01 10:00\n"
_PACKAGE = {
    "submissions.json": b'[{"id": 1, "team_id": 7, "problem_id": "p", "time": "2025-03-01"}]',
    "judgements.json": b'[{"submission_id": 1, "judgement_type_id": "AC"}]',
    "teams.json": b'[{"id": 7, "name": "ann"}]',
    "problems.json": b'[{"id": "p", "label": "A"}]',
    "submissions/1/a.cpp": b"",
}


def _grid(form: str) -> bytes:
    authors = (b"ann", b"bob")
    return joined({form.format(a.decode(), p): b"#define " + a for a in authors for p in "AB"})


SEEDS = [
    _grid("{0}/{1}.cpp") + joined({f"ann/.cph/.A.cpp_{'0' * 32}.prob": b'{"url": "http://a"}'}),
    _grid("{1}/{0}.cpp") + joined({".gitignore": b"*.cc\n!/A/\n[a-b]/**\nbuild"}),
    _grid("{0}_{1}.cpp"),
    b"**/{author}_{problem}.cpp" + _grid("w/{0}_{1}.cpp"),
    _grid("{0}_12_assignsubmission_file_/{1}.cpp"),
    _grid("c1.s2.t{0}.p{1}.cpp.0.a.cpp"),
    joined({"1.sum.cpp": _CMS, "2.sum.cpp": _CMS}),
    joined(_PACKAGE),
]


def check(data: bytes) -> None:
    files, layout = split(data), data.partition(b"\n")[0].decode(errors="replace")
    with written(files) as folder:
        archive = folder.with_suffix(".zip")
        archive.write_bytes(zipped(files))
        for paths in ([folder], [archive], sorted(folder.iterdir())):
            check_paths(paths, layout)


def check_paths(paths: list[Path], layout: str | None) -> None:
    with suppress(LayoutError):
        folders = arrange([*map(str, paths)], layout or None).folders
        entries = [id(each.entry) for folder in folders for each in folder.hand_ins]
        assert len(entries) == len(set(entries)), "a file has two authors"
