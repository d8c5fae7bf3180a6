"""Leaving a test before all of its input is read, so that the next test starts in the middle."""

from collections.abc import Iterator

from skill_lsp.habits.dialogue import is_dialogue
from skill_lsp.habits.facts.code import Code, around, is_inside, routine_of, sign_of
from skill_lsp.habits.facts.loops import loop_over_tests, loops_around, runs_for_each_test
from skill_lsp.habits.facts.streams import direct_reads, reads, targets
from skill_lsp.habits.habit import Habit, Remark
from skill_lsp.habits.writing import quote
from skill_lsp.source.syntax import Syntax

_JUMPS = ("return_statement", "break_statement", "continue_statement")


def suspects(syntax: Syntax) -> Iterator[int]:
    if found := direct_reads(syntax):
        last = [found[-1], *loops_around(syntax, found[-1])][-1]
        for kind in _JUMPS:
            yield from (node for node in syntax.nodes(kind) if node < syntax.ends[last])


def examine(code: Code, jump: int) -> Remark | None:
    syntax, word = code.syntax, code.labels[jump + 1]
    branch = next((n for n in around(syntax, jump) if code.labels[n] == "if_statement"), 0)
    if not branch or not runs_for_each_test(code, jump) or code.solution.once(is_dialogue):
        return None
    tests = code.solution.once(loop_over_tests)
    test_loop = tests[1] if tests and tests[0].unit is code.unit else 0
    loops = list(loops_around(syntax, jump))
    if word == "return":
        left = routine_of(syntax, jump)
        if test_loop in loops:
            return None
    elif not loops or "case_statement" in map(code.labels.__getitem__, around(syntax, jump)):
        return None
    else:
        left = loops[0]
        if (left == test_loop) != (word == "continue"):
            return None
    skipped = _skipped(code, jump, left, [loop for loop in loops if loop != test_loop])
    if not skipped or _is_a_case_of_the_format(code, jump, left):
        return None
    read = targets(syntax, skipped)
    shown = syntax.parents[read[-1]] if read else syntax.parents[skipped]
    text = (
        f"This `{word}` leaves before {quote(code, shown)} has read the rest of the test, so the "
        "next test starts with this one's numbers. Read the whole test first."
    )
    return Remark(jump + 1, text)


def _skipped(code: Code, jump: int, left: int, loops: list[int]) -> int:
    """A read that would surely have run but for the jump."""
    syntax = code.syntax
    counted = [n for n in loops if is_inside(syntax, n, left) and _is_counted(code, n)]
    for read in reads(code, left):
        own = [n for n in around(syntax, read) if not is_inside(syntax, jump, n)]
        is_sure = not any(code.labels[n] in ("if_statement", "lambda_expression") for n in own)
        is_repeated = any(is_inside(syntax, read, loop) for loop in counted)
        is_later = read > jump and code.labels[jump] != "break_statement"
        is_sibling = bool(own) and code.labels[syntax.parents[own[-1]]] == "compound_statement"
        if is_sure and (is_repeated or (is_later and is_sibling)):
            return read
    return 0


def _is_counted(code: Code, loop: int) -> bool:
    test = code.syntax.child(loop, "condition")
    return code.labels[loop] == "for_range_loop" or bool(
        test and (code.labels[loop] == "for_statement" or "--" in code.syntax.text(test))
    )


def _is_a_case_of_the_format(code: Code, jump: int, left: int) -> bool:
    """Its branch reads the rest by itself, or is taken where a count may leave nothing to read."""
    syntax = code.syntax
    for branch in around(syntax, jump):
        if code.labels[branch] == "if_statement" and is_inside(syntax, branch, left):
            test = syntax.unbracketed(syntax.child(branch, "condition"))
            if any(read < jump for read in reads(code, branch)):
                return True
            words = syntax.text(test).split()
            if sign_of(syntax, test) in ("", "==", "<=") and _may_empty(code, words, jump, left):
                return True
    return False


def _may_empty(code: Code, test: list[str], jump: int, left: int) -> bool:
    """As `n == 0` does before a loop to `n`, and `n == 1` before one over a tree's edges."""
    syntax = code.syntax
    later = [read for read in reads(code, left) if read > jump]
    loop = next((n for read in later[:1] for n in loops_around(syntax, read) if n > jump), 0)
    if not loop or len(test) > 3:
        return len(test) <= 3 and test[-1] in ("0", "1")  # one number may follow only if `n > 1`
    head = syntax.text(loop).partition(" ) ")[0]
    is_one_less = "- 1" in head or "= 2 ;" in head or ("= 1 ;" in head and " <= " not in head)
    return test[0] == "!" or test[-1] == "0" or (test[-1] == "1" and is_one_less)


HABIT = Habit(
    "unread-input",
    "Leaving a test before its input is read",
    "Read all of a test's input before you return, or the next test starts in the middle of it.",
    suspects,
    examine,
)
