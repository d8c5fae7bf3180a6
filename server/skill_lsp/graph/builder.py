"""Joins the branches of the counted units into one program graph."""

from bisect import bisect_right
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate
from typing import NamedTuple

import numpy as np

from skill_lsp.graph.branches import Branch, Grower
from skill_lsp.graph.graph import GraphSettings, Labels, ProgramGraph
from skill_lsp.graph.io_library import io_library
from skill_lsp.graph.linking import Linker
from skill_lsp.source import limits
from skill_lsp.source.arrays import as_array
from skill_lsp.source.declarators import declared_by
from skill_lsp.source.limits import SourceError
from skill_lsp.source.live.search import LiveCode, Trim, live_code
from skill_lsp.source.program import Program
from skill_lsp.source.symbols import Symbols
from skill_lsp.source.syntax import Variable
from skill_lsp.source.text import Span
from skill_lsp.source.types.expressions import Types
from skill_lsp.source.units import Role, Unit

_NO_NODES = np.zeros(0, np.int64)


@dataclass(frozen=True, eq=False)
class SourceGraph:
    """A graph with the way back to its text. Units' nodes come first, in order; then subtokens."""

    program: Program
    graph: ProgramGraph
    main: Unit | None
    branches: dict[Unit, Branch]
    first_nodes: list[int]  # of each unit, and then the first subtoken
    parents: np.ndarray  # -1 for a top-level unit
    types: Types
    settings: GraphSettings
    live: LiveCode | None  # None for a graph of the whole file

    @cached_property
    def units(self) -> list[Unit]:
        return list(self.branches)

    @cached_property
    def extents(self) -> np.ndarray:
        """[nodes, 2]: where each starts and ends in all the words joined."""
        return _extents(self.program, self.branches)

    @cached_property
    def variables(self) -> dict[int, Variable]:
        found: dict[int, Variable] = {}
        for branch, first in zip(self.branches.values(), self.first_nodes, strict=False):
            numbers = [*accumulate(branch.kept, initial=first)]
            found.update(
                zip(
                    map(numbers.__getitem__, branch.variables),
                    branch.variables.values(),
                    strict=True,
                )
            )
        return found

    @cached_property
    def words(self) -> np.ndarray:
        """[nodes, 2]: the first and last word of `program.code` under each node."""
        return self.program.words_within(self.extents)

    def main_name(self) -> Span | None:
        """Where the word `main` stands in its definition."""
        if self.main is None:
            return None
        return self.program.span(self.main, declared_by(self.main.node)[0].name.byte_range)

    def unit_of(self, node: int) -> Unit:
        return self.units[bisect_right(self.first_nodes, node) - 1]

    def span(self, node: int) -> Span:
        """Of any node but a subtoken, which has the places of the names that use it."""
        return self.program.code.span(*self.words[node].tolist())


class CountedCode(NamedTuple):
    program: Program
    types: Types
    trims: dict[Unit, Trim]
    settings: GraphSettings
    live: LiveCode | None = None
    renamed: Mapping[str, str] = {}  # functions that are left out, to what they stand for


def build_graph(program: Program, settings: GraphSettings = GraphSettings()) -> SourceGraph:  # noqa: B008
    return join_units(counted_code(program, settings))


def counted_code(program: Program, settings: GraphSettings) -> CountedCode:
    types = Types(program, Symbols(program))
    if settings.whole_file:
        return CountedCode(program, types, dict.fromkeys(program.placed, Trim([], [])), settings)
    live = live_code(program, types, boilerplate=not settings.one_spelling)
    trims = live.trims
    if settings.verbose:  # its nodes have other numbers, so its units stay whole
        trims = dict.fromkeys(trims, Trim([], []))
    if not settings.one_spelling:
        return CountedCode(program, types, trims, settings, live)
    library = io_library(program, trims)
    trims = {u: t for u, t in trims.items() if not (u in library.units or _only_names_a_type(u))}
    return CountedCode(program, types, trims, settings, live, library.stands_for)


def _only_names_a_type(unit: Unit) -> bool:
    return unit.role is Role.ALIAS and b"enum " not in (unit.node.text or b"")


def join_units(counted: CountedCode) -> SourceGraph:
    program, types, _, settings, live, _ = counted
    branches = _branches(counted)
    parts = branches.values()
    labels = Labels([], [], [], [], [])
    for branch in parts:
        for column, part in zip(labels, branch.labels, strict=True):
            column.extend(part)
    first_nodes = [0, *accumulate(len(branch.is_token) for branch in parts)]
    parents, (uses, variables) = _renumbered(branches)
    tokens = np.frombuffer(b"".join([branch.is_token for branch in parts]), bool).nonzero()[0]
    if any(unit.container for unit in branches):  # methods lie inside their class
        tokens = tokens[_text_order(program, branches)[tokens].argsort(kind="stable")]
    if not settings.one_spelling:
        labels.macro[:] = program.macros_at(_extents(program, branches)[:, 0])
    children = (parents >= 0).nonzero()[0]
    edges = (
        np.array([parents[children], children]),
        np.array([tokens[:-1], tokens[1:]]),
        _last_lexical_uses(uses, variables, tokens, len(parents)),
        _add_subtokens(labels, [*parts], first_nodes),
    )
    graph, main = ProgramGraph(labels, edges), types.symbols.main
    return SourceGraph(program, graph, main, branches, first_nodes, parents, types, settings, live)


def _branches(counted: CountedCode) -> dict[Unit, Branch]:
    program, types, trims, settings, _, renamed = counted
    syntaxes = {unit: program.syntax(unit, settings.verbose) for unit in trims}
    if sum(len(syntax.labels) for syntax in syntaxes.values()) > limits.GRAPH_NODES:
        raise SourceError(f"the program's graph has more than {limits.GRAPH_NODES:,} nodes")
    linker = Linker(types.symbols, syntaxes)
    grower = Grower(types, linker, settings, renamed)
    exports, was_renamed, known = program.lasting.get(settings, (linker.exports, renamed, {}))
    # A function may declare a class, whose members other units then name.
    changed = {name for (_, name), _ in exports.items() ^ linker.exports.items()}
    changed.update(name for name, _ in was_renamed.items() ^ renamed.items())
    branches = {}
    for unit, trim in trims.items():
        branch = known.get(unit)
        if not branch or branch.trim != trim or (changed and changed & branch.syntax.uses.keys()):
            branch = grower.branch(unit, syntaxes[unit], trim)
        branches[unit] = branch
    program.lasting[settings] = linker.exports, renamed, branches
    return branches


def _extents(program: Program, branches: dict[Unit, Branch]) -> np.ndarray:
    located = [program.located(unit, branch.extents) for unit, branch in branches.items()]
    return np.concatenate([_NO_NODES.reshape(0, 2), *located])


def _text_order(program: Program, branches: dict[Unit, Branch]) -> np.ndarray:
    """For each node its start, or where that does not matter its unit's."""
    return np.concatenate([
        program.located(unit, branch.extents[:, 0])
        if unit.methods
        else np.full(len(branch.is_token), program.placed[unit] + unit.node.start_byte)
        for unit, branch in branches.items()
    ])  # fmt: skip


def _renumbered(branches: dict[Unit, Branch]) -> tuple[np.ndarray, np.ndarray]:
    """The parents of all the kept nodes, and the branches' `uses`, in the graph's numbers."""
    parts = branches.values()
    firsts = [0, *accumulate(len(branch.kept) for branch in parts)][:-1]
    pairs = list(zip(parts, firsts, strict=True))
    parents = np.concatenate([_NO_NODES, *(branch.parents + first for branch, first in pairs)])
    bodies = {
        unit: first + b.syntax.class_body for unit, (b, first) in zip(branches, pairs, strict=True)
    }
    parents[firsts] = [
        bodies.get(unit.container, -1) if unit.container else -1 for unit in branches
    ]
    kept = np.frombuffer(b"".join([branch.kept for branch in parts]) + b"\0", bool)
    numbers = kept.cumsum() - 1
    numbers[-1] = -1
    uses = np.concatenate([_NO_NODES.reshape(2, 0), *(branch.uses for branch in parts)], axis=1)
    uses[0] = numbers[uses[0] + np.repeat(firsts, [len(b.variables) for b in parts]).astype(int)]
    return numbers[parents[kept[:-1]]], uses


def _last_lexical_uses(
    uses: np.ndarray, variables: np.ndarray, tokens: np.ndarray, size: int
) -> np.ndarray:
    named = np.zeros(size, np.int64)
    named[uses] = variables
    uses = tokens[named[tokens].nonzero()[0]]
    uses = uses[named[uses].argsort(kind="stable")]
    pairs = np.array([uses[1:], uses[:-1]]).compress(named[uses[1:]] == named[uses[:-1]], axis=1)
    edges: np.ndarray = pairs.take(pairs[0].argsort(), axis=1)
    return edges


def _add_subtokens(labels: Labels, branches: list[Branch], first_nodes: list[int]) -> np.ndarray:
    """Appends one node for each word of the compound names."""
    nodes: dict[str, int] = {}
    users: list[int] = []
    used: list[int] = []
    for branch, first in zip(branches, first_nodes, strict=False):
        for node, words in branch.subtokens:
            for word in words:
                users.append(first + node)
                used.append(nodes.setdefault(word, first_nodes[-1] + len(nodes)))
    labels.text.extend(nodes)
    labels.kind.extend(["subtoken"] * len(nodes))
    for column in (labels.place, labels.type, labels.macro):
        column.extend([""] * len(nodes))
    return as_array(users + used).reshape(2, -1)
