"""Finds the habits in the code that can run."""

from collections.abc import Collection, Iterator
from itertools import islice

from skill_lsp.graph.builder import SourceGraph
from skill_lsp.habits.catalogue import HABITS
from skill_lsp.habits.facts.code import Code, Solution
from skill_lsp.habits.habit import Habit, Hit
from skill_lsp.habits.writing import span_of
from skill_lsp.source.limits import SourceError

_ACTING = ("compound_statement", "binary_expression", "call_expression")
_MOST_SUSPECTS = 500  # of one habit in one unit
_MOST_HITS = 50  # of one habit


def find_habits(source: SourceGraph, turned_off: Collection[str] = ()) -> list[Hit]:
    """In the order of the text. Call it from the thread that uses `source.types`."""
    try:
        solution = Solution(source)
    except SourceError:
        return []
    found: dict[str, dict[object, Hit]] = {name: {} for name in HABITS if name not in turned_off}
    acting = (code for code in solution.codes if code.syntax.holds(0, _ACTING))
    for code in sorted(acting, key=lambda code: _place(solution, code)):
        for habit, suspects in _suspects(code):
            if habit.id in found:
                _examine(habit, code, suspects, found[habit.id])
    solution.close()
    hits = (hit for each in found.values() for hit in each.values())
    return sorted(hits, key=lambda hit: (hit.span, hit.id))


def _place(solution: Solution, code: Code) -> int:
    return solution.program.placed[code.unit] + code.unit.node.start_byte


def _suspects(code: Code) -> Iterator[tuple[Habit, list[int]]]:
    memo = code.unit.memo
    if "habits" not in memo:
        each = ((habit, habit.suspects(code.syntax)) for habit in HABITS.values())
        listed = ((habit, sorted(islice(nodes, _MOST_SUSPECTS))) for habit, nodes in each)
        memo["habits"] = [(habit, nodes) for habit, nodes in listed if nodes]
    yield from memo["habits"]


def _examine(habit: Habit, code: Code, suspects: list[int], hits: dict[object, Hit]) -> None:
    """A macro or a template may repeat one piece of text, which gets one hit."""
    for node in suspects:
        if len(hits) < _MOST_HITS and code.runs(node) and (remark := habit.examine(code, node)):
            span = span_of(code, remark.node)
            hits.setdefault(remark.topic or span, Hit(habit.id, span, remark.text, remark.fix))
