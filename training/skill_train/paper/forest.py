"""The paper's random forest, with 10-fold cross-validation over the files of seen authors."""

from functools import lru_cache

import numpy as np
import polars as pl
from rich.progress import track
from sklearn.ensemble import RandomForestClassifier

from skill_lsp.graph.graph import RELATIONS
from skill_train.corpus.reader import Corpus
from skill_train.paper.features import features
from skill_train.paper.protocol import RANDOM_FILES, TENTHS, UNSEEN_AUTHORS, Split, score

TREES = 100


def feature_matrix(corpus: Corpus, files: pl.DataFrame) -> np.ndarray:
    strings = lru_cache(1)(corpus.strings)
    matrix = np.empty((len(files), len(features("", [], []))), np.float32)
    for row, (file, text) in enumerate(zip(files["id"], corpus.texts(files), strict=True)):
        shard, labels, edges = corpus.graph(file)
        above, below = edges[RELATIONS.index("Child")]
        parents = np.full(below.max(initial=-1) + 1, -1)  # leaves out subtokens, which come last
        parents[below] = above
        texts = list(map(strings(shard).__getitem__, labels[0, : len(parents)].tolist()))
        matrix[row] = list(features(text, texts, parents.tolist()).values())
    return matrix


def forest_scores(corpus: Corpus, split: Split, seed: int, jobs: int | None) -> dict[str, object]:
    """Each of the ten forests is scored on its own tenth and on the unseen authors."""
    matrix = feature_matrix(corpus, split.files)
    tenths, levels = split.files["tenth"].to_numpy(), split.files["level"].to_numpy()
    unseen = tenths < 0
    predicted = np.zeros_like(levels)
    for_unseen = []
    for tenth in track(range(TENTHS), "random-forest"):
        held_out = tenths == tenth
        training = ~held_out & ~unseen
        forest = RandomForestClassifier(TREES, n_jobs=jobs or -1, random_state=seed)
        forest.fit(matrix[training], levels[training])
        predicted[held_out] = forest.predict(matrix[held_out])
        for_unseen.append(forest.predict(matrix[unseen]))
    return {
        RANDOM_FILES: score(levels[~unseen], predicted[~unseen]),
        UNSEEN_AUTHORS: score(np.tile(levels[unseen], TENTHS), np.concatenate(for_unseen)),
    }
