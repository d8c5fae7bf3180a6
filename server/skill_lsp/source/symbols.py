"""Looks up the names that units share: functions, types, globals and members."""

from collections import defaultdict

from skill_lsp.source.program import Program
from skill_lsp.source.syntax import THIS
from skill_lsp.source.units import Role, Unit

_LONGEST_LOOKUP = 64  # scopes searched for one name


class Symbols:
    def __init__(self, program: Program) -> None:
        self.declared: dict[tuple[str, str], list[Unit]] = defaultdict(list)
        self.classes: set[str] = set()
        for unit in program.placed:
            if unit.role is not Role.OPERATOR:
                for name in unit.names:
                    self.declared[unit.scope, name].append(unit)
            if unit.class_name:
                self.classes.add(unit.class_name)
                for name in unit.fields:
                    self.declared[unit.class_name, name].append(unit)
        self._outer: dict[str, list[str]] = defaultdict(list)
        for inner, outer in program.outer_scopes():
            self._outer[inner].append(outer)
        self._chains: dict[str, list[str]] = {}

    def home(self, name: str, qualifier: str | None, scope: str) -> str | None:
        """The scope that declares `name`, as written inside `scope`."""
        if qualifier not in (None, THIS):
            scope = self.real_type(qualifier or "")
            if scope and scope not in self._outer:
                return None
        for candidate in self.chain(scope):
            if qualifier and not candidate:
                return None
            if (candidate, name) in self.declared:
                return candidate
        return None

    def chain(self, scope: str) -> list[str]:
        """`scope`, its bases and enclosing scopes, the global one, then used namespaces."""
        if scope not in self._chains:
            chain = self._reach([scope], skip="") if scope else []
            self._chains[scope] = self._reach([*chain, ""], skip=None)
        return self._chains[scope]

    def _reach(self, chain: list[str], skip: str | None) -> list[str]:
        for current in chain:
            for outer in self._outer.get(current, ())[:_LONGEST_LOOKUP]:
                if outer != skip and len(chain) < _LONGEST_LOOKUP and outer not in chain:
                    chain.append(outer)
        return chain

    def real_type(self, name: str) -> str:
        """`vector` for `vi`, given `typedef vector<int> vi`."""
        for _ in range(8):
            units = self.declared.get(("", name))
            if units and units[-1].class_name:
                return units[-1].class_name
            if not units or units[0].role is not Role.ALIAS or not units[0].types:
                break
            name = units[0].types[0]
        return name
