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

# What a node of some kind is as a leaf, and as a parent.
_TOKEN, _LITERAL, _NAME = range(3)
_WHOLE, _PLAIN, _WRAPPER, _NOTABLE = range(4)


@cache
def _treatments(punctuation: bool) -> dict[int, tuple[str, int, int] | None]:
    """By the number of a kind: its name, as a leaf, as a parent; or None if it is dropped."""
    as_parent = dict.fromkeys(_ONE_TOKEN, _WHOLE) | dict.fromkeys(NOTABLE_KINDS, _NOTABLE)
    as_parent |= dict.fromkeys(() if punctuation else _WRAPPERS, _WRAPPER)
    treatments: dict[int, tuple[str, int, int] | None] = {}
    for number, kind in KIND_NAMES.items():
        as_leaf = _TOKEN if number not in NAMED_KINDS else _NAME if kind in _NAMES else _LITERAL
        is_kept = punctuation or kind not in _PUNCTUATION
        treatments[number] = (kind, as_leaf, as_parent.get(kind, _PLAIN)) if is_kept else None
    return treatments


def flatten(unit: Unit, punctuation: bool) -> Syntax:
    """Walks with a cursor, so that depth costs no stack. Methods are units of their own."""
    chunk = unit.source
    syntax = Syntax(chunk)
    scopes = Scopes(unit, syntax)
    labels, kinds, fields, parents = syntax.labels, syntax.kinds, syntax.fields, syntax.parents
    ends, by_kind, extents, tokens = syntax.ends, syntax.by_kind, syntax.extents, syntax.tokens
    methods = {method.id for method in unit.methods}
    treatments = _treatments(punctuation)
    text = chunk.decode() if chunk.isascii() else None
    cursor = unit.node.walk()
    index, parent, inherited = 0, -1, ""
    above: list[tuple[int, str, bool]] = []  # parent, inherited field, whether a scope opened
    while True:
        node: Node = cursor.node  # type: ignore[assignment]
        treatment = treatments[node.kind_id]
        if treatment is not None and not (methods and node.id in methods):
            kind, as_leaf, as_parent = treatment
            place = inherited or FIELD_NAMES[cursor.field_id or 0]
            children = node.child_count
            if children and as_parent != _WHOLE:
                opened = as_parent == _NOTABLE and scopes.enter(node, kind, parent)
                above.append((parent, inherited, opened))
                cursor.goto_first_child()
                is_link = as_parent == _WRAPPER or (children == 1 and _is_link(cursor.node, kind))
                if is_link and index:
                    inherited = place
                    continue
                if scopes.call_end and node.start_byte < scopes.call_end:
                    kind = _AS_CONSTRUCTOR_CALL.get(kind, kind)
                    if kind == "call_expression" and children == 1:
                        inherited = place
                        continue
                labels.append(kind)
                kinds.append("syntax")
                fields.append(place)
                parents.append(parent)
                extents += node.byte_range
                by_kind[kind].append(index)
                parent, inherited = index, ""
                index += 1
                ends.append(index)
                continue
            start, end = extent = node.byte_range
            if start < end or not index:  # the parser invents empty tokens to mend errors
                fields.append(place)
                parents.append(parent)
                extents += extent
                tokens.append(index)
                if as_leaf == _TOKEN:
                    labels.append(kind)
                    kinds.append("token")
                else:
                    label = text[start:end] if text else chunk[start:end].decode("utf-8", "replace")
                    kinds.append(kind)
                    if as_leaf == _NAME:
                        labels.append(f"{label}_" if label in _SYNTAX_KINDS else label)
                        scopes.visit_name(index, label, start)
                    else:
                        labels.append(label[:_LONGEST_LABEL])
                index += 1
                ends.append(index)
        while not cursor.goto_next_sibling():
            if not cursor.goto_parent():
                if unit.node.has_error:
                    confine_errors(syntax, unit.node)
                return syntax
            ends[parent] = index
            parent, inherited, opened = above.pop()
            if opened:
                scopes.leave()


def _is_link(only_child: Node | None, kind: str) -> bool:
    """Whether a node with one child only lengthens a chain of syntax nodes."""
    return kind == "type_descriptor" or bool(only_child and only_child.child_count)
