"""From a parsed file to its program graph."""

from bisect import bisect_right
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from skill_lsp.graph.branches import Branch, Grower
from skill_lsp.graph.graph import GraphSettings, ProgramGraph
from skill_lsp.graph.io_library import io_library
from skill_lsp.graph.joining import Joining, extents
from skill_lsp.graph.linking import Linker
from skill_lsp.source import limits
from skill_lsp.source.declarators import declared_by
from skill_lsp.source.limits import SourceError
from skill_lsp.source.live.search import LiveCode, Trim, live_code
from skill_lsp.source.program import Program
from skill_lsp.source.symbols import Symbols
from skill_lsp.source.syntax import Variable
from skill_lsp.source.text import Span
from skill_lsp.source.types.expressions import Types
from skill_lsp.source.units import Role, Unit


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
        return extents(self.program, self.branches)

    @cached_property
    def variables(self) -> dict[int, Variable]:
        placed = zip(self.branches.values(), self.first_nodes, strict=False)
        return {first + n: each for branch, first in placed for n, each in branch.variables.items()}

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
    joining = Joining(program, branches)
    graph, main = joining.graph(with_macros=not settings.one_spelling), types.symbols.main
    return SourceGraph(
        program, graph, main, branches, joining.first_nodes, joining.parents, types, settings, live
    )


def _branches(counted: CountedCode) -> dict[Unit, Branch]:
    """Those of the previous version are used again wherever they still hold."""
    program, types, trims, settings, _, renamed = counted
    syntaxes = {unit: program.syntax(unit, settings.verbose) for unit in trims}
    if sum(len(syntax.labels) for syntax in syntaxes.values()) > limits.GRAPH_NODES:
        raise SourceError(f"the program's graph has more than {limits.GRAPH_NODES:,} nodes")
    linker = Linker(types.symbols, syntaxes)
    grower = Grower(types, linker, settings, renamed)
    exports, was_renamed, known = program.lasting.get(settings, (linker.exports, renamed, {}))
    # A function may declare a class, whose members other units then name.
    changed = {name for (_, name), _ in exports.items() ^ linker.exports.items()}
    branches = {}
    for unit, trim in trims.items():
        branch = known.get(unit) if was_renamed == renamed else None
        if not branch or branch.trim != trim or (changed and changed & branch.syntax.uses.keys()):
            branch = grower.branch(unit, syntaxes[unit], trim)
        branches[unit] = branch
    program.lasting[settings] = linker.exports, renamed, branches
    return branches
