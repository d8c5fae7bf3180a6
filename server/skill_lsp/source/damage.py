"""Confines a unit's syntax errors to the statements that hold them."""

from bisect import bisect_right

from tree_sitter import Node

from skill_lsp.source.syntax import Syntax


def confine_errors(syntax: Syntax, unit: Node) -> None:
    """Fills `broken` and `damaged`, and takes those nodes out of `by_kind`."""
    starts, ends = zip(*(node.byte_range for node in syntax.parsed), strict=True)
    statements: dict[int, int] = {-1: 0}  # each node's innermost statement in a block
    for node, parent in enumerate(syntax.parents):
        is_statement = parent >= 0 and syntax.labels[parent] == "compound_statement"
        statements[node] = node if is_statement else statements[parent]
    found = set()
    for start, end in _errors(unit):
        # What the parser makes up lies just after the text that lacks it.
        node = max(bisect_right(starts, start if start < end else start - 1) - 1, 0)
        while node and ends[node] < end:
            node = syntax.parents[node]
        found.add(statements[node])
    for node in sorted(found):
        if node not in syntax.damaged:
            syntax.broken.append(node)
            syntax.damaged.update(range(node, syntax.ends[node]))
    for nodes in syntax.by_kind.values():
        nodes[:] = [node for node in nodes if node not in syntax.damaged]


def _errors(unit: Node) -> list[tuple[int, int]]:
    found, pending = [], [unit]
    while pending:
        node = pending.pop()
        inside = [] if node.is_error else [child for child in node.children if child.has_error]
        found += [] if inside else [node.byte_range]
        pending += inside
    return found
