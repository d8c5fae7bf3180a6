"""Even samples of authors' files."""

import polars as pl

FILES_PER_AUTHOR = 150


def at_most(files: pl.DataFrame, per_author: int = FILES_PER_AUTHOR) -> pl.DataFrame:
    """A fixed random choice for each author, in the order of `files`."""
    return files.filter(pl.int_range(pl.len()).shuffle(seed=0).over("author") < per_author)
