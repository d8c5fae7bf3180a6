"""Follows variables from one unit to another: globals, and members of classes."""

from collections import defaultdict

from skill_lsp.source.declarators import text_of
from skill_lsp.source.symbols import Symbols
from skill_lsp.source.syntax import ANY_OBJECT, Syntax, Variable
from skill_lsp.source.units import Unit


class Linker:
    def __init__(self, symbols: Symbols, syntaxes: dict[Unit, Syntax]) -> None:
        self._symbols = symbols
        self.exports: dict[tuple[str, str], Variable] = {}
        self.homes: dict[Variable, tuple[Unit, Syntax]] = {}  # of those
        for unit, syntax in syntaxes.items():
            if syntax.exports:
                self.exports.update(syntax.exports)
                self.homes.update(dict.fromkeys(syntax.exports.values(), (unit, syntax)))
        self._exported_names = {name for _, name in self.exports}
        self._members: dict[str, dict[str, Variable]] = defaultdict(dict)
        for (scope, name), variable in self.exports.items():
            if variable.kind.startswith("member"):
                self._members[name][scope] = variable
        self._mentioned: dict[Variable, list[str]] = {}

    def variables(self, unit: Unit, syntax: Syntax) -> dict[int, Variable]:
        """The variable behind each node that names one."""
        found = dict(syntax.variables)
        scope = unit.inner_scope
        known: dict[tuple[str, str | None], Variable | None] = {}
        for node, name, qualifier in syntax.references:
            if name not in self._exported_names:
                continue
            if qualifier == ANY_OBJECT:
                variable = self._member(syntax, node, found, scope)
            else:
                if (name, qualifier) not in known:
                    known[name, qualifier] = self._visible(name, qualifier, scope)
                variable = known[name, qualifier]
            if variable:
                found[node] = variable
        return found

    def _visible(self, name: str, qualifier: str | None, scope: str) -> Variable | None:
        if qualifier is None and (scope, name) in self.exports:
            return self.exports[scope, name]
        home = self._symbols.home(name, qualifier, scope)
        return None if home is None else self.exports.get((home, name))

    def _member(
        self, syntax: Syntax, node: int, found: dict[int, Variable], scope: str
    ) -> Variable | None:
        """In `a[i].x`, the only member called `x`, or else the one of `a`'s class."""
        owners = self._members.get(syntax.labels[node])
        access = syntax.parents[node]
        if not owners or syntax.fields[access] == "function":
            return None
        if len(owners) == 1:
            return next(iter(owners.values()))
        base = access + 1
        while syntax.labels[base] == "subscript_expression":
            base += 1
        if syntax.labels[base] == "field_expression" and base == access + 1:
            base = node - 2
        holder = found.get(base)
        classes = self._classes_in(holder, scope) if holder else []
        return next((owners[name] for name in classes if name in owners), None)

    def _classes_in(self, variable: Variable, scope: str) -> list[str]:
        if variable not in self._mentioned:
            declared = variable.declaration.child_by_field_name("type")
            words = text_of(declared).split(maxsplit=16)[:16] if declared else []
            self._mentioned[variable] = [
                self._symbols.scope_named(word, scope) or "" for word in words
            ]
        return self._mentioned[variable]
