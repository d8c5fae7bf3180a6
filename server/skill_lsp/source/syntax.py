"""One unit's syntax tree as flat lists."""

from dataclasses import dataclass, field
from functools import cached_property
from itertools import compress, count

from tree_sitter import Node

# Qualifiers of a member: in `this->x` or a constructor's `x(0)`, and in `a.x`.
THIS = "this"
ANY_OBJECT = "."

STORAGES = ("global", "local", "parameter", "member", "element")  # the last of a range-for


@dataclass(eq=False, slots=True)
class Variable:
    name: str
    kind: str  # storage and shape: "local", "global[][]", "parameter&"
    type_name: str
    declaration: Node


# A name that the unit does not declare: its node, the name, and its qualifier. That is "std" in
# `std::max`, "" in `::n`, THIS, ANY_OBJECT or None. A named tuple is slower to make.
Reference = tuple[int, str, str | None]


@dataclass
class Syntax:
    """Nodes in pre-order; node 0 is the unit. Offsets are bytes of the parsed chunk."""

    labels: list[str] = field(default_factory=list)  # a token's text, or a syntax node's kind
    kinds: list[str] = field(default_factory=list)
    fields: list[str] = field(default_factory=list)  # its place in the parent: "condition", "left"
    parents: list[int] = field(default_factory=list)
    extents: list[int] = field(default_factory=list)  # each node's start, then its end
    tokens: list[int] = field(default_factory=list)
    variables: dict[int, Variable] = field(default_factory=dict)
    references: list[Reference] = field(default_factory=list)
    exports: dict[tuple[str, str], Variable] = field(default_factory=dict)  # by scope and name
    class_body: int = 0

    @cached_property
    def outside_names(self) -> set[tuple[str, str | None]]:
        """The distinct names and qualifiers of `references`."""
        return {reference[1:] for reference in self.references}

    @cached_property
    def signs(self) -> set[str]:
        """The labels that could be operators."""
        return {label for label in set(self.labels) if not label.isalnum()}

    @cached_property
    def operands(self) -> set[tuple[str, Variable | tuple[str, str | None]]]:
        """Each operator with a variable or outside name that is itself its operand."""
        named = self.variables | {reference[0]: reference[1:] for reference in self.references}
        return {
            (self.labels[sign], named[node])
            for sign in compress(count(), map("operator".__eq__, self.fields))
            for node in (sign - 1, sign + 1)
            if node in named and self.parents[node] == self.parents[sign]
        }
