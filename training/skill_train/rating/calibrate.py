"""Fits a `Calibration` to a predictor's outputs for authors that it never saw."""

import numpy as np
import polars as pl

from skill_lsp.estimate.calibration import CENTRE, COVERAGE, HALF_WIDTH, Calibration, pool
from skill_train.errors import InputError
from skill_train.rating.bags import draw_bags, is_easy

_SIZES = (1, 2, 3, 5, 10, 20, 40)
_FEWEST_AUTHORS = 30  # for a fit of its own at some number of files
_ROUNDS = 4
_EASY_SHARE = 0.2  # of the fit's weight, on bags of easy problems only


def calibrate(files: pl.DataFrame) -> Calibration:
    """From rows of `Run.predictions`.

    The median is fitted to both cases that users bring: a sample of an author's own choice of
    problems, and easy problems only. The interval is as wide as the worse case needs.
    """
    cases = [files.filter("sampled"), files.filter(is_easy())]
    if cases[0].is_empty():
        raise InputError(
            "calibration needs a validation fold with rated authors of 15 files or more"
        )
    sizes, medians, deviations = [], [], []
    for size in _SIZES:
        bags = [_bags(case, size) for case in cases]
        enough = [bag for bag in bags if bag[3] >= _FEWEST_AUTHORS]
        if size > 1 and bags[0][3] < _FEWEST_AUTHORS:
            break
        median, deviation = _fit(enough or bags[:1])
        sizes.append(size)
        medians.append(median.tolist())
        deviations.append(deviation)
    return Calibration(sizes, medians, deviations, _difficulty_line(cases[0]))


_Bags = tuple[np.ndarray, np.ndarray, np.ndarray, int]  # pooled, rating, weight, authors


def _bags(files: pl.DataFrame, size: int) -> _Bags:
    rows = draw_bags(files, size, _ROUNDS)
    pooled = pool(files["outputs"].to_numpy().reshape(-1, 2)[rows])
    _, authors, counts = np.unique(
        files["author"].to_numpy()[rows[:, 0]], return_inverse=True, return_counts=True
    )
    weights = 1 / (counts[authors] * len(counts))  # every author alike
    return pooled, files["rating"].to_numpy()[rows].mean(axis=1), weights, len(counts)


def _fit(cases: list[_Bags]) -> tuple[np.ndarray, float]:
    pooled, ratings = (np.concatenate([case[part] for case in cases]) for part in (0, 1))
    shares = (1 - _EASY_SHARE, _EASY_SHARE)
    weights = np.concatenate([case[2] * share for case, share in zip(cases, shares, strict=False)])
    median = _least_squares(pooled, ratings, weights)
    for _ in range(20):  # reweighting, towards least absolute error
        errors = np.maximum(abs(ratings - pooled @ median), 50)
        median = _least_squares(pooled, ratings, weights / errors)
    needed = [
        np.quantile(abs(truth - x @ median), COVERAGE, weights=w, method="inverted_cdf")
        for x, truth, w, _ in cases
    ]
    return median, float(max(needed)) / HALF_WIDTH


def _least_squares(inputs: np.ndarray, targets: np.ndarray, weights: np.ndarray) -> np.ndarray:
    roots = np.sqrt(weights)
    solution: np.ndarray = np.linalg.lstsq(inputs * roots[:, None], targets * roots)[0]
    return solution


def _difficulty_line(files: pl.DataFrame) -> list[float]:
    known = files.drop_nulls("difficulty")
    if known.is_empty():
        return [CENTRE, 0.0]
    inputs = np.c_[np.ones(len(known)), known["outputs"].to_numpy()[:, 1]]
    return [*map(float, _least_squares(inputs, known["difficulty"].to_numpy(), inputs[:, 0]))]
