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
            raise InputError(f"{name}, row 1: no column '{column}' in the comma-separated header")
    filled = table.select(pl.any_horizontal(pl.all().is_not_null())).to_series()
    table = table.with_columns(pl.lit(None).alias(c) for c in COLUMNS if c not in table.columns)
    typed = table.select(pl.col(c).cast(kind, strict=False) for c, kind in COLUMNS.items())
    for column, kind in COLUMNS.items():
        values = typed[column]
        is_read = values.is_finite().fill_null(False) if kind.is_float() else values.is_not_null()
        is_needed = typed["repo"].is_not_null() if column == "blob" else column in _REQUIRED
        bad = filled & ~is_read & (table[column].is_not_null() | is_needed)
        if bad.any():
            row = bad.arg_true()[0]
            value = table[column][row] or ""
            raise InputError(f"{name}, row {row + 2}: cannot read {column} from {value!r}")
    return typed.filter(filled).with_columns(
        pl.col("author").str.to_lowercase(), manifest=pl.lit(name)
    )


def read_manifests(paths: Sequence[Path]) -> pl.DataFrame:
    return pl.concat(map(_read_manifest, paths))


def _read_manifest(path: Path) -> pl.DataFrame:
    try:
        table = pl.read_csv(path, infer_schema=False, glob=False, null_values="")
    except (OSError, pl.exceptions.PolarsError) as error:
        raise InputError(f"cannot read {path}: {str(error).splitlines()[0]}") from error
    table = complete(table, path.name.split(".")[0])
    # A file on disk is found from the manifest's folder, wherever the command is run.
    folder = path.resolve().parent
    on_disk = table["repo"].is_null().arg_true()
    absolute = pl.Series((str(folder / name) for name in table["path"][on_disk]), dtype=pl.String)
    return table.with_columns(table["path"].scatter(on_disk, absolute))
