"""Ridge regression on TF-IDF token 1-2-grams: the baselines, and the teacher of unrated authors."""

from collections.abc import Iterable
from zlib import crc32

import numpy as np
import polars as pl
from scipy.sparse import csr_array
from sklearn.feature_extraction.text import TfidfTransformer
from sklearn.linear_model import Ridge

from skill_lsp.source.lexer import written_words
from skill_train.corpus.reader import Corpus
from skill_train.corpus.shards import WORD_SEPARATOR

_BUCKETS = 1 << 20
_FEWEST_FILES = 5


def count_ngrams(documents: Iterable[list[str]]) -> csr_array:
    """[documents, buckets]. Hashed, so nothing is fitted before the split."""
    buckets, counts = [], []
    for words in documents:
        codes = {word: crc32(word.encode(errors="replace")) for word in set(words)}
        singles = np.fromiter(map(codes.__getitem__, words), np.int64, len(words))
        pairs = (singles[:-1] * 1_000_003 + singles[1:]) >> 4
        found = np.unique(np.concatenate([singles, pairs]) % _BUCKETS, return_counts=True)
        buckets.append(found[0].astype(np.int32))
        counts.append(found[1].astype(np.float32))
    starts = np.cumsum([0, *map(len, buckets)], dtype=np.int32)
    parts = np.concatenate(counts), np.concatenate(buckets), starts
    return csr_array(parts, (len(buckets), _BUCKETS))


def whole_text_ngrams(corpus: Corpus, files: pl.DataFrame) -> csr_array:
    return count_ngrams(map(written_words, corpus.texts(files)))


def live_code_ngrams(corpus: Corpus, files: pl.DataFrame) -> csr_array:
    return count_ngrams(text.split(WORD_SEPARATOR) for text in corpus.texts(files, "live"))


def ridge_predictions(counts: csr_array, targets: np.ndarray, penalty: float) -> np.ndarray:
    """For every row, from a fit to the rows whose target is not NaN."""
    known = np.flatnonzero(np.isfinite(targets))
    common = np.bincount(counts[known].indices, minlength=_BUCKETS) >= _FEWEST_FILES
    if not common.any():
        return np.zeros(len(targets))
    counts = counts[:, np.flatnonzero(common)]
    features = TfidfTransformer(sublinear_tf=True).fit(counts[known]).transform(counts)
    ridge = Ridge(penalty, solver="sparse_cg", tol=1e-3)
    ridge.fit(features[known], targets[known])
    predictions: np.ndarray = ridge.predict(features)
    return predictions
