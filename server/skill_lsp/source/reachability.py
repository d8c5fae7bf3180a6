"""The live units: those that running `main` can reach. An unused template changes nothing."""

from collections import defaultdict
from collections.abc import Iterator

from skill_lsp.source.program import Program
from skill_lsp.source.symbols import Symbols
from skill_lsp.source.syntax import ANY_OBJECT, Syntax, Variable
from skill_lsp.source.units import Role, Unit

# The standard library calls these on the file's own types, and so does a range-for.
_CALLED_IMPLICITLY = frozenset({"<", ">", "==", "<=>", "()", "[]", "=", "begin", "end"})
# Operands of these types never pick an overload: `i++` does not call `operator++(vector&, int)`.
_NEVER_DECIDE = frozenset({"istream", "ostream", "auto", "bool", "char", "double", "float", "int",
                           "long", "short", "signed", "unsigned", "size_t", "int32_t", "int64_t",
                           "uint32_t", "uint64_t"})  # fmt: skip


def find_main(symbols: Symbols) -> Unit | None:
    candidates = symbols.declared.get(("", "main"), ())
    return next((unit for unit in candidates if unit.node.type == "function_definition"), None)


def live_units(program: Program, symbols: Symbols, punctuation: bool = False) -> list[Unit]:
    main = find_main(symbols)
    if main is None:
        return []
    search = _Search(program, symbols, punctuation)
    search.reach(main)
    search.add_initialisers()
    return [unit for unit in program.placed if unit in search.live]


class _Search:
    def __init__(self, program: Program, symbols: Symbols, punctuation: bool) -> None:
        self._program = program
        self._symbols = symbols
        self._punctuation = punctuation
        self.live: set[Unit] = set()
        # Some units need two facts, such as "this class is live" and "this member is named".
        self._facts: set[tuple[str, str]] = {("named", name) for name in _CALLED_IMPLICITLY}
        self._waiting: dict[tuple[str, str], list[tuple[Unit, tuple[str, str]]]] = defaultdict(list)
        self._lifecycle: dict[str, list[Unit]] = defaultdict(list)
        self._followed: set[tuple[str, str]] = set()
        self._tracks_operators = False
        self._library_operators: set[str] = set()  # overloaded for types that the file lacks
        for unit in program.placed:
            for first, second in self._conditions(unit):
                self._waiting[first].append((unit, second))
                self._waiting[second].append((unit, first))

    def _conditions(self, unit: Unit) -> Iterator[tuple[tuple[str, str], tuple[str, str]]]:
        """Pairs of facts; any one pair makes `unit` live though nothing names it directly."""
        symbols = self._symbols
        in_class = unit.scope in symbols.classes
        if unit.role is Role.LIFECYCLE:
            self._lifecycle[unit.scope].append(unit)
            yield ("class", unit.scope), ("class", unit.scope)
        elif unit.role is Role.FUNCTION and in_class:
            yield ("class", unit.scope), ("named", unit.names[0])
        elif unit.specialised_for:
            for argument in symbols.classes.intersection(unit.specialised_for):
                yield ("class", argument), ("class", argument)
        elif unit.role is Role.OPERATOR:
            self._tracks_operators = True
            types = map(symbols.real_type, unit.types)
            operands = {name for name in types if not _NEVER_DECIDE.issuperset(name.split())}
            owners = {unit.scope} if in_class else operands & symbols.classes
            for owner in owners:
                yield ("class", owner), ("named", unit.names[0])
            for operand in () if owners else operands:
                self._library_operators.add(unit.names[0])
                yield (unit.names[0], operand), (unit.names[0], operand)

    def reach(self, start: Unit) -> None:
        pending = [start]
        while pending:
            unit = pending.pop()
            if unit in self.live:
                continue
            self.live.add(unit)
            syntax = self._program.syntax(unit, self._punctuation)
            for symbol in self._named_by(unit, syntax) - self._followed:
                self._followed.add(symbol)
                pending += self._symbols.declared[symbol]
            if unit.container:
                pending.append(unit.container)
            for fact in self._facts_in(unit, syntax) - self._facts if self._waiting else ():
                self._facts.add(fact)
                waiting = self._waiting.get(fact, ())
                pending += [other for other, needs in waiting if needs in self._facts]

    def _named_by(self, unit: Unit, syntax: Syntax) -> set[tuple[str, str]]:
        scope = unit.class_name or unit.scope
        found = set()
        for name, qualifier in syntax.outside_names:
            if qualifier != ANY_OBJECT:
                home = self._symbols.home(name, qualifier, scope)
                if home is not None:
                    found.add((home, name))
        return found

    def _facts_in(self, unit: Unit, syntax: Syntax) -> set[tuple[str, str]]:
        in_class = unit.scope in self._symbols.classes  # where a call may be virtual
        facts = {
            ("named", name)
            for name, qualifier in syntax.outside_names
            if qualifier == ANY_OBJECT or in_class
        }
        if unit.class_name:
            facts.add(("class", unit.class_name))
        if self._tracks_operators:
            facts.update(("named", sign) for sign in syntax.signs)
        if self._library_operators and not self._library_operators.isdisjoint(syntax.labels):
            facts.update(self._operands(unit, syntax))
        return facts

    def _operands(self, unit: Unit, syntax: Syntax) -> Iterator[tuple[str, str]]:
        """(operator, type) for each variable that is itself an operand, as `v` in `cin >> v`."""
        symbols = self._symbols
        outside: dict[tuple[str, str | None], Variable] = {}
        for name, qualifier in syntax.outside_names:
            home = symbols.home(name, qualifier, unit.scope)
            if home is not None:
                owner = self._program.syntax(symbols.declared[home, name][0], self._punctuation)
                if variable := owner.exports.get((home, name)):
                    outside[name, qualifier] = variable
        outer = self._program.syntax(unit.container or unit, self._punctuation).exports
        in_sight = {*syntax.variables.values(), *outside.values(), *outer.values()}
        generic = {each.name for each in in_sight if each.kind == "type parameter"}
        for operator, operand in syntax.operands:
            variable = operand if isinstance(operand, Variable) else outside.get(operand)
            # `a + n` on an array of pairs adds no pairs, and one template's T is not another's.
            if not variable or variable.kind.endswith(("]", "*")) or variable.type_name in generic:
                continue
            yield operator, symbols.real_type(variable.type_name)

    def add_initialisers(self) -> None:
        """A global that nothing names still counts if making it does some of the program's work.

        That is, if it runs code of the file that reads input or touches a live, mutable global.
        A template's random generator or stream set-up does neither.
        """
        harmless: set[Unit] = set()
        for unit in self._program.placed:
            makes_object = unit.role is Role.VARIABLE or (unit.class_name and len(unit.names) > 1)
            if makes_object and unit not in self.live and self._does_work(unit, harmless):
                self.reach(unit)

    def _does_work(self, start: Unit, harmless: set[Unit]) -> bool:
        source = start.node.text or b""
        own_type = self._symbols.real_type(start.types[0]) if start.types else ""
        if b"(" not in source and own_type not in self._lifecycle:
            return False
        seen, pending = {start}, [start]
        while pending:
            unit = pending.pop()
            syntax = self._program.syntax(unit, self._punctuation)
            runs = unit.is_definition or "lambda_expression" in syntax.labels
            labels = set(syntax.labels)
            if "scanf" in labels or labels >= {"cin", ">>"}:
                return True
            reached = list(self._lifecycle.get(unit.class_name, ()))
            for symbol in self._named_by(unit, syntax):
                reached += self._symbols.declared[symbol]
            for other in reached:
                if other.role is Role.VARIABLE:
                    is_constant = (other.node.text or b"").startswith((b"const", b"static const"))
                    if runs and other in self.live and not is_constant:
                        return True
                elif other not in seen and other not in harmless:
                    seen.add(other)
                    pending.append(other)
        harmless |= seen
        return False
