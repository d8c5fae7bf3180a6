"""The types that a program states: of variables, of what functions return, and of literals."""

from dataclasses import dataclass, field

from skill_lsp.source.constants import number_value
from skill_lsp.source.declarators import CLASS_OR_ENUM_KINDS, text_of
from skill_lsp.source.program import Program
from skill_lsp.source.symbols import Symbols
from skill_lsp.source.syntax import Syntax, Variable
from skill_lsp.source.types.callees import Callees
from skill_lsp.source.types.library import SEQUENCES
from skill_lsp.source.types.model import (
    DOUBLE,
    INT,
    LONG,
    LONG_LONG,
    UNKNOWN,
    UNSIGNED,
    Type,
    parse_type,
    shaped,
)
from skill_lsp.source.types.overloads import Choice, Overloads
from skill_lsp.source.types.signatures import class_parameters
from skill_lsp.source.types.written import Bindings, WrittenTypes
from skill_lsp.source.units import Unit


@dataclass(eq=False, slots=True)
class Frame:
    """A unit, with the types that its template's parameters and its local aliases stand for."""

    unit: Unit
    syntax: Syntax
    bindings: dict[str, Type]
    known: dict[int, Type] = field(default_factory=dict)


class DeclaredTypes:
    """For one program. No type depends on another function's body, so frames outlast its edits."""

    def __init__(self, program: Program, symbols: Symbols) -> None:
        self._program = program
        self.symbols = symbols
        self.written = WrittenTypes(symbols)
        self.overloads = Overloads(symbols, self.written)
        self.callees = Callees(symbols, self.overloads)
        earlier: dict[tuple[object, ...], Frame] = program.lasting.get(Frame, {})
        self._frames = {key: each for key, each in earlier.items() if each.unit in program.placed}
        program.lasting[Frame] = self._frames

    def frame(self, unit: Unit, given: Bindings | None = None) -> Frame:
        key = (unit, *given.items()) if given else (unit,)
        if key not in self._frames:
            syntax, given = self._program.syntax(unit), given or {}
            frame = Frame(unit, syntax, {**self._class_aliases(unit), **given})
            for name, text in syntax.aliases.items():
                frame.bindings[name] = given.get(name) or self.resolve(frame, parse_type(text))
            self._frames[key] = frame
        return self._frames[key]

    def _class_aliases(self, unit: Unit) -> Bindings:
        return self.frame(unit.container).bindings if unit.container else {}

    def resolve(self, frame: Frame, written: Type) -> Type:
        return self.written.resolve(written, frame.unit.inner_scope, frame.bindings)

    def named(self, frame: Frame, node: int) -> Type:
        """The type that is written at `node`."""
        return self.resolve(frame, parse_type(frame.syntax.text(node)))

    def stated(self, frame: Frame, variable: Variable) -> Type | None:
        """None for `auto`."""
        written = variable.declaration.child_by_field_name("type")
        if written is None:
            return UNKNOWN
        is_defined_here = written.type in CLASS_OR_ENUM_KINDS
        declared = parse_type(variable.type_name if is_defined_here else text_of(written))
        if declared.name == "auto":
            return None
        if declared.name in SEQUENCES and not declared.arguments:  # `vector a(n, 0)`
            declared = Type(declared.name, (UNKNOWN,))
        return shaped(self.resolve(frame, declared), variable.kind)

    def class_bindings(self, instance: Type) -> dict[str, Type]:
        unit = self.symbols.classes.get(instance.name)
        return dict(zip(class_parameters(unit), instance.arguments, strict=False)) if unit else {}

    def result(self, choices: list[Choice], receiver: Type = UNKNOWN) -> Type:
        """What these functions return, if they agree."""
        results = set()
        for unit, bindings, *_ in choices:
            signature = self.written.signature(unit)
            hidden = dict(self._class_aliases(unit))
            if self.symbols.owner(unit) == receiver.name:
                hidden |= self.class_bindings(receiver)
            hidden |= dict.fromkeys(signature.placeholders, UNKNOWN) | bindings
            results.add(self.written.resolve(signature.result, unit.inner_scope, hidden))
        return results.pop() if len(results) == 1 else UNKNOWN


def number_type(literal: str) -> Type:
    text = literal.lower().lstrip("+-")
    value = number_value(text)
    if not isinstance(value, int):
        return {"f": Type("float"), "l": Type("long double")}.get(text[-1], DOUBLE)
    is_unsigned = "u" in text or (text[0] == "0" and 1 << 31 <= value < 1 << 32)
    if "ll" in text or value >= 1 << (31 + is_unsigned):
        return Type("unsigned long long") if is_unsigned else LONG_LONG
    return LONG if "l" in text else UNSIGNED if is_unsigned else INT
