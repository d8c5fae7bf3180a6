"""Each written type as one token, whatever its aliases: `vector_pair_int_int`. Casts are left out.

All whole numbers are `int`, since `#define int long long` is a pasted line and not a choice.
"""

from skill_lsp.graph.spelling import Respelling
from skill_lsp.source.arrays import places_of
from skill_lsp.source.syntax import Syntax, Variable
from skill_lsp.source.types.expressions import Types
from skill_lsp.source.types.library import CASTS, LIBRARY_TYPES, MAPS
from skill_lsp.source.types.model import FLOATING, INTEGERS, RANKS, UNKNOWN, VALUE, Type, parse_type
from skill_lsp.source.units import Role, Unit

_PLAIN = dict.fromkeys(INTEGERS[2:], "int") | dict.fromkeys(FLOATING, "double")
_PLAIN |= {UNKNOWN.name: "auto", "*": "pointer", "[]": "array"}
_BODIES = frozenset({"field_declaration_list", "enumerator_list"})
_DEEPEST = 3


class TypeLabels:
    """For one program."""

    def __init__(self, types: Types) -> None:
        self._symbols = types.symbols
        self._types = types
        self._labels: dict[tuple[object, str], tuple[str, str]] = {}

    def respelling(self, unit: Unit, syntax: Syntax) -> Respelling:
        if "types" not in unit.memo:
            unit.memo["types"] = _written_types(syntax)
        written, called, casts = unit.memo["types"]
        changes = Respelling(list(casts.dropped), list(casts.spliced))
        for node, text in written:
            _make_token(syntax, changes, node, self._label(unit, syntax, text)[1])
        for call, callee, text in called:
            name = text.partition(" ")[0]
            is_alias = any(each.role is Role.ALIAS for each in self._symbols.named.get(name, ()))
            if (
                is_alias
                or name in syntax.aliases
                or name in LIBRARY_TYPES
                or parse_type(text).name in RANKS
            ):
                head, label = self._label(unit, syntax, text)
                _make_token(syntax, changes, callee, label)
                if head in RANKS and len(syntax.arguments(call)) == 1:
                    _uncast(syntax, changes, call)
        return changes

    def of_variable(self, unit: Unit, syntax: Syntax, variable: Variable) -> str:
        """Only the outermost name of its type: `vector`."""
        return self._label(unit, syntax, variable.type_name)[0]

    def _label(self, unit: Unit, syntax: Syntax, text: str) -> tuple[str, str]:
        has_own_names = syntax.aliases or unit.container
        key = unit if has_own_names else unit.inner_scope, text
        if key not in self._labels:
            bindings = self._types.frame(unit).bindings if has_own_names else {}
            words = self._words(
                self._types.written.resolve(parse_type(text), unit.inner_scope, bindings), 0
            )
            self._labels[key] = words[0], "_".join(words)
        return self._labels[key]

    def _words(self, found: Type, depth: int) -> list[str]:
        name = found.name
        if name in self._symbols.classes:
            return ["own" if depth else name.rpartition("::")[2]]
        words = [_PLAIN.get(name, name.partition(" ")[0])]
        shown = found.arguments[: 2 if name in MAPS or name == "pair" else 1]
        for argument in shown if depth < _DEEPEST else ():
            words += self._words(argument, depth + 1) if argument != VALUE else []
        if name == "priority_queue" and found.argument(2).name == "greater":
            words.append("greater")
        return words


def _written_types(
    syntax: Syntax,
) -> tuple[list[tuple[int, str]], list[tuple[int, int, str]], Respelling]:
    """The types, the calls that may be of a type, and the casts."""
    labels, parents, casts = syntax.labels, syntax.parents, Respelling()
    written, end = [], 0
    for node in places_of(syntax.fields, {"type"}):
        if (
            node in syntax.damaged
            or node < end
            or labels[parents[node]] in ("argument_list", "call_expression")
        ):
            continue
        is_value = node in syntax.variables and labels[node] not in syntax.aliases  # `(a) * b`
        if is_value or (labels[node].endswith("_specifier") and syntax.contains(node, _BODIES)):
            continue
        end = syntax.ends[node]
        if labels[parents[node]] == "cast_expression" and (
            value := syntax.child(node - 1, "value")
        ):
            casts.keep_only(syntax, parents[node], value)
        else:
            written.append((node, syntax.text(node)))
    called = []
    for call in filter(syntax.is_call, syntax.nodes("call_expression")):
        callee = syntax.unbracketed(call + 1)
        name = syntax.name_in(callee)
        if labels[name] in CASTS and len(syntax.arguments(call)) == 1:
            _uncast(syntax, casts, call)
        elif labels[callee] != "field_expression" and labels[callee] != "lambda_expression":
            called.append((call, callee, syntax.text(callee).removeprefix("std :: ")))
    return written, called, casts


def _make_token(syntax: Syntax, changes: Respelling, node: int, label: str) -> None:
    changes.labels[node], changes.kinds[node] = label, "type"
    if syntax.ends[node] > node + 1:
        changes.dropped += syntax.children(node)


def _uncast(syntax: Syntax, changes: Respelling, call: int) -> None:
    arguments = syntax.ends[call + 1]
    changes.keep_only(syntax, call, arguments)
    changes.spliced.append(arguments)
