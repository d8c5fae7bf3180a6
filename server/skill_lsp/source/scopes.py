"""Which variable each name means, worked out while one unit is walked in order."""

from dataclasses import dataclass

from tree_sitter import Node

from skill_lsp.source.declarators import (
    CLASS_KINDS,
    aliases_in,
    declared_by,
    is_constructor_call,
    is_prototype,
    plain_name,
    text_of,
    type_name,
)
from skill_lsp.source.syntax import ANY_OBJECT, THIS, Syntax, Variable
from skill_lsp.source.units import Unit

_PARAMETER_OWNERS = frozenset(
    {"function_definition", "lambda_expression", "catch_clause", "template_declaration"}
)
_SCOPE_KINDS = CLASS_KINDS | _PARAMETER_OWNERS | {
    "compound_statement", "for_statement", "for_range_loop", "while_statement", "if_statement",
    "switch_statement",
}  # fmt: skip
NOTABLE_KINDS = _SCOPE_KINDS | {
    "declaration", "function_declarator", "parameter_list", "template_parameter_list",
    "lambda_capture_initializer", "field_declaration_list", "alias_declaration", "type_definition",
}  # fmt: skip
_QUALIFYING = frozenset({".", "->", "::", "field_initializer"})
_LONGEST_PATH = 8
_TEMPLATE_NAMES = frozenset({"template_type", "template_function", "template_method"})


@dataclass(slots=True)
class _Pending:
    variable: Variable
    scope: list[str] | None  # None for one that nothing after it can see, or that is seen already
    visible_from: int = 0  # a range-for's variable is not visible in its own range


class Scopes:
    def __init__(self, unit: Unit, syntax: Syntax) -> None:
        self._unit = unit
        self._syntax = syntax
        self._visible: dict[str, list[Variable]] = {}
        self._open: list[list[str]] = [[]]
        self._declaring: dict[int, _Pending] = {}  # by the byte where the name starts
        self._delayed: list[_Pending] = []
        self._constructor_calls: set[int] = set()
        self.call_end = 0  # before this byte, what parsed as a prototype is a constructor call

    def enter(self, node: Node, kind: str, index: int) -> bool:
        """Note what `node` declares. True if it opens a scope, which `leave` must close."""
        if kind == "declaration":
            self._declare_variables(node, self._syntax.parents[index])
        elif kind in _SCOPE_KINDS:
            self._open.append([])
            if kind == "for_range_loop" and (source := node.child_by_field_name("right")):
                self._declare_each(node, "element", self._open[-1], source.end_byte)
            elif kind in CLASS_KINDS:
                self._declare_members(node)
            return True
        elif kind == "function_declarator":
            if node.id in self._constructor_calls:
                self.call_end = node.end_byte
        elif kind == "lambda_capture_initializer":
            if name := node.child_by_field_name("left"):
                variable = Variable(text_of(name), "local", "auto", node)
                self._declaring[name.start_byte] = _Pending(variable, self._open[-1], node.end_byte)
        elif kind == "field_declaration_list":
            self._syntax.class_body = self._syntax.class_body or index
        elif kind in ("alias_declaration", "type_definition"):
            self._syntax.aliases.update(aliases_in(node))
        elif node.start_byte >= self.call_end:
            self._declare_parameters(node, self._syntax.parents[index])
        return False

    def leave(self) -> None:
        scope = self._open.pop()
        while self._delayed and self._delayed[-1].scope is scope:
            self._delayed.pop()
        for name in scope:
            self._visible[name].pop()

    def visit_name(self, index: int, name: str, start: int) -> None:
        syntax = self._syntax
        while self._delayed and self._delayed[-1].visible_from <= start:
            delayed = self._delayed.pop()
            self._reveal(delayed.variable, delayed.scope)
        if start in self._declaring:
            pending = self._declaring[start]
            syntax.variables[index] = pending.variable
            pending.variable.node = index
            if pending.visible_from:
                self._delayed.append(pending)
            else:
                self._reveal(pending.variable, pending.scope)
            return
        visible = self._visible.get(name)
        qualifier = None
        before = syntax.labels[index - 1]
        if before in _QUALIFYING:
            qualifier = self._qualifier(index - 1)
        elif before in _TEMPLATE_NAMES and index > 1:  # as in `std::max<int>`
            is_qualified = syntax.labels[index - 2] in _QUALIFYING
            qualifier = self._qualifier(index - 2) if is_qualified else None
        if qualifier is not None:
            members = visible if visible and qualifier == THIS else ()
            visible = [variable for variable in members if variable.kind.startswith("member")]
        if visible:
            syntax.variables[index] = visible[-1]
        else:
            syntax.references.append((index, name, qualifier))

    def _qualifier(self, before: int) -> str:
        syntax = self._syntax
        if syntax.labels[before] == "field_initializer":
            return THIS
        first = syntax.parents[before] + 1
        if syntax.labels[before] != "::":
            return THIS if syntax.labels[first] == "this" else ANY_OBJECT
        path = []
        while True:  # `a::b::c` nests to the right
            is_named = first < before
            path.append(
                syntax.labels[first + (syntax.kinds[first] == "syntax")] if is_named else ""
            )
            before = first - 2
            if before < 0 or syntax.labels[before] != "::" or len(path) > _LONGEST_PATH:
                return "::".join(reversed(path))
            first = syntax.parents[before] + 1

    def _reveal(self, variable: Variable, scope: list[str] | None) -> None:
        if scope is not None:
            scope.append(variable.name)
            self._visible.setdefault(variable.name, []).append(variable)

    def _declare_variables(self, declaration: Node, parent: int) -> None:
        context = self._syntax.labels[parent] if parent >= 0 else ""
        if context == "field_declaration_list":
            return
        if context == "compound_statement" and self._syntax.source.startswith(
            b"extern ", declaration.start_byte
        ):
            return
        is_global = context in ("", "template_declaration")
        declared_type = type_name(declaration)
        for declared in declared_by(declaration):
            name, function = declared.name, declared.function
            if function:
                if declared_type == "void" or (
                    not is_constructor_call(declaration, function)
                    if is_global
                    else is_prototype(function)
                ):
                    continue
                self._constructor_calls.add(function.id)
            if name.type == "identifier":
                kind = ("global" if is_global else "local") + declared.shape
                variable = Variable(text_of(name), kind, declared_type, declaration)
                self._declaring[name.start_byte] = _Pending(variable, self._open[-1])
                if is_global:
                    self._syntax.exports[self._unit.scope, variable.name] = variable

    def _declare_each(
        self, declaration: Node, storage: str, scope: list[str] | None, visible_from: int = 0
    ) -> list[Variable]:
        variables = []
        for declared in declared_by(declaration):
            if not declared.function:
                name, kind = declared.name, storage + declared.shape
                variables.append(Variable(text_of(name), kind, type_name(declaration), declaration))
                self._declaring[name.start_byte] = _Pending(variables[-1], scope, visible_from)
        return variables

    def _declare_parameters(self, parameters: Node, owner: int) -> None:
        syntax = self._syntax
        while owner > 0 and syntax.labels[owner].endswith("declarator"):
            owner = syntax.parents[owner]
        has_body = owner >= 0 and syntax.labels[owner] in _PARAMETER_OWNERS
        scope = self._open[-1] if has_body else None
        for parameter in parameters.named_children:
            variables = self._declare_each(parameter, "parameter", scope)
            if "type_parameter" in parameter.type and parameter.named_child_count:
                name = parameter.named_children[0]
                variables.append(Variable(text_of(name), "type parameter", "", parameter))
                self._declaring[name.start_byte] = _Pending(variables[-1], scope)
                syntax.aliases[text_of(name)] = ""
            if owner == 0 and self._unit.class_name:
                for variable in variables:
                    syntax.exports[self._unit.class_name, variable.name] = variable

    def _declare_members(self, specifier: Node) -> None:
        """All at once, since a method sees the members declared below it too."""
        name = specifier.child_by_field_name("name")
        body = specifier.child_by_field_name("body")
        class_name = self._unit.class_name
        if body and (self._syntax.class_body or not class_name):  # a nested or local class
            class_name = plain_name(name) if name else class_name or "{}"
            self._syntax.aliases[class_name] = ""
        for member in body.named_children if body else ():
            if member.type == "field_declaration":
                for variable in self._declare_each(member, "member", None):
                    self._reveal(variable, self._open[-1])
                    self._syntax.exports[class_name, variable.name] = variable
