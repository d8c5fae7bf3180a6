"""Units: the functions, methods, types and globals of a file.

A scope is a path such as `geometry::Point`; "" is the global one.
"""

import re
from dataclasses import dataclass, field
from enum import Enum, auto
from typing import Any, NamedTuple

from tree_sitter import Node

from skill_lsp.source.declarators import (
    CLASS_KINDS,
    declared_by,
    is_constructor_call,
    plain_name,
    qualifier_of,
    split_name,
    text_of,
    type_name,
    unwrap,
)

_DECLARATIONS = ("declaration", "function_definition", "type_definition", "field_declaration")
_GROUPS = ("translation_unit", "declaration_list", "ERROR")
_PATH = r"((?::: )?\w+(?: :: \w+)*)"
_FUNCTION_POINTER = re.compile(r"\A[^{(]*\( \* (?:const )?(\w+)")
_USING = re.compile(rf"\b(?:using (namespace )?|namespace (\w+) = ){_PATH} ;")


class Role(Enum):
    FUNCTION = auto()
    OPERATOR = auto()
    LIFECYCLE = auto()  # constructor, destructor or conversion: called without being named
    CLASS = auto()
    ALIAS = auto()
    VARIABLE = auto()
    OTHER = auto()


@dataclass(eq=False, slots=True)
class Unit:
    node: Node
    source: bytes  # of its parse tree: words joined by single spaces, and then mended
    scope: str  # where its names are declared
    inner_scope: str  # where the names that it uses are looked up
    role: Role = Role.OTHER
    names: list[str] = field(default_factory=list)  # an operator's name is its symbol
    class_name: str = ""  # the scope of the class that it defines
    fields: list[str] = field(default_factory=list)  # that class's data and nested names
    # Not their units: a cycle would keep the whole parse tree until a garbage collection.
    methods: list[Node] = field(default_factory=list)
    container: "Unit | None" = None
    is_definition: bool = False  # a function with a body
    in_unnamed_namespace: bool = False
    emptied: "Unit | None" = None  # for a function that was parsed alone, its unit in the shell
    # What later passes made of this unit alone, by the pass. It lasts until the unit is edited.
    memo: dict[str, Any] = field(default_factory=dict)


class ScopeLink(NamedTuple):
    """One scope's way into another, whose `target` is as written."""

    kind: str  # "namespace" (which only declares `scope`), "using", "base" or "alias"
    scope: str
    target: str = ""


def head_of(function: Unit) -> bytes:
    """Its text up to its body, if it has one."""
    if "head" not in function.memo:
        body = unwrap(function.node).child_by_field_name("body")
        end = body.start_byte if body else function.node.end_byte
        function.memo["head"] = function.source[function.node.start_byte : end]
    head: bytes = function.memo["head"]
    return head


def within(scope: str, name: str) -> str:
    return f"{scope}::{name}" if scope and name else scope or name


def outline(root: Node, source: bytes) -> tuple[list[Unit], list[ScopeLink]]:
    units: list[Unit] = []
    links: list[ScopeLink] = []
    pending = [(root, "", False)]
    while pending:
        node, scope, is_unnamed = pending.pop()
        kind = node.type
        if kind in _GROUPS:
            pending += [(child, scope, is_unnamed) for child in reversed(node.named_children)]
        elif kind in ("namespace_definition", "linkage_specification"):
            inner = _open_namespace(node, scope, links)
            is_unnamed |= kind == "namespace_definition" and inner == scope
            if body := node.child_by_field_name("body"):
                pending.append((body, inner, is_unnamed))
        elif kind in ("using_declaration", "namespace_alias_definition"):
            links += _usings(node, scope)
        else:
            unit = Unit(node, source, scope, scope, in_unnamed_namespace=is_unnamed)
            _describe(unit, links)
            units.append(unit)
            units += [_describe_method(each, unit, links) for each in unit.methods]
    return units, links


def _open_namespace(node: Node, scope: str, links: list[ScopeLink]) -> str:
    name = node.child_by_field_name("name")
    is_inline = node.children[0].type == "inline"
    for word in text_of(name).split() if name else ():
        if word not in ("inline", "::"):
            inner = within(scope, word)
            links.append(ScopeLink("namespace", inner))
            links += [ScopeLink("using", scope, f"::{inner}")] if is_inline else []
            scope = inner
        is_inline = word == "inline"
    return scope


def _usings(node: Node, scope: str) -> list[ScopeLink]:
    """`using a::f` is read as `using namespace a`, which can only find more."""
    links = []
    for is_directive, alias, written in _USING.findall(text_of(node)):
        path = written.replace(" ", "")
        if alias:
            links.append(ScopeLink("alias", within(scope, alias), path))
        elif (used := path if is_directive else path.rpartition("::")[0]) not in ("", "std"):
            links.append(ScopeLink("using", scope, used))
    return links


def _describe(unit: Unit, links: list[ScopeLink]) -> None:
    core = specifier = unwrap(unit.node)
    if core.type in _DECLARATIONS:
        _describe_declarators(unit, core, links)
        specifier = core.child_by_field_name("type") or core
    elif core.type in ("alias_declaration", "concept_definition"):
        unit.role, unit.names = Role.ALIAS, [text_of(core.child_by_field_name("name") or core)]
    elif pointer := _FUNCTION_POINTER.search(text_of(core)):  # the grammar reads an expression
        unit.names = [pointer[1]]
    if body := (specifier.type.endswith("_specifier") and specifier.child_by_field_name("body")):
        name = specifier.child_by_field_name("name")
        unit.names += [plain_name(name)] if name else []
        if specifier.type in CLASS_KINDS:
            _describe_class(unit, specifier, body, links)
        else:
            unit.role = Role.ALIAS
            members = (member.child_by_field_name("name") for member in body.named_children)
            unit.names += [text_of(member) for member in members if member]


def _describe_method(node: Node, container: Unit, links: list[ScopeLink]) -> Unit:
    scope = container.class_name
    method = Unit(node, container.source, scope, scope, container=container)
    _describe_declarators(method, unwrap(node), links)
    if node.type == "friend_declaration" or node.named_children[-1].type == "friend_declaration":
        method.scope = container.scope
    return method


def _describe_declarators(unit: Unit, core: Node, links: list[ScopeLink]) -> None:
    unit.is_definition = core.type == "function_definition"
    unit.role = Role.ALIAS if core.type == "type_definition" else Role.VARIABLE
    for declared in declared_by(core):
        name, function = declared.name, declared.function
        if name.child_count:
            unit.scope = unit.inner_scope = within(unit.scope, qualifier_of(name))
            name = split_name(name)[1]
        text = text_of(name)
        is_constructor = function and text == unit.scope.rpartition("::")[2]
        if name.type in ("destructor_name", "operator_cast") or (
            is_constructor and not type_name(core)
        ):
            unit.role = Role.LIFECYCLE
            continue
        if function and name.type == "operator_name":
            unit.role, text = Role.OPERATOR, text.removeprefix("operator").replace(" ", "")
        elif function and unit.role is not Role.ALIAS and not is_constructor_call(core, function):
            unit.role = Role.FUNCTION
        unit.names.append(text)
    source = (core.text or b"") if unit.is_definition else b""
    if b"using " in source or b"namespace " in source:
        own_scope = within(unit.inner_scope, f"{''.join(unit.names)}()")
        if usings := _usings(core, own_scope):
            unit.inner_scope = own_scope
            links += usings


def _describe_class(unit: Unit, specifier: Node, body: Node, links: list[ScopeLink]) -> None:
    unit.role = Role.CLASS
    unit.class_name = unit.inner_scope = within(unit.scope, unit.names[-1] if unit.names else "{}")
    for clause in specifier.named_children:
        for base in clause.named_children if clause.type == "base_class_clause" else ():
            written = within(qualifier_of(base), plain_name(base))
            links.append(ScopeLink("base", unit.class_name, written))
    for member in body.named_children:
        core = unwrap(member)
        if core.type == "function_definition":
            unit.methods.append(member)
        elif core.type in _DECLARATIONS:
            declared = declared_by(core)
            unit.fields += [plain_name(each.name) for each in declared if not each.function]
        elif name := core.child_by_field_name("name"):
            unit.fields.append(plain_name(name))
