"""Units: the functions, methods, types and globals of a file, each live or not as a whole."""

from dataclasses import dataclass, field
from enum import Enum, auto

from tree_sitter import Node

from skill_lsp.source.declarators import (
    CLASS_KINDS,
    declared_by,
    is_constructor_call,
    parameters_of,
    plain_name,
    split_name,
    text_of,
    type_name,
)

_DECLARATIONS = ("declaration", "function_definition", "type_definition", "field_declaration")
_GROUPS = ("translation_unit", "declaration_list", "ERROR")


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
    scope: str  # the innermost class or namespace; "" is global
    role: Role = Role.OTHER
    names: list[str] = field(default_factory=list)  # an operator's name is its symbol
    types: list[str] = field(default_factory=list)  # of an alias, a variable, operands or bases
    class_name: str = ""  # the class that it defines
    fields: list[str] = field(default_factory=list)  # that class's data and nested names
    specialised_for: list[str] = field(default_factory=list)  # K in `struct hash<K>`
    # Not their units: a cycle would keep the whole parse tree until a garbage collection.
    methods: list[Node] = field(default_factory=list)
    container: "Unit | None" = None
    is_definition: bool = False  # a function with a body


@dataclass(slots=True)
class Outline:
    units: list[Unit] = field(default_factory=list)
    outer_scopes: list[tuple[str, str]] = field(default_factory=list)  # where lookup goes next


def outline(root: Node) -> Outline:
    result = Outline()
    pending = [(root, "")]
    while pending:
        node, scope = pending.pop()
        kind = node.type
        if kind in _GROUPS:
            pending += [(child, scope) for child in reversed(node.named_children)]
        elif kind in ("namespace_definition", "linkage_specification"):
            name = node.child_by_field_name("name")
            inner = text_of(name).split()[-1] if name and name.text else scope
            result.outer_scopes.append((inner, scope))
            if body := node.child_by_field_name("body"):
                pending.append((body, inner))
        elif kind == "using_declaration":
            qualifier, name = split_name(node.named_children[-1] if node.named_children else node)
            result.outer_scopes.append(("", plain_name(qualifier or name)))
        else:
            unit = _describe(node, scope)
            result.units += [unit, *(_describe_method(each, unit) for each in unit.methods)]
            if unit.class_name:
                result.outer_scopes += [(unit.class_name, outer) for outer in (*unit.types, scope)]
    return result


def _unwrap(node: Node) -> Node:
    while node.type in ("template_declaration", "friend_declaration") and node.named_child_count:
        node = node.named_children[-1]
    return node


def _describe(node: Node, scope: str) -> Unit:
    unit = Unit(node, scope)
    core = _unwrap(node)
    specifier = core
    if core.type in _DECLARATIONS:
        _describe_declarators(unit, core)
        specifier = core.child_by_field_name("type") or core
    elif core.type in ("alias_declaration", "concept_definition"):
        name = core.child_by_field_name("name")
        unit.role, unit.names, unit.types = Role.ALIAS, [text_of(name or core)], [type_name(core)]
    if body := (specifier.type.endswith("_specifier") and specifier.child_by_field_name("body")):
        name = specifier.child_by_field_name("name")
        unit.names += [plain_name(name)] if name else []
        if specifier.type in CLASS_KINDS:
            _describe_class(unit, specifier, body)
        else:
            unit.role = Role.ALIAS
            members = (member.child_by_field_name("name") for member in body.named_children)
            unit.names += [text_of(member) for member in members if member]
    return unit


def _describe_method(node: Node, container: Unit) -> Unit:
    method = Unit(node, container.class_name, container=container)
    _describe_declarators(method, _unwrap(node))
    return method


def _describe_declarators(unit: Unit, core: Node) -> None:
    unit.is_definition = core.type == "function_definition"
    unit.role = Role.ALIAS if core.type == "type_definition" else Role.VARIABLE
    unit.types = [type_name(core)]
    for declared in declared_by(core):
        qualifier, name = split_name(declared.name)
        if qualifier:
            unit.scope = plain_name(qualifier)
        text = text_of(name)
        function = declared.function
        if name.type in ("destructor_name", "operator_cast") or (function and text == unit.scope):
            unit.role = Role.LIFECYCLE
        elif function and name.type == "operator_name":
            unit.role, text = Role.OPERATOR, text.removeprefix("operator").replace(" ", "")
            unit.types = [type_name(parameter) for parameter in parameters_of(function)]
        elif function and unit.role is not Role.ALIAS and not is_constructor_call(core, function):
            unit.role = Role.FUNCTION
        if unit.role is not Role.LIFECYCLE:
            unit.names.append(text)


def _describe_class(unit: Unit, specifier: Node, body: Node) -> None:
    unit.role = Role.CLASS
    unit.class_name = unit.names[-1] if unit.names else "{}"
    name = specifier.child_by_field_name("name")
    if name and "<" in (written := text_of(name)):
        unit.specialised_for = written.partition("<")[2].split()
    clauses = (child for child in specifier.named_children if child.type == "base_class_clause")
    unit.types = [plain_name(base) for clause in clauses for base in clause.named_children]
    for member in body.named_children:
        core = _unwrap(member)
        if core.type == "function_definition":
            unit.methods.append(member)
        elif core.type in _DECLARATIONS:
            declared = declared_by(core)
            unit.fields += [plain_name(each.name) for each in declared if not each.function]
        elif name := core.child_by_field_name("name"):
            unit.fields.append(plain_name(name))
