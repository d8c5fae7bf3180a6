"""Much input through a `cin` that is in step with C's, and `endl` after each of many lines."""

from itertools import pairwise

from skill_lsp.habits.dialogue import is_dialogue
from skill_lsp.habits.facts.code import ROUTINES, Code, Solution, outside_names, routine_of, sign_of
from skill_lsp.habits.facts.loops import long_loops, loop_over_tests
from skill_lsp.habits.facts.routines import calls_to
from skill_lsp.habits.facts.sizes import array_length
from skill_lsp.habits.facts.streams import reads, targets, whole_name
from skill_lsp.habits.facts.values import loops_up_to, value_of
from skill_lsp.habits.habit import Habit, Remark
from skill_lsp.habits.writing import Fix, Replacement, fix, own_span, quote, replace
from skill_lsp.source.syntax import LOOPS, Syntax
from skill_lsp.source.text import Span
from skill_lsp.source.types.library import names

_C_STREAMS = names("""scanf printf puts gets fgets getchar putchar getc putc fread fwrite fputs
    fprintf fscanf getchar_unlocked putchar_unlocked freopen fclose""")
_SET_UP = ("std::ios::sync_with_stdio(false);", "std::cin.tie(nullptr);")
_QUERIES = names("q Q queries")
_MANY = 50_000  # numbers


def suspects(syntax: Syntax) -> list[int]:
    return outside_names(syntax, "cin", "endl")


def examine(code: Code, name: int) -> Remark | None:
    node, is_input = whole_name(code.syntax, name), code.labels[name] == "cin"
    if is_input and code.solution.once(_is_set_up):
        return None
    if code.labels[name] in code.solution.symbols.named or not _is_repeated(code, node):
        return None
    if code.solution.once(is_dialogue):
        return None
    return _input(code, node) if is_input else _line_end(code, node)


def _is_set_up(solution: Solution) -> bool:
    """Text that only mentions it does not count, but a global object may make the call."""
    name = b" sync_with_stdio "
    holders = (u for u in solution.program.placed if name in (u.node.text or b""))
    return "sync_with_stdio" in solution.words and any(
        unit in solution.live.runnable or not unit.names or not unit.is_definition
        for unit in holders
    )


def _is_repeated(code: Code, node: int) -> bool:
    if any(_has_many_passes(code, loop) for loop in long_loops(code, node)):
        return True
    routine = routine_of(code.syntax, node)
    callers = calls_to(code, routine) if code.labels[routine] in ROUTINES else ()
    return not code.syntax.holds(routine, LOOPS) and any(
        _has_many_passes(user, loop) for user, call in callers for loop in long_loops(user, call)
    )


def _has_many_passes(code: Code, loop: int) -> bool:
    """A loop around other loops runs over rows or tests, which are few, unless it counts queries.

    Nor is `n` large if two nested loops run up to it.
    """
    syntax = code.syntax
    test = syntax.child(loop, "condition")
    if syntax.holds(syntax.child(loop, "body"), LOOPS):
        tests = code.solution.once(loop_over_tests)
        is_queries = test and syntax.contains(test, _QUERIES) and not reads(code, test)
        return bool(is_queries) and not (tests and tests[:2] == (code, loop))
    end = syntax.operands(test)[2] if sign_of(syntax, test) in ("<", "<=") else 0
    if end and (value_of(code, end) or _MANY) < _MANY:
        return False
    if not sign_of(syntax, test) or any(long_loops(code, loop)):
        return True
    others = loops_up_to(code, syntax.operands(test)[2])
    return not any(later < syntax.ends[each] for each, later in pairwise(others))


def _input(code: Code, stream: int) -> Remark | None:
    read = targets(code.syntax, stream)
    if not read or any(0 < _capacity(code, each) < _MANY for each in read):
        return None
    marked = code.syntax.parents[read[-1]]
    text = (
        f"{quote(code, marked)} runs in a loop, and `cin` is several times slower while it keeps "
        "in step with `scanf`. That matters from about 200,000 numbers. "
    )
    if any(True for name in _C_STREAMS - {"freopen"} for _ in code.solution.mentions(name)):
        text += "Use only `cin` and `cout`, and start"
        return Remark(marked, f"{text} `main` with `{_set_up(code, ' ')}`.", topic="cin")
    text += f"Start `main` with `{_set_up(code, ' ')}`."
    return Remark(marked, text, _set_up_in_main(code.solution), "cin")


def _capacity(code: Code, target: int) -> float:
    """Of the array that it is an element of, or 0."""
    while code.labels[target] in ("subscript_expression", "field_expression"):
        target += 1
    found = code.declaration(target)
    return array_length(*found) if found else 0


def _set_up(code: Code, separator: str) -> str:
    is_open = "using namespace std" in code.solution.program.text
    return separator.join(each.removeprefix("std::") if is_open else each for each in _SET_UP)


def _set_up_in_main(solution: Solution) -> Fix | None:
    if solution.symbols.main is None:
        return None
    main, text = solution.code_of(solution.symbols.main), solution.program.text
    body = main.syntax.child(0, "body")
    span = own_span(main, body) if main.syntax.ends[body] > body + 1 else None
    if span is None or text[span.start] != "{":
        return None
    inside = text[span.start + 1 : span.end]
    gap = inside[: len(inside) - len(inside.lstrip())]
    start = max(gap.rfind("\r\n"), 0) if "\r\n" in gap else max(gap.rfind("\n"), 0)
    gap = gap[start:] or " "
    place = Span(span.start + 1, span.start + 1)
    return fix("Turn on fast input", Replacement(place, gap + _set_up(main, gap)))


def _line_end(code: Code, node: int) -> Remark | None:
    parent = code.syntax.parents[node]
    stream = parent
    while sign_of(code.syntax, stream) == "<<":
        stream += 1
    if stream == parent or code.labels[code.syntax.name_in(stream)] != "cout":
        return None
    loop = next(long_loops(code, node), 0)
    if (test := code.syntax.child(loop, "condition")) and reads(code, test):
        return None  # it answers tests until the input ends
    text = (
        "`endl` writes the output out at once, which is slow in a loop. That matters from about "
        "100,000 lines. Write `'\\n'`"
    )
    if "tie" not in code.solution.words and reads(code, loop):
        text += ", and start `main` with `cin.tie(nullptr);`"
    return Remark(node, f"{text}.", fix("Write '\\n'", replace(code, node, "'\\n'")), "endl")


HABIT = Habit(
    "slow-io",
    "Slow input or output",
    "Start with `ios::sync_with_stdio(false); cin.tie(nullptr);`, and end lines with `'\\n'`.",
    suspects,
    examine,
)
