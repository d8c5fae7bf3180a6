"""Walks a unit's parse tree into a `Syntax`. No loop of the analysis runs more often."""

from functools import cache

from tree_sitter import Node

from skill_lsp.source.damage import confine_errors
from skill_lsp.source.parser import FIELD_NAMES, KIND_NAMES, NAMED_KINDS
from skill_lsp.source.scopes import NOTABLE_KINDS, Scopes
from skill_lsp.source.syntax import Syntax
from skill_lsp.source.units import Unit

_PUNCTUATION = frozenset("(){}[];,")
_NAMES = frozenset({"identifier", "type_identifier", "field_identifier", "namespace_identifier"})
_ONE_TOKEN = frozenset({"string_literal", "char_literal", "raw_string_literal",
                        "user_defined_literal", "operator_name"})  # fmt: skip
# With their punctuation gone these have one child, like the chains that are collapsed.
_WRAPPERS = frozenset({"expression_statement", "condition_clause", "subscript_argument_list"})
# `vector<int> a(n);` parses as a prototype; these are the kinds that it should have had.
_AS_CONSTRUCTOR_CALL = {
    "function_declarator": "init_declarator",
    "parameter_list": "argument_list",
    "parameter_declaration": "call_expression",
}
_LONGEST_LABEL = 32
# A variable called `declaration` must not pass for one.
_SYNTAX_KINDS = {"declaration"} | {KIND_NAMES[n] for n in NAMED_KINDS if "_" in KIND_NAMES[n]}

# What is done with a node of some kind. Only the last three are entered.
_TOKEN, _NAME, _WHOLE, _PLAIN, _WRAPPER, _NOTABLE = range(6)


@cache
def _treatments(punctuation: bool) -> dict[int, tuple[str, int] | None]:
    """By the number of a kind: its name and treatment, or None if it is dropped."""
    by_name = dict.fromkeys(_NAMES, _NAME) | dict.fromkeys(_ONE_TOKEN, _WHOLE)
    by_name |= dict.fromkeys(NOTABLE_KINDS, _NOTABLE)
    by_name |= dict.fromkeys(() if punctuation else _WRAPPERS, _WRAPPER)
    treatments: dict[int, tuple[str, int] | None] = {}
    for number, kind in KIND_NAMES.items():
        how = by_name.get(kind, _PLAIN) if number in NAMED_KINDS else _TOKEN
        treatments[number] = (kind, how) if punctuation or kind not in _PUNCTUATION else None
    return treatments


def flatten(unit: Unit, punctuation: bool) -> Syntax:
    """Walks with a cursor, so that depth costs no stack. Methods are units of their own."""
    source, most, has_error = unit.source, unit.node.descendant_count, unit.node.has_error
    # Storing into a long list and cutting it afterwards is quicker than appending.
    labels, kinds, fields = [""] * most, ["syntax"] * most, [""] * most
    parents, ends, parsed = [0] * most, [*range(1, most + 1)], [unit.node] * most
    syntax = Syntax(source, labels, kinds, fields, parents, ends, parsed)
    scopes, by_kind, tokens = Scopes(unit, syntax), syntax.by_kind, syntax.tokens
    methods = {method.id for method in unit.methods}
    treatments = _treatments(punctuation)
    cursor = unit.node.walk()
    index, parent, inherited = 0, -1, ""
    above: list[tuple[int, str, bool]] = []  # parent, inherited field, whether a scope opened
    while True:
        node: Node = cursor.node  # type: ignore[assignment]
        treatment = treatments[node.kind_id]
        if treatment is not None and not (methods and node.id in methods):
            kind, how = treatment
            fields[index] = inherited or FIELD_NAMES[cursor.field_id or 0]
            parents[index], parsed[index] = parent, node
            if how >= _PLAIN and cursor.goto_first_child():
                opened = how == _NOTABLE and scopes.enter(node, kind, index)
                above.append((parent, inherited, opened))
                is_link = how == _WRAPPER or (node.child_count == 1 and _is_link(cursor.node, kind))
                if scopes.call_end and not is_link and node.start_byte < scopes.call_end:
                    kind = _AS_CONSTRUCTOR_CALL.get(kind, kind)
                    is_link = kind == "call_expression" and node.child_count == 1
                if is_link and index:
                    inherited = fields[index]
                else:
                    labels[index] = kind
                    by_kind[kind].append(index)
                    parent, inherited = index, ""
                    index += 1
                continue
            # The parser invents empty tokens to mend errors.
            if not (has_error and index and node.start_byte == node.end_byte):
                if how == _TOKEN:
                    labels[index], kinds[index] = kind, "token"
                else:
                    start, end = node.byte_range
                    label = source[start:end].decode("utf-8", "replace")
                    kinds[index] = kind
                    if how == _NAME:
                        labels[index] = f"{label}_" if label in _SYNTAX_KINDS else label
                        scopes.visit_name(index, label, start)
                    else:
                        labels[index] = label[:_LONGEST_LABEL]
                tokens.append(index)
                index += 1
        while not cursor.goto_next_sibling():
            if not cursor.goto_parent():
                for column in (labels, kinds, fields, parents, ends, parsed):
                    del column[index:]
                if has_error:
                    confine_errors(syntax, unit.node)
                return syntax
            ends[parent] = index
            parent, inherited, opened = above.pop()
            if opened:
                scopes.leave()


def _is_link(only_child: Node | None, kind: str) -> bool:
    """Whether a node with one child only lengthens a chain of syntax nodes."""
    return kind == "type_descriptor" or bool(only_child and only_child.child_count)
