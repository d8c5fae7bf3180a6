"""A data set that says which files share an author, and nothing about that author."""

import csv
import io

import polars as pl

from skill_train.errors import InputError
from skill_train.repositories import Repositories


def list_files(
    repo: str, commit: str, table: str, prefix: str, repositories: Repositories
) -> pl.DataFrame:
    """An unrated manifest. `table`, X.csv, holds an author id and a file of the folder X."""
    files = repositories.files(repo, commit)
    if table not in files:
        raise InputError(f"{repo} has no file {table}")
    (content,) = repositories.read_blobs(repo, [files[table]])
    text = io.StringIO((content or b"").decode(errors="replace"), newline=None)
    folder = table.removesuffix(".csv")
    rows = []
    for number, cells in enumerate(csv.reader(text), 1):
        if number == 1 or not cells:
            continue
        if len(cells) != 2 or not cells[0].strip():
            raise InputError(f"{table}, row {number}: expected an author id, a comma and a file id")
        author, name = map(str.strip, cells)
        if (path := f"{folder}/{name}") not in files:
            raise InputError(f"{table}, row {number}: {repo} has no file {path}")
        rows.append((repo, files[path], path, f"{prefix}:{author}"))
    if not rows:
        raise InputError(f"{table} lists no files")
    return pl.DataFrame(rows, ["repo", "blob", "path", "author"], orient="row")
