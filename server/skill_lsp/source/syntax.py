"""One unit's syntax tree as flat lists."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property

from tree_sitter import Node

# Qualifiers of a member: in `this->x` or a constructor's `x(0)`, and in `a.x`.
THIS = "this"
ANY_OBJECT = "."

LOOPS = frozenset({"for_statement", "for_range_loop", "while_statement", "do_statement"})
STORAGES = ("global", "local", "parameter", "member", "element")  # the last of a range-for
_READERS = frozenset({"binary_expression", "unary_expression"})
_NAME_HOLDERS = frozenset({"qualified_identifier", "dependent_name", "template_function",
                           "template_method", "template_type"})  # fmt: skip


@dataclass(eq=False, slots=True)
class Variable:
    name: str
    kind: str  # storage and shape: "local", "global[][]", "parameter&"
    type_name: str
    declaration: Node
    node: int = 0  # its name in that declaration

    @property
    def is_constant(self) -> bool:
        return any(child.text in (b"const", b"constexpr") for child in self.declaration.children)


# A name that the unit does not declare: its node, the name, and its qualifier. That is "a::b" in
# `a::b::f`, "" in `::n`, THIS, ANY_OBJECT or None. A named tuple is slower to make.
Reference = tuple[int, str, str | None]


@dataclass(eq=False)
class Syntax:
    """Nodes in pre-order; node 0 is the unit. Offsets are bytes of the parsed chunk."""

    source: bytes  # the chunk
    labels: list[str]  # a token's text, or a syntax node's kind
    kinds: list[str]
    fields: list[str]  # its place in the parent: "condition", "left"
    parents: list[int]
    ends: list[int]  # one past each node's last descendant
    parsed: list[Node]  # its node in the parse tree
    by_kind: dict[str, list[int]] = field(default_factory=lambda: defaultdict(list))
    tokens: list[int] = field(default_factory=list)
    variables: dict[int, Variable] = field(default_factory=dict)
    references: list[Reference] = field(default_factory=list)
    exports: dict[tuple[str, str], Variable] = field(default_factory=dict)  # by scope and name
    # Types named inside the unit, as written; "" for a type parameter or a class.
    aliases: dict[str, str] = field(default_factory=dict)
    class_body: int = 0
    # The statements with a syntax error, or else the whole unit; and all their nodes.
    broken: list[int] = field(default_factory=list)
    damaged: set[int] = field(default_factory=set)

    @cached_property
    def outside_names(self) -> dict[int, tuple[str, str | None]]:
        """`references` by node."""
        return {node: (name, qualifier) for node, name, qualifier in self.references}

    @cached_property
    def uses(self) -> dict[Variable | str, list[int]]:
        """The nodes that name each variable, or each name from outside; in order."""
        found: dict[Variable | str, list[int]] = {}
        for node, variable in self.variables.items():
            found.setdefault(variable, []).append(node)
        for node, name, _ in self.references:
            found.setdefault(name, []).append(node)
        return found

    @cached_property
    def changeable(self) -> set[Variable]:
        """The variables that something may change after their declaration."""
        uses = self.variables.items()
        return {each for node, each in uses if node != each.node and not self.only_reads(node)}

    def only_reads(self, node: int) -> bool:
        """Whether a number that is named here surely stays as it is."""
        is_operand = self.labels[self.parents[node]] in _READERS and self.labels[node - 1] != ">>"
        return (is_operand or self.fields[node] == "condition") and node not in self.damaged

    @property
    def unwrapped(self) -> int:
        """The unit's own declaration, inside `template <...>` and `friend`."""
        node = 0
        while self.labels[node] in ("template_declaration", "friend_declaration") and (
            self.ends[node] > node + 1
        ):
            node = self.children(node)[-1]
        return node

    def nodes(self, label: str) -> Sequence[int]:
        """The syntax nodes of one kind, in order, but for damaged ones."""
        return self.by_kind.get(label, ())

    def children(self, node: int) -> list[int]:
        found, child, ends = [], node + 1, self.ends
        while child < ends[node]:
            found.append(child)
            child = ends[child]
        return found

    def child(self, node: int, place: str) -> int:
        """The last child in that place, or 0, which is nobody's child."""
        found, child, ends = 0, node + 1, self.ends
        while child < ends[node]:
            if self.fields[child] == place:
                found = child
            child = ends[child]
        return found

    def operands(self, node: int) -> tuple[int, str, int]:
        """Of a binary expression or an assignment: left, operator, right."""
        sign = self.ends[node + 1]
        return node + 1, self.labels[sign], sign + 1

    def unbracketed(self, node: int) -> int:
        while self.labels[node] == "parenthesized_expression":
            node += 1
        return node

    def name_in(self, node: int) -> int:
        """`c` in `a::b<T>::c<U>` or in `x.template c<U>`; any other node itself."""
        while (label := self.labels[node]) in _NAME_HOLDERS:
            node = node + 1 if label.startswith("template") else self.children(node)[-1]
        return node

    def initialiser(self, variable: Variable) -> int:
        """The expression that a variable starts from, or that its range-for runs over; or 0."""
        node = variable.node
        while self.labels[self.parents[node]].endswith("declarator"):
            node = self.parents[node]
            if self.labels[node] == "init_declarator":
                value = self.children(node)[-1]
                is_bracketed = self.labels[value].endswith("_list") and self.ends[value] > value + 1
                return value + is_bracketed
        return self.child(self.parents[node], "right")

    def is_call(self, node: int) -> bool:
        """Not so for the `n * m` of `vector<int> a(n * m)`, which the grammar takes for one."""
        after = self.ends[node + 1]
        return after < self.ends[node] and self.labels[after] == "argument_list"

    def arguments(self, call: int) -> list[int]:
        return self.children(self.ends[call + 1])

    def holds(self, node: int, kinds: Iterable[str]) -> bool:
        """Whether it is or has a syntax node of one of these kinds, however large it is."""
        return any(
            bisect_left(nodes, node) < bisect_left(nodes, self.ends[node])
            for nodes in map(self.nodes, kinds)
        )

    def contains(self, node: int, labels: frozenset[str]) -> bool:
        return not labels.isdisjoint(self.labels[node : self.ends[node]])

    def extent(self, node: int) -> tuple[int, int]:
        return self.parsed[node].byte_range

    def has_text(self, node: int, words: bytes) -> bool:
        return self.source.find(words, *self.parsed[node].byte_range) >= 0

    def text(self, node: int) -> str:
        """Its words, joined by single spaces."""
        start, end = self.parsed[node].byte_range
        return self.source[start:end].decode(errors="replace")
