"""The techniques and habits of one solution, by line."""

from typing import NamedTuple

from skill_lsp.graph.builder import SourceGraph
from skill_lsp.habits.finder import find_habits
from skill_lsp.skill.explanation import shipped_techniques
from skill_lsp.source.text import LineIndex, Span


class Spot(NamedTuple):
    id: str
    line: int  # from 1
    last_line: int
    text: str = ""  # what is wrong, for a habit
    probability: float = 1  # that it is the technique


def spots(source: SourceGraph) -> tuple[list[Spot], list[Spot]]:
    """The techniques, and the habits."""
    lines = LineIndex(source.program.text)

    def spot(id: str, span: Span, text: str = "", probability: float = 1) -> Spot:
        first, last = lines.line_of(span.start) + 1, lines.line_of(span.end) + 1
        return Spot(id, first, last, text, probability)

    uses = shipped_techniques().find(source)
    return (
        [spot(use.id, use.span, probability=use.probability) for use in uses],
        [spot(hit.id, hit.span, hit.text) for hit in find_habits(source)],
    )
