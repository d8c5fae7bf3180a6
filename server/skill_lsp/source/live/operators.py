"""Links each operator to the overloads that its operands can select."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import product
from typing import NamedTuple

from skill_lsp.source.live.body import Body
from skill_lsp.source.live.implicit import deciding_types
from skill_lsp.source.live.instances import Instances
from skill_lsp.source.live.steps import Step
from skill_lsp.source.types.declared import Frame
from skill_lsp.source.types.library import MAPS, names
from skill_lsp.source.types.model import INT, PACK, Type
from skill_lsp.source.types.overloads import Choice
from skill_lsp.source.units import Role, Unit

# These library names apply operators to elements whose type is not followed.
_APPLIED_BY = {
    **dict.fromkeys(
        names("accumulate reduce partial_sum inclusive_scan exclusive_scan plus"), ("+",)
    ),
    **dict.fromkeys(names("inner_product complex valarray"), ("+", "-", "*", "+=", "-=", "*=")),
    **dict.fromkeys(names("minus adjacent_difference"), ("-",)),
    "fenwick_tree": ("+=", "-"),
    "multiplies": ("*",),
    "iota": ("++",),
    "less_equal": ("<=",),
    "greater_equal": (">=",),
    "ostream_iterator": ("<<",),
    "istream_iterator": (">>",),
}
_SPELLED_OUT = {"and": "&&", "or": "||", "not": "!", "xor": "^", "bitand": "&", "bitor": "|",
                "not_eq": "!=", "compl": "~"}  # fmt: skip
_MAKES = {"pair": MAPS | {"make_pair", "minmax", "equal_range"}, "tuple": names("make_tuple tie"),
          "__int128": names("__int128_t __uint128_t")}  # fmt: skip


class _Site(NamedTuple):
    step: Step
    operands: tuple[int, ...] = ()  # none if they are not known
    is_postfix: bool = False


class Operators:
    def __init__(self, instances: Instances) -> None:
        self._instances = instances
        self._types = instances.types
        self._unused = {
            unit: deciding_types(instances.types, unit)
            for unit in instances.linking.program.placed
            if unit.role is Role.OPERATOR and unit.is_definition
        }
        self._overloads: dict[str, list[Unit]] = defaultdict(list)  # for the types in use
        self._selections: dict[tuple[str, int, tuple[Type, ...]], list[Choice]] = {}
        self._in_use = {"string"}
        self._linked = 0  # frames

    def link(self) -> None:
        """New frames are linked to all overloads, and earlier ones to those that are new."""
        if not (self._unused or self._overloads):
            return
        frames = self._instances.frames
        earlier, new, self._linked = frames[: self._linked], frames[self._linked :], len(frames)
        for frame in new:
            self._in_use.add(frame.unit.class_name)
            mentioned = {name for _, name, _ in frame.syntax.references}
            self._in_use |= mentioned.difference(self._types.symbols.classes)
        self._in_use.update(made for made, ways in _MAKES.items() if ways & self._in_use)
        new_signs = self._take_into_use()
        for group, signs in ((earlier, new_signs), (new, set(self._overloads))):
            for frame in group if signs else ():
                for sign, sites in _sites(frame.unit, self._instances.linking.bodies[frame.unit]):
                    for site in sites if sign in signs else ():
                        self._link_site(frame, site, sign)

    def _take_into_use(self) -> set[str]:
        taken = [u for u, types in self._unused.items() if not types or self._in_use & {*types}]
        for unit in taken:
            del self._unused[unit]
            self._overloads[unit.names[0]].append(unit)
        return {unit.names[0] for unit in taken}

    def _selected(self, sign: str, operands: tuple[Type, ...]) -> list[Choice]:
        candidates = self._overloads[sign]
        key = sign, len(candidates), operands
        if key not in self._selections:
            self._selections[key] = self._types.callees.operators(candidates, operands)
        return self._selections[key]

    def _choices(self, frame: Frame, site: _Site, sign: str) -> list[Choice]:
        if not site.operands:
            return [Choice(unit, {}) for unit in self._overloads[sign]]
        given = [self._types.of(frame, node) for node in site.operands] + [INT] * site.is_postfix
        # In a fold, a pack stands for each of its members in turn.
        ways = product(*[each.arguments if each.name == PACK else [each] for each in given])
        return [each for way in ways for each in self._selected(sign, way)]

    def _link_site(self, frame: Frame, site: _Site, sign: str) -> None:
        self._instances.spend(len(self._overloads[sign]))
        for choice in self._choices(frame, site, sign):
            is_member = self._types.symbols.is_method(choice.unit)
            receiver = site.operands[0] if site.operands and is_member else 0
            self._instances.call(frame, site.step, choice, receiver, site.operands[is_member:])


def _sites(unit: Unit, body: Body) -> list[tuple[str, list[_Site]]]:
    """By symbol. Inner expressions come first, so that their types are known for the outer ones."""
    earlier: tuple[Body, list[tuple[str, list[_Site]]]] | None = unit.memo.get("operators")
    if earlier is None or earlier[0] is not body:
        sites = defaultdict(list)
        for sign, site in _written_operators(body):
            sites[_SPELLED_OUT.get(sign, sign)].append(site)
        earlier = unit.memo["operators"] = body, list(sites.items())
    return earlier[1]


def _written_operators(body: Body) -> Iterator[tuple[str, _Site]]:
    syntax = body.syntax
    for node in syntax.tokens:
        label, kind, step = syntax.labels[node], syntax.kinds[node], body.owners[node]
        if step is None:
            continue
        if syntax.fields[node] == "operator" and label not in (".", "->"):
            parent = syntax.parents[node]
            operands = tuple(n for n in syntax.children(parent) if syntax.kinds[n] != "token")
            is_fold = syntax.labels[parent] == "fold_expression" and len(operands) < 2
            if is_fold or node in syntax.damaged:
                yield label, _Site(step)
            else:
                yield label, _Site(step, operands, label in ("++", "--") and node > parent + 1)
        elif kind == "user_defined_literal":
            yield '""_' + label.partition("_")[2], _Site(step)
        elif kind == "operator_name" and syntax.fields[node] != "declarator":
            yield label.removeprefix("operator").replace(" ", ""), _Site(step)
        elif label in _APPLIED_BY:
            yield from ((sign, _Site(step)) for sign in _APPLIED_BY[label])
