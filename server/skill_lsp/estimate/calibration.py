"""From the network's outputs for one author's files to a distribution over their rating."""

from dataclasses import dataclass
from statistics import NormalDist

import numpy as np

from skill_lsp.estimate.results import LEVEL_STARTS, Estimate

COVERAGE = 0.8
RATING_RANGE = (400, 3500)
DIFFICULTY_RANGE = (800, 3500)
# The network works in these units, for ratings and difficulties alike.
CENTRE, SCALE = 1500.0, 400.0

HALF_WIDTH = NormalDist().inv_cdf(0.5 + COVERAGE / 2)
_NARROWEST = 80.0


def pool(outputs: np.ndarray) -> np.ndarray:
    """[..., files, (score, difficulty)] to [..., (1, mean score, mean difficulty)]."""
    means = outputs.mean(axis=-2)
    return np.concatenate([np.ones_like(means[..., :1]), means], axis=-1)


@dataclass(frozen=True)
class Calibration:
    """A normal distribution, fitted on unseen authors for each of several numbers of files.

    Its median is linear in `pool`, and so is its standard deviation. Between the fitted numbers of
    files the coefficients are interpolated; past the last they stay, since more files from one
    author repeat the same error.
    """

    files: list[int]
    median: list[list[float]]
    deviation: list[list[float]]
    difficulty: list[float]  # intercept and slope

    def _coefficients(self, table: list[list[float]], files: int) -> np.ndarray:
        if files in self.files:
            return np.array(table[self.files.index(files)])
        knots = -1 / np.array(self.files)
        return np.array([np.interp(-1 / files, knots, row) for row in np.transpose(table)])

    def distribution(self, outputs: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The median and standard deviation for [..., files, outputs]."""
        pooled, files = pool(outputs), outputs.shape[-2]
        median = (pooled @ self._coefficients(self.median, files)).clip(*RATING_RANGE)
        return median, np.maximum(pooled @ self._coefficients(self.deviation, files), _NARROWEST)

    def slopes(self) -> np.ndarray:
        """Rating points for a unit of each output of a single file."""
        return np.array(self.median[0][1:], np.float32)

    def estimate(self, outputs: np.ndarray) -> Estimate:
        outputs = outputs.astype(np.float64)
        median, deviation = map(float, self.distribution(outputs))
        normal = NormalDist(median, deviation)
        below, within = (round(normal.cdf(start - 0.5), 3) for start in LEVEL_STARTS)
        intercept, slope = self.difficulty
        difficulty = intercept + slope * float(outputs[:, 1].mean())
        return Estimate(
            round(median),
            (
                max(0, round(median - HALF_WIDTH * deviation)),
                round(median + HALF_WIDTH * deviation),
            ),
            (below, round(within - below, 3), round(1 - within, 3)),
            int(round(min(max(difficulty, DIFFICULTY_RANGE[0]), DIFFICULTY_RANGE[1]), -2)),
        )
