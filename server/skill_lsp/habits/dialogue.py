"""Whether a solution talks with the judge, so that each line must be written out at once."""

from skill_lsp.habits.facts.code import Code, Solution
from skill_lsp.habits.facts.loops import counts_tests, loops_around
from skill_lsp.habits.facts.streams import is_interactive, reads


def is_dialogue(solution: Solution) -> bool:
    return is_interactive(solution) or any(_asks(*each) for each in solution.mentions("endl"))


def _asks(code: Code, line_end: int) -> bool:
    """Its loop prints a line and only then reads, as in guessing a number."""
    loop = next(loops_around(code.syntax, line_end), 0)
    found = reads(code, loop) if loop else []
    is_answered = (
        found and found[0] > line_end and next(loops_around(code.syntax, found[0])) == loop
    )
    return bool(is_answered) and not counts_tests(code, loop)
