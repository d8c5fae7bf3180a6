"""Manifests: one row for each source file, with what is known of its author and problem."""

from collections.abc import Sequence
from pathlib import Path

import polars as pl

from skill_train.errors import InputError

COLUMNS: dict[str, type[pl.DataType]] = {
    "repo": pl.String,  # empty where `path` is a file on disk
    "blob": pl.String,
    "path": pl.String,
    "author": pl.String,
    "date": pl.String,
    "rating": pl.Float32,
    "rating_low": pl.Float32,
    "rating_high": pl.Float32,
    "problem": pl.String,
    "difficulty": pl.Float32,
    "country": pl.String,
    "group": pl.String,  # authors who must share a fold, where one person has several ids
    "evidence": pl.String,
}
_REQUIRED = ("path", "author")


def complete(table: pl.DataFrame, name: str) -> pl.DataFrame:
    """`table` with every manifest column, and `name` saying where its rows came from."""
    for column in _REQUIRED:
        if column not in table.columns:
            raise InputError(f"{name} has no column '{column}'")
    table = table.with_columns(pl.lit(None).alias(c) for c in COLUMNS if c not in table.columns)
    typed = table.select(pl.col(c).cast(kind, strict=False) for c, kind in COLUMNS.items())
    for column in COLUMNS:
        bad = typed[column].is_null() & (table[column].is_not_null() | (column in _REQUIRED))
        if bad.any():
            row = bad.arg_true()[0]
            value = table[column][row] or ""
            raise InputError(f"{name}, row {row + 2}: cannot read {column} from '{value}'")
    return typed.with_columns(pl.col("author").str.to_lowercase(), manifest=pl.lit(name))


def read_manifests(paths: Sequence[Path]) -> pl.DataFrame:
    tables = []
    for path in paths:
        try:
            table = pl.read_csv(path, infer_schema=False)
        except (OSError, pl.exceptions.PolarsError) as error:
            raise InputError(f"cannot read {path}: {error}") from error
        tables.append(complete(table, path.name.split(".")[0]))
    return pl.concat(tables)
