"""Bags: several files of one author, standing for what `profile` is given."""

import numpy as np
import polars as pl

# Authors with this many files show a range of problems. The rest come from single contests.
PORTFOLIO_FILES = 15
EASY_DIFFICULTY = 1200


def has_portfolio() -> pl.Expr:
    return pl.len().over("author") >= PORTFOLIO_FILES


def is_easy() -> pl.Expr:
    """As if a teacher had set only easy problems, whatever the author could solve."""
    return pl.col("portfolio") & (pl.col("difficulty") <= EASY_DIFFICULTY)


def draw_bags(files: pl.DataFrame, size: int, rounds: int = 1) -> np.ndarray:
    """[bags, size] row numbers. Each round deals every author's files out into whole bags."""
    random = np.random.default_rng(size)
    rows = files.with_row_index("at").group_by("author", maintain_order=True).agg("at")["at"]
    bags = [
        random.permutation(own)[: len(own) // size * size].reshape(-1, size)
        for own in rows.to_list()
        for _ in range(rounds if size > 1 else 1)
    ]
    return np.concatenate([np.zeros((0, size), np.int64), *bags])
