"""A comparator must say that nothing comes before itself, so it is tried on two equal elements."""

from collections.abc import Iterator

from skill_lsp.habits.facts.code import (
    ROUTINES,
    Code,
    call_named_at,
    outside_names,
    sign_of,
    with_brackets,
)
from skill_lsp.habits.facts.equal_elements import EqualElements
from skill_lsp.habits.facts.routines import parameters_of
from skill_lsp.habits.habit import Habit, Remark
from skill_lsp.habits.writing import fix, quote, quoted, replace, written
from skill_lsp.source.syntax import Syntax
from skill_lsp.source.types.library import names
from skill_lsp.source.types.model import RANKS
from skill_lsp.source.units import Role

_SORTS = names("sort stable_sort partial_sort nth_element")
_ORDERED = names("set multiset map multimap priority_queue")
_NOT_STRICT = ("less_equal", "greater_equal")
_HARM = "The library forbids that: `sort` can crash, and a set cannot find its elements."


def suspects(syntax: Syntax) -> Iterator[int]:
    for kind in ROUTINES:
        for node in syntax.nodes(kind):
            kinds = [each and each.type_name for each in parameters_of(syntax, node)]
            is_pair = len(kinds) == 2 and (kinds[0] == kinds[1] or not RANKS.keys() & kinds)
            if is_pair or (len(kinds) == 1 and syntax.has_text(node, b"operator <")):
                yield node
    yield from outside_names(syntax, *_NOT_STRICT)


def examine(code: Code, node: int) -> Remark | None:
    if (name := code.labels[node]) in _NOT_STRICT:
        if name in code.solution.symbols.named or _user_of(code.syntax, node) not in _SORTS:
            return None
        strict = name.removesuffix("_equal")
        text = f"`{name}` is true for two equal elements. {_HARM} Write `{strict}`."
        return Remark(node, text, fix(f"Use {strict}", replace(code, node, strict)))
    if code.solution.words.isdisjoint(_SORTS | _ORDERED) or not _is_comparator(code, node):
        return None
    equal = EqualElements(code, node)
    if cause := equal.reason_for_true():
        return _not_strict(code, cause)
    return next(filter(None, (_no_order(code, equal, each) for each in equal.results)), None)


def _not_strict(code: Code, cause: int) -> Remark:
    if (sign := sign_of(code.syntax, cause)) not in ("<=", ">="):
        text = f"This comparator returns {quote(code, cause)} for two equal elements. {_HARM} "
        return Remark(cause, text + "Return false when they are equal.")
    left, _, right = code.syntax.operands(cause)
    better = quoted(f"{written(code, left)} {sign[0]} {written(code, right)}")
    text = f"{quote(code, cause)} is true for two equal elements. {_HARM} Write {better}."
    # In `a.x <= b.x && a.y <= b.y` one `<` would not make an order.
    parent = code.syntax.parents[with_brackets(code.syntax, cause)]
    is_joined = sign_of(code.syntax, parent) and code.syntax.text(parent).count(sign) > 1
    edit = None if is_joined else replace(code, right - 1, sign[0])
    return Remark(cause, text, fix(f"Compare with {sign[0]}", edit))


def _no_order(code: Code, equal: EqualElements, result: int) -> Remark | None:
    """`a - b` and `a.x < b.x || a.y < b.y` can hold both ways round."""
    syntax, sign = code.syntax, sign_of(code.syntax, result)
    if sign == "-" and equal.has_equal_sides(result):
        advice = "Return a comparison with `<`, not a difference."
    elif sign in ("||", "or") and all(
        sign_of(syntax, side) in ("<", ">") and equal.has_equal_sides(side)
        for side in map(syntax.unbracketed, syntax.operands(result)[::2])
    ):
        advice = "Compare the second key only when the first keys are equal."
    else:
        return None
    text = f"{quote(code, result)} can put each of two elements before the other. {_HARM} {advice}"
    return Remark(result, text)


def _is_comparator(code: Code, routine: int) -> bool:
    syntax, unit, solution = code.syntax, code.unit, code.solution
    if code.labels[routine] == "lambda_expression":
        holder = syntax.parents[routine]
        places = code.uses(holder + 1) if code.labels[holder] == "init_declarator" else [routine]
        users = [(code, each) for each in places]
        users += solution.mentions(code.labels[holder + 1]) if unit.role is Role.VARIABLE else []
    elif routine != syntax.unwrapped:
        return False
    elif unit.names == ["<"]:
        return True
    else:
        named = unit.container if unit.names == ["()"] else unit
        users = [
            each for name in (named.names if named else ()) for each in solution.mentions(name)
        ]
        if named is unit:
            users = [(user, node) for user, node in users if not call_named_at(user.syntax, node)]
    return any(_user_of(user.syntax, node) in _SORTS | _ORDERED for user, node in users)


def _user_of(syntax: Syntax, node: int) -> str:
    """The function or template that is given what is named here, after its first argument."""
    for _ in range(6):
        parent = syntax.parents[node]
        if parent <= 0 or syntax.labels[parent] == "compound_statement":
            break
        if syntax.labels[parent].endswith("argument_list") and node > parent + 1:
            is_key = syntax.labels[node - 1] == "<"
            return "" if is_key else syntax.labels[syntax.name_in(syntax.parents[parent] + 1)]
        node = parent
    return ""


HABIT = Habit(
    "bad-comparator",
    "Comparator that is not a strict order",
    "A comparator must return false for equal elements, so compare with `<`, never with `<=`.",
    suspects,
    examine,
)
