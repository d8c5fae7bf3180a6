"""A graph's edges as the messages that an RGCN passes, the same in training and in serving."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np


class Messages(NamedTuple):
    """Way by way: a relation's edges forwards, then the same edges in reverse. Arrays are [M]."""

    counts: list[int]  # of each way
    sources: np.ndarray
    targets: np.ndarray
    outboxes: np.ndarray  # numbers the pairs of a source and a way
    inboxes: np.ndarray  # and of a target and a way; each takes the mean of its messages
    weights: np.ndarray  # 1 / the messages in its inbox


def messages(edges: Sequence[np.ndarray]) -> Messages:
    ends = np.concatenate([way for each in edges for way in (each, each[::-1])], axis=1)
    counts = [each.shape[1] for each in edges for _ in ("forward", "reverse")]
    outboxes, inboxes = ends * len(counts) + np.arange(len(counts)).repeat(counts)
    weights = 1 / np.bincount(inboxes)[inboxes].astype(np.float32)
    return Messages(counts, ends[0], ends[1], outboxes, inboxes, weights)
