"""The graph that a program would have if some of its code were deleted."""

from functools import cached_property

import numpy as np

from skill_lsp.graph.builder import SourceGraph


class Removal:
    """Masks are over the units' nodes, and are True where a node goes."""

    def __init__(self, source: SourceGraph) -> None:
        self._source = source

    def with_idle(self, removed: np.ndarray) -> np.ndarray:
        """Adds the code that no longer counts once these nodes are gone."""
        if self._source.live is None:
            return removed
        order, (firsts, ends) = self._by_start, self._steps
        gone = np.append(0, removed[order].cumsum())
        deleted = (gone[ends] - gone[firsts] == ends - firsts) & (ends > firsts)
        idle = self._source.live.lost_without(np.flatnonzero(deleted).tolist())
        size = len(order) + 1
        depths = np.bincount(firsts[idle], minlength=size) - np.bincount(ends[idle], minlength=size)
        removed = removed.copy()
        removed[order[depths.cumsum()[:-1] > 0]] = True
        return removed

    def rest(self, removed: np.ndarray) -> tuple[np.ndarray, tuple[np.ndarray, ...]]:
        """The nodes that stay, and their edges in new numbers.

        Chains of tokens and of uses close over the gap, and children move up.
        """
        whole = self._source.graph
        children, tokens, uses, subtokens = whole.edges
        kept = np.zeros(len(whole) + 1, bool)  # the last stands for nowhere
        kept[: len(removed)] = ~removed
        subtokens = subtokens.compress(kept[subtokens[0]], axis=1)
        kept[subtokens[1]] = kept[-1] = True
        edges = _bridged(children[::-1], kept)[::-1], _bridged(tokens, kept), _bridged(uses, kept)
        numbers = kept.cumsum() - 1
        return kept[:-1].nonzero()[0], tuple(numbers[each] for each in (*edges, subtokens))

    @cached_property
    def _by_start(self) -> np.ndarray:
        return self._source.extents[:, 0].argsort(kind="stable")

    @cached_property
    def _steps(self) -> np.ndarray:
        """[2, steps]: the run of `_by_start` that each step of the live code covers."""
        source = self._source
        assert source.live
        starts = source.extents[self._by_start, 0]
        runs: np.ndarray = starts.searchsorted(source.live.extents().T)
        return runs


def _bridged(edges: np.ndarray, kept: np.ndarray) -> np.ndarray:
    """Each node has at most one of these edges. Those into a gap go on to its far side."""
    sources, targets = edges.compress(kept[edges[0]], axis=1)
    nowhere = len(kept) - 1
    if not kept[targets].all():
        onward = np.full(nowhere + 1, nowhere)
        onward[edges[0]] = edges[1]
        while len(open_ended := (~kept[onward]).nonzero()[0]):  # doubles the distance each time
            onward[open_ended] = onward[onward[open_ended]]
        targets = onward[sources]
    return np.array([sources, targets]).compress(targets < nowhere, axis=1)
