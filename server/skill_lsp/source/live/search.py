"""Finds the code that counts.

First everything that `main` and the global objects can run is loaded, and linked by what implies
what. Then the facts are followed from the start: input and output always count, and so does
whatever a step that counts depends on. Where a doubt remains, code counts.
"""

from collections import defaultdict
from collections.abc import Iterable
from functools import cached_property
from typing import NamedTuple

import numpy as np

from skill_lsp.source.live.body import ALWAYS, BOILERPLATE
from skill_lsp.source.live.calls import Calls
from skill_lsp.source.live.instances import Instances
from skill_lsp.source.live.linking import Linking
from skill_lsp.source.live.operators import Operators
from skill_lsp.source.live.steps import Step, When
from skill_lsp.source.program import Program
from skill_lsp.source.symbols import Symbols
from skill_lsp.source.types.expressions import Types
from skill_lsp.source.units import Role, Unit


class Trim(NamedTuple):
    """Nodes of a unit's `Syntax`."""

    dropped: list[int]  # these go with all under them
    spliced: list[int]  # these give way to what is left in them


class LiveCode:
    def __init__(self, program: Program, instances: Instances | None, start: list[object]) -> None:
        self._program = program
        self._linking = instances.linking if instances else None
        self._start = start
        self._bodies = bodies = instances.linking.bodies if instances else {}
        self._facts = facts = self._follow(())
        # The units that can run, whether or not that matters, each with its nodes that cannot.
        self.runnable = {unit: body.dropped for unit, body in bodies.items()}
        # Of those; a template has one for each set of types that it gets.
        self.frames = instances.frames if instances else []
        # For each unit that counts, in order: what in it does not.
        self.trims: dict[Unit, Trim] = {}
        for unit in program.placed:
            if (body := bodies.get(unit)) and body.root in facts:
                idle = [s.node for s in body.steps if s not in facts and s.parent in facts]
                self.trims[unit] = Trim(body.dropped + idle, body.spliced)

    def left_out(self) -> list[tuple[Unit, tuple[int, int]]]:
        """The units and statements that do not count, each with its bytes."""
        program, places = self._program, []
        for unit in program.placed:
            if unit in self.trims:
                syntax = program.syntax(unit)
                dropped = (n for n in self.trims[unit].dropped if syntax.kinds[n] != "token")
                places += [(unit, syntax.extent(node)) for node in dropped]
            elif unit.role not in (Role.OTHER, Role.ALIAS):
                places.append((unit, unit.node.byte_range))
        return places

    def extents(self) -> np.ndarray:
        """[steps, 2]: where each step that counts is, in the bytes of all the words joined."""
        bodies = self._bodies
        return self._program.extents_of(
            (u, bodies[u].syntax.extent(s.node)) for u, s in self._steps
        )

    def lost_without(self, deleted: list[int]) -> list[int]:
        """The steps that count only because of these. Both are numbered as in `extents`."""
        facts = (
            self._follow(self._steps[number][1] for number in deleted) if deleted else self._facts
        )
        return [number for number, (_, step) in enumerate(self._steps) if step not in facts]

    @cached_property
    def _steps(self) -> list[tuple[Unit, Step]]:
        every = ((unit, step) for unit in self.trims for step in self._bodies[unit].steps)
        return [(unit, step) for unit, step in every if step in self._facts]

    def _follow(self, dead_ends: Iterable[object]) -> set[object]:
        facts = set(dead_ends)
        if self._linking is None:
            return facts
        within, across = self._linking.within_units, self._linking.across_units
        waiting: dict[object, list[object]] = defaultdict(list)
        pending = list(self._start)
        for fact in pending:
            if type(fact) is When:
                (pending if fact.condition in facts else waiting[fact.condition]).append(fact.then)
            elif fact not in facts:
                facts.add(fact)
                pending += within.get(fact, ())
                pending += across.get(fact, ())
                pending += waiting.get(fact, ())
        return facts


def live_code(program: Program, types: Types, boilerplate: bool = True) -> LiveCode:
    """Without `boilerplate`, stream set-up, `assert` and debug output do not count either."""
    instances = None
    if main := types.symbols.main:
        instances = Instances(Linking(program, types, main))
        _link_all(instances)
    return LiveCode(program, instances, [ALWAYS, BOILERPLATE] if boilerplate else [ALWAYS])


def live_units(program: Program, symbols: Symbols) -> list[Unit]:
    return list(live_code(program, Types(program, symbols)).trims)


def _link_all(instances: Instances) -> None:
    calls, operators = Calls(instances), Operators(instances)
    instances.add_loaded()
    linked = 0
    while linked < len(instances.frames):
        while linked < len(instances.frames):
            calls.link(instances.frames[linked])
            instances.add_loaded()
            linked += 1
        # These depend on which types are in use, so they wait until nothing else is left.
        calls.link_methods()
        operators.link()
        instances.add_loaded()
