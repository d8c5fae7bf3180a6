"""Joins branches into one graph, with the edges that run from one to another."""

from collections.abc import Iterable
from itertools import accumulate

import numpy as np

from skill_lsp.graph.branches import Branch
from skill_lsp.graph.graph import Labels, ProgramGraph
from skill_lsp.source.arrays import as_array
from skill_lsp.source.program import Program
from skill_lsp.source.units import Unit

_NOTHING = np.zeros(0, np.int64)


class Joining:
    """The branches' nodes are numbered one after another."""

    def __init__(self, program: Program, branches: dict[Unit, Branch]) -> None:
        self._program = program
        self._branches = branches
        self.first_nodes = [0, *accumulate(len(branch.parents) for branch in branches.values())]
        self._placed = list(zip(branches.values(), self.first_nodes, strict=False))
        self.parents = _in_a_row(branch.parents + first for branch, first in self._placed)
        pairs = zip(branches, self._placed, strict=True)
        bodies: dict[Unit | None, int] = {u: first + b.class_body for u, (b, first) in pairs}
        self.parents[self.first_nodes[:-1]] = [bodies.get(u.container, -1) for u in branches]

    def graph(self, with_macros: bool) -> ProgramGraph:
        labels = Labels([], [], [], [], [])
        for branch in self._branches.values():
            for column, part in zip(labels, branch.labels, strict=True):
                column.extend(part)
        if with_macros:
            labels.macro[:] = self._program.macros_at(extents(self._program, self._branches)[:, 0])
        children, tokens = (self.parents >= 0).nonzero()[0], self._tokens()
        edges = (
            np.array([self.parents[children], children]),
            np.array([tokens[:-1], tokens[1:]]),
            self._last_lexical_uses(tokens),
            self._add_subtokens(labels),
        )
        return ProgramGraph(labels, edges)

    def _tokens(self) -> np.ndarray:
        """In the order of the text, where methods lie inside their class."""
        flags = b"".join([branch.is_token for branch in self._branches.values()])
        tokens = np.frombuffer(flags, bool).nonzero()[0]
        if not any(unit.container for unit in self._branches):
            return tokens
        program = self._program
        starts = _in_a_row(
            program.located(unit, branch.extents[:, 0])
            if unit.methods
            else np.full(len(branch.parents), program.placed[unit] + unit.node.start_byte)
            for unit, branch in self._branches.items()
        )
        return tokens[starts[tokens].argsort(kind="stable")]

    def _last_lexical_uses(self, tokens: np.ndarray) -> np.ndarray:
        named = _in_a_row(branch.variable_ids for branch in self._branches.values())
        uses = tokens[named[tokens].nonzero()[0]]
        uses = uses[named[uses].argsort(kind="stable")]
        follows = named[uses[1:]] == named[uses[:-1]]
        pairs = np.array([uses[1:], uses[:-1]]).compress(follows, axis=1)
        edges: np.ndarray = pairs.take(pairs[0].argsort(), axis=1)
        return edges

    def _add_subtokens(self, labels: Labels) -> np.ndarray:
        """Appends one node for each word of the compound names."""
        nodes: dict[str, int] = {}
        users: list[int] = []
        used: list[int] = []
        for branch, first in self._placed:
            for node, words in branch.subtokens:
                for word in words:
                    users.append(first + node)
                    used.append(nodes.setdefault(word, self.first_nodes[-1] + len(nodes)))
        labels.text.extend(nodes)
        labels.kind.extend(["subtoken"] * len(nodes))
        for column in (labels.place, labels.type, labels.macro):
            column.extend([""] * len(nodes))
        return as_array(users + used).reshape(2, -1)


def extents(program: Program, branches: dict[Unit, Branch]) -> np.ndarray:
    """[nodes, 2]: where each starts and ends in all the words joined."""
    located = (program.located(unit, branch.extents.ravel()) for unit, branch in branches.items())
    return _in_a_row(located).reshape(-1, 2)


def _in_a_row(arrays: Iterable[np.ndarray]) -> np.ndarray:
    return np.concatenate([_NOTHING, *arrays])
