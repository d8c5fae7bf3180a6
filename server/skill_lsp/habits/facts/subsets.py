"""Signs that a solution keeps something for each subset, so that its `1 << n` must be small."""

import re

from skill_lsp.habits.facts.code import Code, Solution, around, sign_of, with_brackets
from skill_lsp.source.types.library import SEQUENCES, names
from skill_lsp.source.types.model import ARRAY

# A loop up to `1 << n`, or an array or vector of that size.
_COUNTED = re.compile(rb"(; \w+ <=?|\[|> \w+ \() (\( )*1(LL|ll)? << ")
_SET_OPERATIONS = names("| ^ & |= ^= &=")
_ARITHMETIC = names("+ - * | ^")


def goes_through_subsets(solution: Solution) -> bool:
    return any(
        _COUNTED.search(code.unit.node.text or b"") or _indexes_by_mask(code)
        for code in solution.codes
    )


def is_in_an_index(code: Code, node: int) -> bool:
    """Of an array or a vector, none of which has 2 billion elements."""
    for outer in around(code.syntax, node):
        if code.labels[outer] == "subscript_expression":
            return node != outer + 1 and code.type(outer + 1).name in SEQUENCES | {ARRAY}
        is_bracket = code.labels[outer] == "parenthesized_expression"
        if not (is_bracket or sign_of(code.syntax, outer) in _ARITHMETIC):
            break
        node = outer
    return False


def _indexes_by_mask(code: Code) -> bool:
    """As `dp[mask]` does beside `mask | 1 << k`."""
    syntax, masks = code.syntax, {}
    for node in syntax.nodes("binary_expression"):
        if sign_of(syntax, node) == "<<" and code.labels[node + 1] == "1":
            bit = with_brackets(syntax, node)
            if sign_of(syntax, syntax.parents[bit]) in _SET_OPERATIONS:
                left, _, right = syntax.operands(syntax.parents[bit])
                mask = right if bit == left else left
                masks[syntax.variables.get(mask)] = mask
    uses = (use for variable, mask in masks.items() if variable for use in code.uses(mask))
    return any(is_in_an_index(code, use) for use in uses)
