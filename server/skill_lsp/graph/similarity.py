"""Finds copies and near-copies, whatever their layout, comments, names and unused code."""

from functools import cache
from zlib import crc32

import numpy as np

from skill_lsp.graph.builder import SourceGraph

HASHES = 64
_SHINGLE = 6
_BAND = 8
_SAME = 0.85  # estimated Jaccard similarity from which two solutions are one


@cache
def _mixers() -> np.ndarray:
    """Not a constant, so that only those who compare solutions wait for numpy.random to load."""
    return np.random.RandomState(0).randint(1, 2**32, (HASHES + _SHINGLE, 1), np.uint32) | 1


def fingerprint(source: SourceGraph) -> np.ndarray:
    """MinHash over runs of nodes, with variables standing for their kind."""
    labels = source.graph.labels
    names = labels.text[: source.first_nodes[-1]]
    for node in source.variables:
        names[node] = labels.kind[node]
    codes = {name: crc32(name.encode()) for name in set(names)}
    nodes = np.array([*map(codes.__getitem__, names), *[1] * (_SHINGLE - len(names))], np.uint32)
    windows = np.lib.stride_tricks.sliding_window_view(nodes, _SHINGLE)
    shingles = np.unique(windows @ _mixers()[HASHES:, 0])
    shingles ^= shingles >> 15
    signature: np.ndarray = (shingles * _mixers()[:HASHES]).min(axis=1)
    return signature


def originals(fingerprints: np.ndarray) -> np.ndarray:
    """A mask over [files, HASHES]: False where a file is a near-copy of an earlier one."""
    keep = np.ones(len(fingerprints), bool)
    for start in range(0, HASHES if len(fingerprints) else 0, _BAND):
        band = fingerprints[:, start : start + _BAND].astype(np.uint64) @ (
            _mixers()[:_BAND, 0].astype(np.uint64) ** 2
        )
        _, firsts, buckets = np.unique(band, return_index=True, return_inverse=True)
        later = np.flatnonzero(firsts[buckets] != np.arange(len(band)))
        agreement = (fingerprints[later] == fingerprints[firsts[buckets[later]]]).mean(axis=1)
        keep[later[agreement >= _SAME]] = False
    return keep
