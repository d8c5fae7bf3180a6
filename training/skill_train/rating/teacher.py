"""Model-labelled ratings, from all of an author's files at once, to train the one-file model on.

The teacher sees what the network must not or cannot: unused templates, and the hardest problems
among many files. It gives unrated authors a target, and pulls a rated author's target towards what
their files show, which blunts labels that are stale or belong to another person. Its labels are
never used to calibrate or to evaluate.
"""

import numpy as np
import polars as pl

from skill_lsp.estimate.calibration import HARD_QUANTILE
from skill_train.corpus.reader import Corpus
from skill_train.corpus.sampling import at_most
from skill_train.rating.bags import has_portfolio
from skill_train.rating.ngrams import live_code_ngrams, ridge_predictions, whole_text_ngrams

_FILES_PER_AUTHOR = 80
_FEWEST_RATED_AUTHORS = 20
_STYLE_PENALTY, _DIFFICULTY_PENALTY = 5.0, 3.0


class Teacher:
    def __init__(self, corpus: Corpus) -> None:
        files = corpus.files.with_columns(portfolio=has_portfolio())
        self._files = at_most(files, _FILES_PER_AUTHOR)
        self._whole = whole_text_ngrams(corpus, self._files)
        self._live = live_code_ngrams(corpus, self._files)

    def ratings(self, training: pl.DataFrame) -> dict[str, float]:
        """For the authors of `training`, learning from those files alone."""
        rows = self._files["id"].is_in(training["id"].implode()).arg_true().to_numpy()
        files, whole, live = self._files[rows], self._whole[rows], self._live[rows]
        ratings = files["rating"].to_numpy()
        difficulties = np.where(files["portfolio"], files["difficulty"].to_numpy(), np.nan)
        # Each half of the rated authors is read by a model fitted on the other half.
        halves = files["author"].rank("dense").to_numpy() % 2
        readings = np.zeros((2, len(files)))
        for half in (0, 1):
            hidden = np.where(halves == half, np.nan, 0)
            shares = np.where(np.isnan(ratings), 0.5, halves == half)
            readings += shares * [
                ridge_predictions(whole, ratings + hidden, _STYLE_PENALTY),
                ridge_predictions(live, difficulties + hidden, _DIFFICULTY_PENALTY),
            ]
        files = files.with_columns(style=readings[0], hardest=readings[1])
        authors = files.group_by("author", maintain_order=True).agg(
            pl.mean("rating", "style"),
            pl.col("hardest").quantile(HARD_QUANTILE, "linear"),
            pl.first("portfolio"),
        )
        many, few = authors.filter("portfolio"), authors.filter(~pl.col("portfolio"))
        if many["rating"].count() < _FEWEST_RATED_AUTHORS:
            return {}
        # A few files deserve the weights of one file, not those of a portfolio.
        return _regress(many, many) | _regress(files.filter("portfolio"), few)


def _regress(examples: pl.DataFrame, authors: pl.DataFrame) -> dict[str, float]:
    def features(rows: pl.DataFrame) -> np.ndarray:
        return np.column_stack([np.ones(len(rows)), rows["style"], rows["hardest"]])

    rated = examples.drop_nulls("rating")
    weights = np.linalg.lstsq(features(rated), rated["rating"].to_numpy())[0]
    return dict(zip(authors["author"], (features(authors) @ weights).tolist(), strict=True))
