"""One labelled file, as a manifest stores it."""

import datetime
from collections.abc import Sequence
from dataclasses import dataclass, fields

import polars as pl


@dataclass
class Row:
    repo: str
    blob: str
    path: str
    author: str
    date: datetime.date | None = None
    rating: int | None = None
    problem: str | None = None
    difficulty: int | None = None
    rating_low: int | None = None
    rating_high: int | None = None
    country: str | None = None
    group: str | None = None
    evidence: str | None = None

    @property
    def has_label(self) -> bool:
        labels = (self.rating, self.rating_low, self.rating_high, self.difficulty)
        return any(label is not None for label in labels)


def manifest(rows: Sequence[Row]) -> pl.DataFrame:
    columns = {field.name: [getattr(row, field.name) for row in rows] for field in fields(Row)}
    return pl.DataFrame(columns).sort("repo", "path")
