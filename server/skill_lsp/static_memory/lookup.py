"""Finds the declaration behind a name in a type or an array bound."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

from tree_sitter import Node

from skill_lsp.source.declarators import (
    CLASS_OR_ENUM_KINDS,
    declared_by,
    plain_name,
    text_of,
    unwrap,
)
from skill_lsp.source.program import Program
from skill_lsp.source.symbols import Symbols
from skill_lsp.source.units import Unit
from skill_lsp.static_memory.bounds import Unknown

BLOCKS = frozenset({"compound_statement", "field_declaration_list", "case_statement"})
# The names that these declare before their bodies have no value that is known here.
HEADED = frozenset({"template_declaration", "function_definition", "lambda_expression",
                    "for_statement", "for_range_loop", "if_statement", "while_statement",
                    "switch_statement", "catch_clause"})  # fmt: skip
_DEFINES_TYPE = re.compile(rb"(?:typedef|using|struct|class|union|enum|template|\] <) ")
_PACKED = frozenset({"packed", "__packed__"})


class Found(NamedTuple):
    """`node` declares the name, or is the argument that a template parameter stands for."""

    node: Node
    place: "Place"
    name: Node | None = None  # None for a template argument
    parameters: Node | None = None  # of a template


@dataclass(frozen=True, eq=False)
class File:
    program: Program

    @cached_property
    def symbols(self) -> Symbols:
        return Symbols(self.program)

    def place_of(self, unit: Unit) -> "Place":
        """Just outside the unit, but inside its class and that class's template."""
        place = Place(self, unit.inner_scope, packing=self._packing(unit))
        if container := unit.container:
            place = place.inside(container.node).inside(class_body(container))
        return place

    def _packing(self, unit: Unit) -> int:
        code = self.program.code
        if not (unit.class_name or unit.is_definition) or not (code.packing or self._has_packed):
            return 0
        first, last = self.program.unit_words([unit])[0].tolist()
        if not _PACKED.isdisjoint(code.words[first : last + 6]):  # it may follow the `}`
            return 1
        start, end = (max(origin, ~origin) for origin in (code.origins[first], code.origins[last]))
        before = [packing for index, packing in code.packing if index <= start]
        inside = [packing for index, packing in code.packing if start < index <= end]
        return min(filter(None, before[-1:] + inside), default=0)

    @cached_property
    def _has_packed(self) -> bool:
        return has_packed(self.program)


@dataclass(eq=False)
class Place:
    """Where a name is written: a namespace, and perhaps blocks, classes and templates in it."""

    file: File
    scope: str
    outer: "Place | None" = None
    block: Node | None = None
    packing: int = 0  # the largest alignment that a member may have; 0 for any
    offset: int | None = None  # in a function, what is declared after this is out of sight
    arguments: dict[str, Found] = field(default_factory=dict)
    _found: dict[tuple[str, str | None], Found | None] = field(default_factory=dict)

    def inside(self, block: Node | None) -> "Place":
        return Place(self.file, self.scope, self, block, self.packing, self.offset)

    def at(self, node: Node) -> "Place":
        return Place(self.file, self.scope, self, None, self.packing, node.start_byte)

    @cached_property
    def members(self) -> dict[str, Found]:
        if self.block is None:
            return {}
        if self.block.type in HEADED:
            return {text_of(name): Found(name, self, name) for name in _head_names(self.block)}
        children = self.block.named_children if self.block.type in BLOCKS else []
        return {name: found for child in children for name, found in _names(child, self)}

    def find(self, name: str, qualifier: str | None = None) -> Found | None:
        first = name if qualifier is None else qualifier.partition("::")[0]
        place = self
        while place.outer:
            if own := place._own(first, self.offset):
                if qualifier is not None:
                    raise Unknown
                return own
            place = place.outer
        if (name, qualifier) not in place._found:
            place._found[name, qualifier] = place._find_global(name, qualifier)
        return place._found[name, qualifier]

    def find_type(self, name: str, qualifier: str | None = None) -> Found | None:
        """The same, but quicker: few functions define a type."""
        place = self
        while place.outer and not (place.arguments or place._may_define_types):
            place = place.outer
        return (self if place.outer else place).find(name, qualifier)

    @cached_property
    def _may_define_types(self) -> bool:
        if self.block is None:
            return False
        is_class = self.block.type == "field_declaration_list"
        return is_class or _DEFINES_TYPE.search(self.block.text or b"") is not None

    def _own(self, name: str, offset: int | None) -> Found | None:
        if name in self.arguments:
            return self.arguments[name]
        found = self.members.get(name)
        is_ordered = offset is not None and self.block and self.block.type == "compound_statement"
        return None if found and is_ordered and found.node.start_byte > (offset or 0) else found

    def _find_global(self, name: str, qualifier: str | None) -> Found | None:
        symbols = self.file.symbols
        home = symbols.home(name, qualifier, self.scope)
        if home is None:
            return None
        definitions = []
        for unit in symbols.declared[home, name]:
            place = self.file.place_of(unit)
            if home and unit.class_name == home:
                names = place.inside(unit.node).inside(class_body(unit)).members
            else:
                names = dict(_names(unit.node, place))
            if name in names and not has_specifier(names[name].node, b"extern"):
                definitions.append(names[name])
        # Which of a template's specialisations applies is the compiler's to say.
        if not definitions or any(each.parameters for each in definitions[1:]):
            raise Unknown
        return definitions[0]


def class_body(unit: Unit) -> Node | None:
    node = unwrap(unit.node)
    return (node.child_by_field_name("type") or node).child_by_field_name("body")


def has_packed(program: Program) -> bool:
    return any(b"packed" in source for source in program.chunks)


def has_specifier(declaration: Node, *words: bytes) -> bool:
    return any(
        child.type in ("storage_class_specifier", "type_qualifier") and child.text in words
        for child in declaration.children
    )


def _names(node: Node, place: Place) -> Iterator[tuple[str, Found]]:
    """The types, variables and enumerators that one declaration defines."""
    parameters = None
    if node.type == "template_declaration":
        parameters, node = node.child_by_field_name("parameters"), node.named_children[-1]
    name = node.child_by_field_name("name")
    if node.type == "alias_declaration" and name:
        yield plain_name(name), Found(node, place, name, parameters)
        return
    specifier = node.child_by_field_name("type") or node
    body = specifier.child_by_field_name("body")
    if body and specifier.type in CLASS_OR_ENUM_KINDS:
        if name := specifier.child_by_field_name("name"):
            yield plain_name(name), Found(specifier, place, name, parameters)
        for member in body.named_children if specifier.type == "enum_specifier" else ():
            if name := member.child_by_field_name("name"):
                yield plain_name(name), Found(member, place, name)
    if node.type in ("declaration", "field_declaration", "type_definition"):
        for declared in declared_by(node):
            yield plain_name(declared.name), Found(node, place, declared.name, parameters)


def _head_names(node: Node) -> Iterator[Node]:
    """Parameters, captures and loop variables."""
    if node.type == "for_range_loop":
        yield from (declared.name for declared in declared_by(node))
    fields = ("parameters", "template_parameters", "captures", "declarator", "initializer")
    pending = [part for name in fields for part in node.children_by_field_name(name)]
    if node.type != "for_statement":
        pending += node.children_by_field_name("condition")
    while pending:
        node = pending.pop()
        if node.type.endswith("type_parameter_declaration"):
            yield from node.named_children[:1]
        elif node.type.endswith("declaration"):
            yield from (declared.name for declared in declared_by(node))
        elif node.type == "lambda_capture_initializer":
            yield node.named_children[0]
        elif not node.type.endswith("_expression"):
            pending += node.named_children
