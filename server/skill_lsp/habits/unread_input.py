"""Leaving a test before all of its input is read, so that the next test starts in the middle."""

import re
from collections.abc import Iterator

from skill_lsp.habits.dialogue import is_dialogue
from skill_lsp.habits.facts.code import Code, around, is_inside, routine_of
from skill_lsp.habits.facts.loops import loop_over_tests, loops_around, runs_for_each_test
from skill_lsp.habits.facts.streams import direct_reads, reads, targets
from skill_lsp.habits.habit import Habit, Remark
from skill_lsp.habits.writing import quote
from skill_lsp.source.syntax import Syntax

_JUMPS = ("return_statement", "break_statement", "continue_statement")
_FIXED_BOUND = re.compile(r"<=? \d+$")
_JOINS = re.compile(r" (?:&&|\|\||and|or) ")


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
        if word == "break" and _is_meant_to_stop(code, left):
            return None
    skipped = _skipped(code, jump, left, [loop for loop in loops if loop != test_loop])
    if not skipped or _is_a_case_of_the_format(code, jump, left, skipped):
        return None
    read = targets(syntax, skipped)
    shown = syntax.parents[read[-1]] if read else syntax.parents[skipped]
    text = (
        f"This `{word}` leaves before {quote(code, shown)} has read the rest of the test, so the "
        "next test starts with this one's numbers. Read the whole test first."
    )
    return Remark(jump + 1, text)


def _is_meant_to_stop(code: Code, loop: int) -> bool:
    """Later code may read the rest, and a loop with a fixed bound may wait for an end mark."""
    syntax = code.syntax
    test = syntax.child(loop, "condition")
    is_fixed = test and _FIXED_BOUND.search(syntax.text(test))
    is_resumed = any(read >= syntax.ends[loop] for read in reads(code, routine_of(syntax, loop)))
    return bool(is_fixed) or is_resumed


def _skipped(code: Code, jump: int, left: int, loops: list[int]) -> int:
    """A read of one of a counted number of values, which would surely have run but for the jump."""
    syntax = code.syntax
    counted = [n for n in loops if is_inside(syntax, n, left) and _is_counted(code, n)]
    for read in reads(code, left):
        if not _reads_a_value(code, read):
            continue
        own = [n for n in around(syntax, read) if not is_inside(syntax, jump, n)]
        is_sure = not any(code.labels[n] in ("if_statement", "lambda_expression") for n in own)
        is_repeated = any(is_inside(syntax, read, loop) for loop in counted)
        is_later = read > jump and code.labels[jump] != "break_statement"
        is_sibling = bool(own) and code.labels[syntax.parents[own[-1]]] == "compound_statement"
        is_listed = any(
            _is_counted(code, n) and is_inside(syntax, read, syntax.child(n, "body"))
            for n in loops_around(syntax, read)
            if n in own
        )
        if is_sure and (is_repeated or (is_later and is_sibling and is_listed)):
            return read
    return 0


def _reads_a_value(code: Code, read: int) -> bool:
    """Not characters, as in a library for fast input, nor a line that may only be blank."""
    if read not in direct_reads(code.syntax):
        return True
    return bool(targets(code.syntax, read)) or code.labels[code.syntax.name_in(read)] == "scanf"


def _is_counted(code: Code, loop: int) -> bool:
    test = code.syntax.child(loop, "condition")
    return code.labels[loop] == "for_range_loop" or bool(
        test and (code.labels[loop] == "for_statement" or "--" in code.syntax.text(test))
    )


def _is_a_case_of_the_format(code: Code, jump: int, left: int, skipped: int) -> bool:
    """Its branch reads the rest by itself, or is taken where a count may leave nothing to read."""
    syntax = code.syntax
    loop = next(loops_around(syntax, skipped))
    head = syntax.text(loop).partition(" ) ")[0]
    for branch in around(syntax, jump):
        if code.labels[branch] == "if_statement" and is_inside(syntax, branch, left):
            passes_over = "cin . ignore" in syntax.text(syntax.child(branch, "consequence"))
            if passes_over or any(read < jump for read in reads(code, branch)):
                return True
            test = syntax.text(syntax.unbracketed(syntax.child(branch, "condition")))
            is_met = _is_last_pass if loop < jump else _may_empty
            if any(is_met(part.split(), head) for part in _JOINS.split(test)):
                return True
    return False


def _is_last_pass(test: list[str], head: str) -> bool:
    """As `i == n` in a loop over `i`."""
    return test[1:2] == ["=="] and any(f" {test[0]} {sign} " in head for sign in ("<", "<=", ">="))


def _may_empty(test: list[str], head: str) -> bool:
    """As `n == 0` does before a loop to `n`, and `n == 1` before one over a graph's edges."""
    if len(test) == 2:
        return test[0] in ("!", "not")
    if len(test) != 3 or test[1] not in ("==", "<="):
        return False
    is_one_less = bool(re.search("- 1|= [23] ;", head)) or ("= 1 ;" in head and " <= " not in head)
    return test[2] == "0" or (test[2] == "1" and (is_one_less or test[0] not in head.split()))


HABIT = Habit(
    "unread-input",
    "Leaving a test before its input is read",
    "Read all of a test's input before you return, or the next test starts in the middle of it.",
    suspects,
    examine,
)
