"""The split by author. It depends on names alone, so more data never moves an author."""

from hashlib import sha256

import polars as pl

FOLDS = 5
TEST_FOLD = 0


def fold_of(author: str) -> int:
    return int.from_bytes(sha256(author.encode()).digest()[:8]) % FOLDS


def with_folds(table: pl.DataFrame) -> pl.DataFrame:
    """Groups, such as contests, are too few to hash: they are dealt out in order."""
    authors = {author: fold_of(author) for author in table["author"].unique()}
    by_author = pl.col("author").replace_strict(authors, return_dtype=pl.Int8)
    by_group = ((pl.col("group").rank("dense") - 1) % FOLDS).cast(pl.Int8)
    return table.with_columns(fold=pl.coalesce(by_group, by_author))


def training_rows(held_out: int) -> pl.Expr:
    """What a predictor of fold `held_out` may learn from: never a rated author of that or test.

    An author with no rating of any kind is never judged on, and so need not be held out.
    """
    unrated = pl.all_horizontal(pl.col("rating", "rating_low", "rating_high", "group").is_null())
    return ~pl.col("fold").is_in([TEST_FOLD, held_out]) | unrated.all().over("author")
