"""Arithmetic in 32 bits whose result the author expects to need 64."""

from bisect import bisect_left
from collections.abc import Iterator

from skill_lsp.habits.facts.code import Code, around, calls_of, sign_of, with_brackets
from skill_lsp.habits.facts.destinations import destination, outermost
from skill_lsp.habits.facts.subsets import goes_through_subsets, is_in_an_index
from skill_lsp.habits.facts.values import INT_MAX, WIDE, largest, value_of
from skill_lsp.habits.habit import Habit, Remark
from skill_lsp.habits.writing import after, before, fix, quote, quoted, written
from skill_lsp.source.syntax import Syntax
from skill_lsp.source.types.library import element_of, names
from skill_lsp.source.types.model import FLOATING, INT

_ARITHMETIC = names("+ - * / | ^")
_MEETS = _ARITHMETIC | names("% & < <= > >= == !=")
_BITS_OF_AN_INT = names("__builtin_clz __builtin_ctz")
_SMALL_FACTOR = 1000  # times an unknown number, it is rarely meant to pass 2 billion
_LARGE_MODULUS = 100_000_000


def suspects(syntax: Syntax) -> Iterator[int]:
    for node in syntax.nodes("binary_expression"):
        sign = syntax.labels[syntax.ends[node + 1]]
        is_shift = sign == "<<" and syntax.kinds[node + 1] == "number_literal"
        if (sign == "*" or is_shift) and not _starts_wide(syntax, node):
            yield node
    yield from calls_of(syntax, "accumulate", "reduce")


def _starts_wide(syntax: Syntax, node: int) -> bool:
    """As `1LL * a * b` does. Seeing that here saves looking up types after every edit."""
    first = syntax.tokens[bisect_left(syntax.tokens, node)]
    if any(
        sign_of(syntax, each) not in _ARITHMETIC | {"%", "<<"} for each in range(node, first)[:9]
    ):
        return False
    if variable := syntax.variables.get(first):
        return variable.type_name in WIDE
    return syntax.kinds[first] == "number_literal" and syntax.labels[first][-1] in "lL"


def examine(code: Code, node: int) -> Remark | None:
    sign = sign_of(code.syntax, node)
    if not sign:
        return _sum(code, node)
    if code.type(node + 1) != INT or code.type(node) != INT:
        return None
    return _product(code, node) if sign == "*" else _shift(code, node)


def _widening(code: Code, node: int) -> str:
    """How the value comes to need 64 bits, as the end of a sentence; or ""."""
    syntax = code.syntax
    whole = outermost(code, node, _ARITHMETIC)
    parent = syntax.parents[whole]
    if (target := destination(code, whole).name) in WIDE - {"size_t"}:
        return f"before it becomes a `{target}`"
    if code.labels[parent] == "binary_expression" and sign_of(syntax, parent) in _MEETS:
        left, sign, right = syntax.operands(parent)
        other = right if whole == left else left
        if sign == "%" and whole == left:
            is_modulus = (value_of(code, right) or 0) >= _LARGE_MODULUS
            return f"before {quoted('% ' + written(code, right))}" if is_modulus else ""
        if code.type(other).name in WIDE - {"size_t"} and sign not in ("/", "%"):
            return f"before it meets the 64-bit {quote(code, other)}"
    return ""


def _product(code: Code, node: int) -> Remark | None:
    syntax = code.syntax
    outer = syntax.parents[with_brackets(syntax, node)]
    is_factor = sign_of(syntax, outer) == "*" and code.type(outer) == INT
    if is_factor or not (widening := _widening(code, node)):
        return None
    factors = _factors(code, node)
    bounds = [largest(code, each) for each in factors]
    known = 1.0
    for bound in bounds:
        known *= 1 if bound is None else min(bound, INT_MAX + 1)
    unknown = bounds.count(None)
    if unknown < 2 and known <= (_SMALL_FACTOR if unknown else INT_MAX):
        return None
    # A `1LL *` in front would not reach a product in brackets.
    is_flat = not any(sign_of(syntax, syntax.unbracketed(each)) == "*" for each in
                      syntax.operands(node)[::2] if each != syntax.unbracketed(each))  # fmt: skip
    text = f"{quote(code, node)} is computed in 32 bits {widening}, so it overflows past 2.1e9. "
    if not is_flat:
        return Remark(node, text + "Start each product with `1LL *`.")
    edit = before(code, node, "1LL * ") if _may_widen(code, node) else None
    text += f"Write {quoted('1LL * ' + written(code, node))}."
    return Remark(node, text, fix("Multiply in 64 bits", edit))


def _factors(code: Code, node: int) -> list[int]:
    found, pending = [], [node]
    while pending:
        each = code.syntax.unbracketed(pending.pop())
        if sign_of(code.syntax, each) == "*":
            pending += code.syntax.operands(each)[::2]
        else:
            found.append(each)
    return found


def _may_widen(code: Code, node: int) -> bool:
    """Not inside `max(a * b, c)`, braces or `printf`, which all need the type that it has."""
    syntax = code.syntax
    for outer in around(syntax, node):
        holder = syntax.parents[outer]
        if code.labels[outer] == "initializer_list":
            return False
        if code.labels[outer] == "argument_list" and code.type(node) == INT:
            is_call = code.labels[holder] == "call_expression"
            if is_call and destination(code, node).name not in WIDE:
                return False
        node = outer
    return True


def _shift(code: Code, node: int) -> Remark | None:
    count = code.syntax.operands(node)[2]
    bound = largest(code, count)
    if (bound is not None and bound < 31) or not (widening := _widening(code, node)):
        return None
    if bound is None and _is_meant_to_be_small(code, node, count):
        return None
    better = f"{code.labels[node + 1]}LL << {written(code, count)}"
    text = (
        f"{quote(code, node)} is computed in 32 bits {widening}, so it is wrong for a shift of 31 "
        f"or more. Write {quoted(better)}."
    )
    edit = after(code, node + 1, "LL") if _may_widen(code, node) else None
    return Remark(node, text, fix("Shift in 64 bits", edit))


def _is_meant_to_be_small(code: Code, shift: int, count: int) -> bool:
    return (
        code.syntax.contains(count, _BITS_OF_AN_INT)
        or is_in_an_index(code, shift)
        or code.solution.once(goes_through_subsets)
    )


def _sum(code: Code, call: int) -> Remark | None:
    arguments = code.syntax.arguments(call)
    if len(arguments) < 3 or not code.library_call(call) or code.type(arguments[2]) != INT:
        return None
    start, element = arguments[2], element_of(code.type(arguments[0])).name
    if element in FLOATING:
        harm, suffix = "drops the fractions", ".0"
    elif element in WIDE or (element == "int" and _widening(code, call)):
        harm, suffix = "overflows past 2.1e9", "LL"
    else:
        return None
    is_literal = code.labels[start].isdecimal()
    better = quoted(code.labels[start] + suffix if is_literal else f"0{suffix}")
    text = (
        f"`{code.library_call(call)}` works in the type of its start, and {quote(code, start)} is "
        f"an `int`, so the result {harm}. Start from {better}."
    )
    edit = after(code, start, suffix) if is_literal and _may_widen(code, call) else None
    return Remark(call, text, fix(f"Start from {better.strip('`')}", edit))


HABIT = Habit(
    "int-overflow",
    "Overflow in 32 bits",
    "An `int` product, shift or sum overflows before it is stored in a `long long`: start it with "
    "`1LL`.",
    suspects,
    examine,
)
