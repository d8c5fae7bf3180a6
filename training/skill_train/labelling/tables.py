"""The CSV tables that labelling reads and writes."""

import gzip
from collections.abc import Collection
from pathlib import Path

import polars as pl

from skill_train.errors import InputError
from skill_train.storage import replacing


def read_table(path: Path, schema: pl.Schema, optional: Collection[str] = ()) -> pl.DataFrame:
    """The columns of `schema`. Only those in `optional` may be absent or have empty cells."""
    try:
        table = pl.read_csv(path, infer_schema=False, glob=False)
    except (OSError, pl.exceptions.PolarsError) as error:
        raise InputError(f"cannot read {path}: {str(error).splitlines()[0]}") from error
    table = table.select(
        pl.all().str.strip_chars().replace("", None).name.map(lambda name: name.strip().lower())
    )
    filled = table.select(pl.any_horizontal(pl.all().is_not_null())).to_series()
    columns = []
    for name, kind in schema.items():
        if name not in table.columns and name not in optional:
            raise InputError(
                f"{path} has no column '{name}': its first line must name the columns,"
                f" separated by commas ({', '.join(schema)})"
            )
        text = table.get_column(name, default=pl.Series(name, [None] * len(table), pl.String))
        typed = text.cast(kind, strict=False)
        unreadable = filled & typed.is_null() & (text.is_not_null() | (name not in optional))
        if unreadable.any():
            row = unreadable.arg_true()[0]
            raise InputError(f"{path}, row {row + 2}: cannot read {name} from '{text[row] or ''}'")
        columns.append(typed)
    return pl.DataFrame(columns).filter(filled)


def write_table(table: pl.DataFrame, path: Path) -> None:
    """Write CSV, compressed if the name ends in .gz. Equal tables give equal bytes."""
    content = table.write_csv().encode()
    try:
        with replacing(path) as partial:
            partial.write_bytes(
                gzip.compress(content, mtime=0) if path.suffix == ".gz" else content
            )
    except OSError as error:
        raise InputError(f"cannot write {path}: {error.strerror}") from error
