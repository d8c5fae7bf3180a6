"""The type of any expression in a unit. It is worked out only when someone asks."""

from collections.abc import Callable

from skill_lsp.source.syntax import Variable
from skill_lsp.source.types import library, model
from skill_lsp.source.types.declared import DeclaredTypes, Frame, number_type
from skill_lsp.source.types.library import CASTS, decayed, element_of, names
from skill_lsp.source.types.model import PACK, POINTER, RANKS, UNKNOWN, VALUE, Type, widest
from skill_lsp.source.types.overloads import Choice
from skill_lsp.source.types.signatures import placeholder_for
from skill_lsp.source.types.written import Bindings, bounded
from skill_lsp.source.units import Role

_TESTS = names("== != < > <= >= && || and or not_eq ! not")
_LITERALS = {
    "char_literal": model.CHAR,
    "sizeof_expression": model.SIZE,
    **dict.fromkeys(["true", "false"], model.BOOL),
    **dict.fromkeys(["string_literal", "raw_string_literal", "concatenated_string"], library.TEXT),
}
_DEEPEST = 40


class Types(DeclaredTypes):
    """Use it as `types.of(types.frame(unit), node)`, from one thread."""

    _depth = 0

    def of(self, frame: Frame, node: int) -> Type:
        if node not in frame.known:
            if self._depth > _DEEPEST:
                # What is known now depends on the order of the questions, so it must not last.
                self._program.lasting.pop(Frame, None)
                return UNKNOWN
            if node in frame.syntax.damaged:
                return UNKNOWN
            syntax = frame.syntax
            kind = syntax.labels[node] if syntax.kinds[node] == "syntax" else syntax.kinds[node]
            frame.known[node] = UNKNOWN  # in case it depends on itself
            self._depth += 1
            found = _LITERALS.get(kind) or _RULES.get(kind, Types._name)(self, frame, node)
            self._depth -= 1
            frame.known[node] = bounded(found)
        return frame.known[node]

    def arguments(self, frame: Frame, call: int) -> list[Type] | None:
        """None if they hold a pack whose length is not known."""
        found: list[Type] = []
        for node in frame.syntax.arguments(call):
            if frame.syntax.labels[node] != "parameter_pack_expansion":
                found.append(self.of(frame, node))
            elif (pack := self.of(frame, node + 1)).name == PACK:
                found += pack.arguments
            else:
                return None
        return [UNKNOWN if each.name == PACK else each for each in found]

    def receiver(self, frame: Frame, access: int) -> Type:
        """The object's type in `a.x` or `p->x`."""
        holder = self.of(frame, access + 1)
        return element_of(holder) if frame.syntax.operands(access)[1] == "->" else holder

    def variable(self, frame: Frame, variable: Variable) -> Type:
        if stated := self.stated(frame, variable):
            return stated
        if variable.kind.startswith("parameter"):
            return frame.bindings.get(placeholder_for(variable.name), UNKNOWN)
        syntax = frame.syntax
        origin, declarator = syntax.initialiser(variable), syntax.parents[variable.node]
        found = self.of(frame, origin) if origin else UNKNOWN
        found = element_of(found) if variable.kind.startswith("element") else found
        if syntax.labels[declarator] != "structured_binding_declarator":
            return found if "&" in variable.kind else decayed(found)
        position = variable.node - declarator - 1
        return found.argument(position) if found.name in ("pair", "tuple") else element_of(found)

    def _name(self, frame: Frame, node: int) -> Type:
        syntax = frame.syntax
        node = syntax.name_in(node)
        if variable := syntax.variables.get(node):
            return self.variable(frame, variable)
        name, qualifier = syntax.outside_names.get(node, ("", None))
        home = self.symbols.home(name, qualifier, frame.unit.inner_scope)
        return library.OBJECTS.get(name, UNKNOWN) if home is None else self._exported(home, name)

    def _exported(self, home: str, name: str, bindings: Bindings | None = None) -> Type:
        unit = self.symbols.declared[home, name][0]
        if unit.role is Role.ALIAS:  # an enumerator
            return self.written.resolve(Type(name), home, {})
        frame = None if unit.is_definition else self.frame(unit, bindings)
        variable = frame.syntax.exports.get((home, name)) if frame else None
        return self.variable(frame, variable) if frame and variable else UNKNOWN

    def _this(self, frame: Frame, _: int) -> Type:
        owner = self.symbols.class_of(frame.unit)
        return Type(POINTER, (Type(owner.class_name),)) if owner else UNKNOWN

    def _first(self, frame: Frame, node: int) -> Type:
        inner = [
            each for each in frame.syntax.children(node) if frame.syntax.kinds[each] != "token"
        ]
        return self.of(frame, inner[0]) if inner else UNKNOWN

    def _cast(self, frame: Frame, node: int) -> Type:
        variable = frame.syntax.variables.get(node + 1)
        found = self.named(frame, node + 1)
        is_value = found is VALUE or (variable and variable.kind != "type parameter")  # `(a) * b`
        return UNKNOWN if is_value else found

    def _list(self, frame: Frame, node: int) -> Type:
        is_for_extreme = frame.syntax.labels[node - 2] in ("min", "max")
        return Type("initializer_list", (self._first(frame, node),)) if is_for_extreme else UNKNOWN

    def _conditional(self, frame: Frame, node: int) -> Type:
        branches = frame.syntax.child(node, "consequence"), frame.syntax.child(node, "alternative")
        one, other = (decayed(self.of(frame, each)) if each else UNKNOWN for each in branches)
        if one == other:
            return one
        if one.name in RANKS and other.name in RANKS:
            return widest(one, other)
        return model.STRING if {one, other} == {model.STRING, library.TEXT} else UNKNOWN

    def _subscript(self, frame: Frame, node: int) -> Type:
        holder = self.of(frame, node + 1)
        if holder.name not in self.symbols.classes:
            return library.indexed(holder)
        return self.result(
            [Choice(each, {}) for each in self.callees.methods("[]", holder)], holder
        )

    def _pointer(self, frame: Frame, node: int) -> Type:
        operand, is_address = self.of(frame, node + 2), frame.syntax.labels[node + 1] == "&"
        return Type(POINTER, (operand,)) if is_address else element_of(operand)

    def _field(self, frame: Frame, node: int) -> Type:
        holder, name = self.receiver(frame, node), frame.syntax.labels[frame.syntax.ends[node] - 1]
        if holder.name == "pair":
            return holder.argument(name == "second")
        home = self.symbols.home(name, f"::{holder.name}", "")
        bindings = self.class_bindings(holder) if home == holder.name else None
        return UNKNOWN if home is None else self._exported(home, name, bindings)

    def _unary(self, frame: Frame, node: int) -> Type:
        if frame.syntax.labels[node + 1] in _TESTS:
            return model.BOOL
        operand = self.of(frame, node + 2)
        return widest(operand, model.INT) if operand.name in RANKS else UNKNOWN

    def _binary(self, frame: Frame, node: int) -> Type:
        first, sign, second = frame.syntax.operands(node)
        if sign in _TESTS:
            return model.BOOL
        if (left := self.of(frame, first)).name in library.STREAMS:
            return left
        operands = decayed(left), decayed(self.of(frame, second))
        if UNKNOWN in operands:
            return UNKNOWN
        choices = self.callees.operators(self.symbols.named.get(sign, ()), operands)
        return self.result(choices, left) if choices else library.operator_result(sign, *operands)

    def _call(self, frame: Frame, node: int) -> Type:
        syntax = frame.syntax
        callee = syntax.unbracketed(node + 1)
        if not syntax.is_call(node):
            return UNKNOWN
        if syntax.labels[callee] == "field_expression":
            return self._method_call(frame, node, callee)
        named = syntax.name_in(callee)
        name, qualifier = syntax.outside_names.get(named, (syntax.labels[named], None))
        if name in CASTS:
            return self.resolve(frame, model.parse_type(syntax.text(callee)).argument(0))
        if named in syntax.variables and name not in frame.bindings:
            called = self.of(frame, named)
            return called.argument(0) if called.name in ("function", "lambda") else UNKNOWN
        if candidates := self.callees.functions(name, qualifier, frame.unit.inner_scope):
            if syntax.labels[named - 1] == "template_function":  # `read<int>()`
                return UNKNOWN
            if choices := self.overloads.select(candidates, self.arguments(frame, node)):
                return self.result(choices)
        made = self.named(frame, callee)
        is_type = name in RANKS or name in library.LIBRARY_TYPES or name in self.symbols.classes
        if is_type or made.name not in (name, VALUE.name, UNKNOWN.name):
            return made
        return library.function_result(name, self.arguments(frame, node) or ())

    def _method_call(self, frame: Frame, call: int, access: int) -> Type:
        syntax, holder = frame.syntax, self.receiver(frame, access)
        name = syntax.labels[syntax.name_in(syntax.children(access)[-1])]
        if holder.name not in self.symbols.classes:
            return library.method_result(holder, name)
        candidates = self.callees.methods(name, holder)
        return self.result(self.overloads.select(candidates, self.arguments(frame, call)), holder)

    def _lambda(self, frame: Frame, node: int) -> Type:
        syntax = frame.syntax
        declarator = syntax.child(node, "declarator")
        parts = syntax.children(declarator) if declarator else []
        stated = [each for each in parts if syntax.labels[each] == "trailing_return_type"]
        return Type("lambda", (self.named(frame, stated[0] + 2) if stated else UNKNOWN,))


_RULES: dict[str, Callable[[Types, Frame, int], Type]] = {
    "number_literal": lambda _, frame, node: number_type(frame.syntax.labels[node]),
    "comma_expression": lambda types, frame, node: types.of(frame, frame.syntax.ends[node + 1]),
    "this": Types._this,
    "parenthesized_expression": Types._first,
    "assignment_expression": Types._first,
    "update_expression": Types._first,
    "cast_expression": Types._cast,
    "compound_literal_expression": Types._cast,
    "initializer_list": Types._list,
    "conditional_expression": Types._conditional,
    "subscript_expression": Types._subscript,
    "pointer_expression": Types._pointer,
    "field_expression": Types._field,
    "unary_expression": Types._unary,
    "binary_expression": Types._binary,
    "call_expression": Types._call,
    "lambda_expression": Types._lambda,
}
