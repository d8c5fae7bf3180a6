"""A branch is one unit's part of the graph. It lasts until the unit, or what it names, changes."""

import re
from array import array
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from itertools import accumulate, chain, compress
from operator import attrgetter

import numpy as np

from skill_lsp.graph.graph import GraphSettings, Labels
from skill_lsp.graph.linking import Linker
from skill_lsp.graph.spelling import Respelling, respelling
from skill_lsp.graph.type_labels import TypeLabels
from skill_lsp.source.arrays import as_array, places_of
from skill_lsp.source.live.search import Trim
from skill_lsp.source.syntax import Syntax, Variable
from skill_lsp.source.types.expressions import Types
from skill_lsp.source.types.library import CASTS
from skill_lsp.source.units import Unit

_WORD = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+|\d+")


@dataclass(eq=False)
class Branch:
    """Its nodes are those of `syntax` that are `kept`, and are numbered from 0."""

    syntax: Syntax
    trim: Trim
    kept: bytearray
    labels: Labels
    parents: np.ndarray
    class_body: int
    is_token: bytes
    variables: dict[int, Variable]
    variable_ids: np.ndarray  # for each node a number that stands for its variable, or 0
    subtokens: list[tuple[int, tuple[str, ...]]]  # each compound name's node and words
    memo: dict[object, list[bytes]] = field(default_factory=dict)  # its labels in a model's numbers

    @cached_property
    def extents(self) -> np.ndarray:
        """[nodes, 2], in the unit's own bytes."""
        kept = compress(self.syntax.parsed, self.kept)
        return as_array([*chain.from_iterable(map(attrgetter("byte_range"), kept))]).reshape(-1, 2)


class _Draft:
    """A unit's nodes while they are changed."""

    def __init__(self, syntax: Syntax) -> None:
        self._syntax = syntax
        self.columns = syntax.labels.copy(), syntax.kinds.copy(), syntax.fields.copy()
        self.parents = syntax.parents.copy()
        self.kept = bytearray(b"\1") * len(syntax.labels)
        self._spliced: list[int] = []
        self._blocks: list[int] = []

    def cut(self, changes: Trim | Respelling) -> None:
        ends, kept = self._syntax.ends, self.kept
        for node in changes.dropped:
            kept[node : ends[node]] = bytes(ends[node] - node)
        self._spliced += changes.spliced

    def respell(self, changes: Respelling) -> None:
        self.cut(changes)
        self._blocks += changes.blocks
        for column, changed in zip(self.columns, changes.columns, strict=True):
            for node, label in changed.items():
                column[node] = label

    def close_up(self) -> None:
        """Children of spliced nodes move up. So does the child of a block that has only one."""
        kinds = self.columns[1]
        for node in sorted(self._spliced):
            if kinds[node] == "syntax":  # and not made a token
                self._splice(node, self._syntax.children(node))
        lone = [(node, child) for node in self._blocks if (child := self._only_child(node))]
        for node, child in lone:
            self._splice(node, [child])

    def _only_child(self, node: int) -> int:
        ends, kept = self._syntax.ends, self.kept
        child = kept.find(1, node + 1, ends[node])
        return child if kept[node] and child > 0 > kept.find(1, ends[child], ends[node]) else 0

    def _splice(self, node: int, children: list[int]) -> None:
        parents, places = self.parents, self.columns[2]
        self.kept[node] = 0
        for child in children:
            parents[child], places[child] = parents[node], places[node]


class Grower:
    """Makes the branches of one program."""

    def __init__(
        self, types: Types, linker: Linker, settings: GraphSettings, renamed: Mapping[str, str]
    ) -> None:
        self._linker = linker
        self._settings = settings
        self._renamed = renamed
        self._type_labels = TypeLabels(types) if settings.one_spelling else None

    def branch(self, unit: Unit, syntax: Syntax, trim: Trim) -> Branch:
        draft = _Draft(syntax)
        draft.cut(trim)
        if self._type_labels:
            draft.respell(respelling(unit, syntax))
            draft.respell(self._type_labels.respelling(unit, syntax))
        draft.close_up()
        kept = draft.kept
        numbers = [*accumulate(kept, initial=0)]
        text, kinds, places = ([*compress(column, kept)] for column in draft.columns)
        labels = Labels(text, kinds, places, [""] * len(text), [""] * len(text))
        variables = {
            numbers[node]: variable
            for node, variable in self._linker.variables(unit, syntax).items()
            if kept[node] and kinds[numbers[node]] != "type"
        }
        variable_ids = self._label_variables(unit, syntax, labels, variables)
        for node in places_of(text, self._renamed) if self._renamed else ():
            text[node] = self._renamed[text[node]] if kinds[node] == "identifier" else text[node]
        parents = as_array([numbers[parent] for parent in compress(draft.parents, kept)])
        is_token = bytes([kind != "syntax" for kind in kinds])
        names = _compound_names(labels, b"\1" * len(text) if self._settings.verbose else is_token)
        class_body = numbers[syntax.class_body]
        return Branch(
            syntax,
            trim,
            kept,
            labels,
            parents,
            class_body,
            is_token,
            variables,
            variable_ids,
            names,
        )

    def _label_variables(
        self, unit: Unit, syntax: Syntax, labels: Labels, variables: dict[int, Variable]
    ) -> np.ndarray:
        names = {each: self._type_name(unit, syntax, each) for each in set(variables.values())}
        kinds, types, ids = labels.kind, labels.type, array("q", bytes(8 * len(labels.kind)))
        for node, variable in variables.items():
            kinds[node], types[node], ids[node] = variable.kind, names[variable], id(variable)
        return np.frombuffer(ids, np.int64)

    def _type_name(self, unit: Unit, syntax: Syntax, variable: Variable) -> str:
        if self._type_labels is None:
            return variable.type_name
        home = self._linker.homes.get(variable, (unit, syntax))
        return self._type_labels.of_variable(*home, variable)


@lru_cache(maxsize=4096)
def _subtokens(name: str) -> tuple[str, ...]:
    words = _WORD.findall(name) if name.isidentifier() and name not in CASTS else []
    return tuple(dict.fromkeys(word.lower() for word in words[:8])) if len(words) > 1 else ()


def _compound_names(labels: Labels, among: bytes) -> list[tuple[int, tuple[str, ...]]]:
    """Each with its words. Keywords stay whole."""
    text, kinds = labels.text, labels.kind
    compound = {*filter(_subtokens, set(compress(text, among)))}
    return [
        (node, _subtokens(text[node]))
        for node in (places_of(text, compound) if compound else ())
        if among[node] and kinds[node] not in ("token", "primitive_type")
    ]
