"""From the network's outputs for one author's files to a distribution over their rating."""

from dataclasses import dataclass
from statistics import NormalDist, fmean

import numpy as np

from skill_lsp.skill.results import LEVEL_STARTS, Estimate

# A model file names its outputs. In arrays they stand in this order.
OUTPUTS = ("score", "difficulty")
SCORE, DIFFICULTY = map(OUTPUTS.index, ("score", "difficulty"))

COVERAGE = 0.8
HARD_QUANTILE = 0.85
RATING_RANGE = (400, 3500)
DIFFICULTY_RANGE = (800, 3500)
# The network works in these units, for ratings and difficulties alike.
CENTRE, SCALE = 1500.0, 400.0

HALF_WIDTH = NormalDist().inv_cdf(0.5 + COVERAGE / 2)
_NARROWEST = 80.0
_EASY_UP_TO, _HARD_FROM = 1450, 1650
_HARD_FILES = 3  # that show that nobody kept the author to easy problems


def pool(scores: np.ndarray, difficulties: np.ndarray) -> np.ndarray:
    """Two of [..., files] to [..., (1, mean score, difficulty of the harder files)].

    Anyone may solve easy problems; the hard ones that an author solves say much more.
    Difficulties that are NaN are left out; where all are, the result holds 0.
    """
    pooled = np.ones((*scores.shape[:-1], 3))
    if scores.shape[-1] == 1:  # the same, but quicker, for every keystroke
        pooled[..., 1:2], pooled[..., 2:] = scores, difficulties
    else:
        # NumPy's nanquantile takes the rows one by one, and calibration has thousands.
        place = HARD_QUANTILE * np.maximum(np.isfinite(difficulties).sum(-1, keepdims=True) - 1, 0)
        ends = np.concatenate([np.floor(place), np.ceil(place)], axis=-1).astype(int)
        below, above = np.split(np.take_along_axis(np.sort(difficulties), ends, -1), 2, -1)
        pooled[..., 1], pooled[..., 2:] = scores.mean(-1), below + place % 1 * (above - below)
    pooled[np.isnan(pooled)] = 0
    return pooled


def pool_known(outputs: np.ndarray, known: np.ndarray) -> np.ndarray:
    """Easy problems may have been set by someone else, so the code can read as harder than they."""
    pooled = pool(outputs[..., SCORE], (known - CENTRE) / SCALE)
    predicted = pool(outputs[..., SCORE], outputs[..., DIFFICULTY])[..., 2]
    least = np.minimum(predicted, (_EASY_UP_TO - CENTRE) / SCALE)
    pooled[..., 2] = np.maximum(pooled[..., 2], least)
    return pooled


def reliance(known: np.ndarray) -> np.ndarray:
    """From 0 to 1, on the true difficulties [..., files], which are NaN where unknown."""
    weight: np.ndarray = np.sqrt(np.isfinite(known).mean(axis=-1))
    return weight


def _is_hard(difficulties: np.ndarray) -> np.ndarray:
    return _clip((difficulties - _EASY_UP_TO) / (_HARD_FROM - _EASY_UP_TO), 0, 1)


def _clip(values: np.ndarray, low: float, high: float) -> np.ndarray:
    """NumPy's own spends most of its time checking its arguments."""
    clipped: np.ndarray = np.minimum(np.maximum(values, low), high)
    return clipped


@dataclass(frozen=True)
class Calibration:
    """A normal distribution, fitted on unseen authors for each of several numbers of files.

    Its median is linear in `pool`. Between the fitted numbers of files the coefficients are
    interpolated; past the last they stay, since more files from one author repeat the same error.

    No added file widens it: the deviations are fitted never to rise with the number of files,
    with `hardness` or with the number of known problems, and none of those can fall.
    """

    files: list[int]
    median: list[list[float]]
    deviation: list[list[float]]  # at a `hardness` of 0 and of 1
    difficulty: list[float] | None  # intercept and slope; None if that output learned nothing
    # As `median`, for the true difficulties of the known problems, and the deviation that so
    # many of those allow. None in models from before 0.4.0, and where `difficulty` is.
    known_median: list[list[float]] | None = None
    known_deviation: list[float] | None = None

    def distribution(
        self, outputs: np.ndarray, known: np.ndarray | None = None
    ) -> tuple[np.ndarray, np.ndarray]:
        """The median and deviation for [..., files, OUTPUTS], and true difficulties or NaN."""
        files, median = outputs.shape[-2], self._from_code(outputs)
        easy, hard = self._at(files, self.deviation)
        surest: np.ndarray | float = hard
        if known is not None and self.known_median and self.known_deviation:
            informed = pool_known(outputs, known) @ self._at(files, self.known_median)
            median = median + reliance(known) * (informed - median)
            counts = np.isfinite(known).sum(axis=-1)
            allowed = np.interp(-1 / np.maximum(counts, 1), self._knots, self.known_deviation)
            surest = np.where(counts, np.minimum(allowed, hard), hard)
        deviation = easy + (surest - easy) * self.hardness(outputs, known)
        return _clip(median, *RATING_RANGE), np.maximum(deviation, _NARROWEST)

    def rating(self, outputs: np.ndarray) -> int:
        """As in `estimate`, of one file's OUTPUTS alone."""
        median = float(self._from_code(outputs[None].astype(np.float64)))
        return round(min(max(median, RATING_RANGE[0]), RATING_RANGE[1]))

    def _from_code(self, outputs: np.ndarray) -> np.ndarray:
        weights = self._at(outputs.shape[-2], self.median)
        median: np.ndarray = pool(outputs[..., SCORE], outputs[..., DIFFICULTY]) @ weights
        return median

    def hardness(self, outputs: np.ndarray, known: np.ndarray | None) -> np.ndarray:
        """From 0, where the problems may all be easy ones set by someone else, to 1."""
        if self.known_median is None:  # as earlier models' deviations were fitted
            harder = pool(outputs[..., SCORE], outputs[..., DIFFICULTY])[..., 2]
            return _is_hard(CENTRE + SCALE * harder)
        return _clip(_is_hard(self._difficulties(outputs, known)).sum(-1) / _HARD_FILES, 0, 1)

    def _difficulties(self, outputs: np.ndarray, known: np.ndarray | None) -> np.ndarray:
        intercept, slope = self.difficulty or (CENTRE, 0.0)
        predicted: np.ndarray = intercept + slope * outputs[..., DIFFICULTY]
        return predicted if known is None else np.where(np.isnan(known), predicted, known)

    @property
    def _knots(self) -> np.ndarray:
        return np.array([-1 / files for files in self.files])

    def _at(self, files: int, table: list[list[float]]) -> list[float]:
        if files in self.files:
            return table[self.files.index(files)]
        return [float(np.interp(-1 / files, self._knots, column)) for column in np.transpose(table)]

    def slopes(self) -> np.ndarray:
        """Rating points for a unit of each of a single file's OUTPUTS."""
        return np.array(self.median[0][1:], np.float32)

    def estimate(self, outputs: np.ndarray, known: np.ndarray | None = None) -> Estimate:
        outputs = outputs.astype(np.float64)
        median, deviation = (float(each) for each in self.distribution(outputs, known))
        normal = NormalDist(median, deviation)
        below, within = (round(normal.cdf(start - 0.5), 3) for start in LEVEL_STARTS)
        reach = HALF_WIDTH * deviation
        if self.known_median:  # Rounding, too, may widen no interval.
            median, reach = round(median), round(reach)
        difficulty = fmean(self._difficulties(outputs, known).tolist())
        difficulty = min(max(difficulty, DIFFICULTY_RANGE[0]), DIFFICULTY_RANGE[1])
        return Estimate(
            round(median),
            (max(0, round(median - reach)), round(median + reach)),
            (below, round(within - below, 3), round(1 - within, 3)),
            int(round(difficulty, -2)) if self.difficulty else None,
        )
