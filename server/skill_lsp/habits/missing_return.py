"""A function that must return a value, and whose end can be reached."""

from collections.abc import Iterator

from skill_lsp.habits.facts.code import ROUTINES, Code, call_named_at, routine_of
from skill_lsp.habits.facts.flow import can_end, is_exhaustive
from skill_lsp.habits.facts.routines import mentions_of, name_of, result_of
from skill_lsp.habits.habit import Habit, Remark
from skill_lsp.habits.writing import Fix, fix, quote, replace
from skill_lsp.source.syntax import Syntax
from skill_lsp.source.types.model import UNKNOWN

_HARM = "With optimisation on, as on a judge, the program can then crash or loop for ever."
_STATEMENT_PLACES = ("body", "consequence")
_STATEMENT_HOLDERS = ("compound_statement", "else_clause", "case_statement")


def suspects(syntax: Syntax) -> Iterator[int]:
    for kind in ROUTINES:
        for routine in syntax.nodes(kind):
            body = syntax.child(routine, "body")
            if syntax.labels[body] != "compound_statement" or syntax.damaged:
                continue
            last = (body, *syntax.children(body))[-1]
            is_void = syntax.labels[routine + 1 : routine + 3] == ["void", "function_declarator"]
            if not is_void and syntax.labels[last] != "return_statement":
                yield routine


def examine(code: Code, routine: int) -> Remark | None:
    syntax = code.syntax
    if code.unit is code.solution.symbols.main and routine == 0:
        return None
    result, body = result_of(code, routine), syntax.child(routine, "body")
    returns = [
        node
        for node in syntax.nodes("return_statement")
        if routine < node < syntax.ends[routine] and routine_of(syntax, node) == routine
    ]
    values = [node + 2 for node in returns if syntax.ends[node] > node + 2]
    if result == UNKNOWN:  # It is deduced, so a bare `return` makes it `void`.
        if len(values) < len(returns) or all(_may_be_void(code, value) for value in values):
            return None
    elif result.name == "void":
        return None
    if not can_end(code, body) or is_exhaustive(code, body):
        return None
    name = name_of(code, routine)
    subject = quote(code, name) if name else "This lambda"
    marked = name or routine + 1
    if values:
        text = f"{subject} returns nothing if it runs to its end. {_HARM} "
        return Remark(marked, text + "End it with a `return`.")
    text = f"{subject} is declared to return a value, but never does. {_HARM} "
    return Remark(marked, text + "Return one, or declare it `void`.", _as_void(code, routine))


def _may_be_void(code: Code, value: int) -> bool:
    """As in `return f();` and `return x = 1, void();`."""
    value = code.syntax.unbracketed(value)
    while code.labels[value] == "comma_expression":
        value = code.syntax.unbracketed(code.syntax.child(value, "right"))
    is_call_or_cast = code.labels[value] in ("call_expression", "cast_expression")
    return is_call_or_cast and code.type(value).name in ("?", "void")


def _as_void(code: Code, routine: int) -> Fix | None:
    """Only if it is declared once and no caller uses its result."""
    syntax, name = code.syntax, name_of(code, routine)
    kind = syntax.child(routine, "type")
    is_plain = kind and code.labels[syntax.ends[kind]] == "function_declarator"
    if not is_plain or len(code.solution.symbols.named.get(code.labels[name], ())) != 1:
        return None
    mentions = list(mentions_of(code, routine))
    # Code that never runs must still compile.
    if code.solution.program.code.words.count(code.labels[name]) != len(mentions) + 1:
        return None
    for user, node in mentions:
        call = call_named_at(user.syntax, node)
        is_statement = user.syntax.fields[call] in _STATEMENT_PLACES or (
            user.labels[user.syntax.parents[call]] in _STATEMENT_HOLDERS
        )
        if not call or not is_statement:
            return None
    return fix("Declare it void", replace(code, kind, "void"))


HABIT = Habit(
    "missing-return",
    "Missing return",
    "Return a value on every path, or declare the function `void`: otherwise it can crash.",
    suspects,
    examine,
)
