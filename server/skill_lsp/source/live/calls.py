"""Links each call to the functions that it can select."""

from skill_lsp.source.live import library
from skill_lsp.source.live.body import Call, Mention
from skill_lsp.source.live.instances import Instances
from skill_lsp.source.live.steps import Effect, affects
from skill_lsp.source.live.targets import changed_arguments
from skill_lsp.source.syntax import ANY_OBJECT
from skill_lsp.source.types.declared import Frame
from skill_lsp.source.types.model import UNKNOWN
from skill_lsp.source.types.overloads import Choice
from skill_lsp.source.types.signatures import lambda_signature
from skill_lsp.source.units import Unit


class Calls:
    def __init__(self, instances: Instances) -> None:
        self._instances = instances
        self._linking = instances.linking
        self._types = instances.types
        self._symbols = instances.types.symbols
        self._nested_methods: set[str] = set()
        # Each with how many methods of its name have been tried.
        self._method_calls: dict[tuple[Frame, Call], int] = {}

    def link(self, frame: Frame) -> None:
        body, named = self._linking.bodies[frame.unit], self._symbols.named
        self._nested_methods |= body.nested_methods
        for call in body.calls:
            is_method = call.qualifier == ANY_OBJECT
            is_foreign = call.name not in named and not call.is_in_library
            if is_foreign or (is_method and call.name in self._nested_methods):
                self._linking.always(call.step)
            if call.name not in named:
                continue
            scope = frame.unit.inner_scope
            self._instances.spend(len(named[call.name]))
            if is_method:
                self._method_calls[frame, call] = -1
            elif candidates := self._types.callees.functions(call.name, call.qualifier, scope):
                self._select(frame, call, candidates)
            else:
                self._call_object(frame, call)

    def link_methods(self) -> None:
        """Only once its class is loaded can a method be meant, so most calls need no types."""
        callees, bodies = self._types.callees, self._linking.bodies
        for (frame, call), tried in list(self._method_calls.items()):
            every = callees.methods(call.name, UNKNOWN)
            self._instances.spend(len(every))
            loaded = {unit for unit in every if self._symbols.class_of(unit) in bodies}
            self._method_calls[frame, call] = len(loaded)
            if len(loaded) == len(every):
                del self._method_calls[frame, call]
            if len(loaded) == tried or (every and not loaded):
                continue
            access = frame.syntax.unbracketed(call.node + 1)
            receiver = self._types.receiver(frame, access) if call.node and loaded else UNKNOWN
            self._select(
                frame, call, [u for u in callees.methods(call.name, receiver) if u in loaded]
            )

    def _select(self, frame: Frame, call: Call, candidates: list[Unit]) -> None:
        choices = [Choice(unit, {}) for unit in candidates if unit.is_definition]
        if call.node and self._needs_types(call, choices):
            given = self._types.arguments(frame, call.node)
            selected = self._types.overloads.select(candidates, given)
            selected = [choice for choice in selected if choice.unit.is_definition]
            if selected or call.is_in_library:
                choices = selected
            else:  # either the types are wrong, or a library that is not listed has the name too
                self._linking.always(call.step)
        arguments = frame.syntax.arguments(call.node) if call.node else []
        receiver = call.node + 1 if call.node and call.qualifier == ANY_OBJECT else 0
        for choice in choices:
            self._instances.call(frame, call.step, choice, receiver, arguments)

    def _needs_types(self, call: Call, choices: list[Choice]) -> bool:
        if len(choices) != 1 or call.is_in_library:
            return True
        return bool(self._types.written.signature(choices[0].unit).placeholders)

    def _call_object(self, frame: Frame, call: Call) -> None:
        """A type, or a variable from outside the unit."""
        linking = self._linking
        mention = Mention(call.name, call.qualifier, [call.step])
        linking.across_units[call.step].append(mention)
        found = linking.link_mention(frame.unit, mention)
        if not found and not call.is_in_library:
            linking.always(call.step)
        for unit in found if call.node else ():
            body, variable = linking.bodies[unit], linking.exported(unit, call.name)
            if variable in body.lambdas:
                entry = body.lambdas[variable]
                linking.across_units[Effect(entry)] += affects(call.step)
                signature = lambda_signature(unit, body.syntax, entry.node)
                arguments = frame.syntax.arguments(call.node)
                for target in filter(None, changed_arguments(frame.syntax, signature, arguments)):
                    linking.change(frame.unit, target, [call.step])
            elif variable and variable.type_name not in library.GENERATORS:
                linking.always(call.step)
