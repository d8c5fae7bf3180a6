"""Conditions whose value is known without running the program."""

import re
from collections.abc import Iterator
from functools import partial

from skill_lsp.source.constants import Number, evaluate
from skill_lsp.source.program import Program
from skill_lsp.source.symbols import Symbols
from skill_lsp.source.syntax import Syntax, Variable
from skill_lsp.source.types.library import names
from skill_lsp.source.types.model import FLOATING, INTEGERS, parse_type
from skill_lsp.source.units import Role, Unit

CONJUNCTIONS = {"&&": False, "and": False, "||": True, "or": True}  # the value that settles each
NEGATIONS = ("!", "not")
_TESTING = ("if_statement", "while_statement", "for_statement", "do_statement",
            "conditional_expression")  # fmt: skip
_ARITHMETIC = names("binary_expression unary_expression parenthesized_expression sizeof_expression")
_SIZEOF = re.compile(r"sizeof \( (char|bool|short|int|long long|double) \)")
_BYTES = {"char": "1", "bool": "1", "short": "2", "int": "4", "long long": "8", "double": "8"}
_LONGEST = 40  # nodes in one comparison
_MOST_SEARCHES = 64  # globals whose every use is looked at
_DEEPEST = 16  # constants defined by constants


class Conditions:
    """For one program. A variable that starts as a constant and is only ever read is one."""

    def __init__(self, program: Program, symbols: Symbols) -> None:
        self._program = program
        self._symbols = symbols
        self._globals: dict[tuple[str, str], Number | None] = {}
        self._initials: dict[Variable, Number | None] = {}
        self._depth = self._searches = 0

    def known(self, unit: Unit) -> dict[int, bool]:
        """By node. `&&`, `||` and `!` are left to the caller."""
        syntax = self._program.syntax(unit)
        if "tests" not in unit.memo:
            unit.memo["tests"] = list(_open_tests(syntax))
        tests: list[tuple[int, Variable | None]] = unit.memo["tests"]
        found = {}
        for node, counter in tests:
            value = self._value(unit, node, counter)
            # A loop's test on its first pass says something only if it fails.
            if value is not None and not (counter and value):
                found[node] = bool(value)
        return found

    def _value(self, unit: Unit, node: int, counter: Variable | None = None) -> Number | None:
        syntax = self._program.syntax(unit)
        if self._depth > _DEEPEST or syntax.ends[node] - node > _LONGEST or node in syntax.damaged:
            return None
        nodes = {syntax.labels[each]: each for each in range(node, syntax.ends[node])}
        text = _SIZEOF.sub(lambda match: _BYTES[match[1]], syntax.text(node))
        self._depth += 1
        value = evaluate(text.split(), partial(self._named, unit, nodes, counter))
        self._depth -= 1
        return value

    def _named(
        self, unit: Unit, nodes: dict[str, int], counter: Variable | None, word: str
    ) -> Number | None:
        syntax, node = self._program.syntax(unit), nodes.get(word, 0)
        if variable := syntax.variables.get(node):
            if variable.kind == "global":
                return self._global(unit.scope, word)
            is_steady = variable is counter or (
                variable.kind == "local" and variable not in syntax.changeable
            )
            return self._initial(unit, variable) if is_steady else None
        if node not in syntax.outside_names:
            return 0 if word in ("nullptr", "NULL") else None
        home = self._symbols.home(*syntax.outside_names[node], unit.inner_scope)
        return None if home is None else self._global(home, word)

    def _global(self, home: str, name: str) -> Number | None:
        if (home, name) not in self._globals:
            self._globals[home, name] = None
            units = self._symbols.declared.get((home, name), [])
            if len(units) == 1 and units[0].role is Role.VARIABLE:
                variable = self._program.syntax(units[0]).exports.get((home, name))
                if variable and variable.kind == "global" and self._is_steady(units[0], variable):
                    self._globals[home, name] = self._initial(units[0], variable)
        return self._globals[home, name]

    def _is_steady(self, owner: Unit, variable: Variable) -> bool:
        if variable.is_constant:
            return True
        own = self._program.syntax(owner)
        if variable in own.changeable or not (
            own.initialiser(variable) or variable.type_name == "bool"
        ):
            return False
        self._searches += 1
        if self._searches > _MOST_SEARCHES:
            return False
        word = f" {variable.name} ".encode()
        for unit in self._program.placed:
            if unit.source.find(word, *unit.node.byte_range) >= 0:
                syntax = self._program.syntax(unit)
                uses = (node for node, name, _ in syntax.references if name == variable.name)
                if not all(map(syntax.only_reads, uses)):
                    return False
        return True

    def _initial(self, unit: Unit, variable: Variable) -> Number | None:
        if variable not in self._initials:
            self._initials[variable] = None  # in case it names itself
            node = self._program.syntax(unit).initialiser(variable)
            value = self._value(unit, node) if node else 0 if variable.kind == "global" else None
            self._initials[variable] = None if value is None else _stored(value, variable)
        return self._initials[variable]


def _stored(value: Number, variable: Variable) -> Number | None:
    """The value that the variable then has, unless its type may wrap it around or is an alias."""
    kind = parse_type(variable.type_name).name
    if kind in FLOATING:
        return value
    if kind == "bool":
        return bool(value)
    lowest = -(1 << 31) if kind == "int" else 0
    highest = 1 << (31 if kind in INTEGERS[INTEGERS.index("int") :] else 7)
    fits = value == int(value) and lowest <= value < highest
    return int(value) if fits and (kind in INTEGERS or variable.is_constant) else None


def _open_tests(syntax: Syntax) -> Iterator[tuple[int, Variable | None]]:
    """The tests that depend on no changing local variable, or only on their loop's counter."""
    tests = [syntax.child(node, "condition") for kind in _TESTING for node in syntax.nodes(kind)]
    for node in syntax.nodes("binary_expression"):
        left, sign, right = syntax.operands(node)
        if sign in CONJUNCTIONS:
            tests += left, right
    labels, variables = syntax.labels, syntax.variables
    for test in filter(None, tests):
        holder = syntax.parents[test]
        while labels[test] == "parenthesized_expression" or (
            labels[test] == "unary_expression" and labels[test + 1] in NEGATIONS
        ):
            test += 1 + (labels[test] == "unary_expression")
        counter = None
        for node in range(test, min(syntax.ends[test], test + _LONGEST + 1)):
            variable = variables.get(node)
            if variable is None:
                if labels[node] in CONJUNCTIONS or (
                    syntax.kinds[node] == "syntax" and labels[node] not in _ARITHMETIC
                ):
                    break
            elif variable.kind != "local" or not syntax.initialiser(variable):
                break
            elif variable in syntax.changeable:
                if (
                    counter
                    or labels[holder] != "for_statement"
                    or not holder < variable.node < test
                ):
                    break
                counter = variable
        else:
            yield test, counter
