"""The memory that a program's arrays take, worked out without compiling it."""

from collections.abc import Collection, Iterator

from skill_lsp.source.declarators import Declared, declared_by, is_constructor_call, plain_name
from skill_lsp.source.judges import DEFAULT_JUDGE
from skill_lsp.source.live.search import live_units
from skill_lsp.source.program import Program
from skill_lsp.source.units import Unit
from skill_lsp.static_memory.bounds import Unknown
from skill_lsp.static_memory.declarations import (
    Declaration,
    Storage,
    in_function,
    is_always_compiled,
    is_switched_off,
    outside_functions,
)
from skill_lsp.static_memory.layout import Sizes
from skill_lsp.static_memory.lookup import File, has_packed
from skill_lsp.static_memory.totals import StaticArray, StaticMemory
from skill_lsp.static_memory.type_sizes import Layout
from skill_lsp.static_memory.vectors import filled_vector

DEFAULT_MEMORY_LIMIT_MB = DEFAULT_JUDGE.memory_limit_mb
_STEPS = 20_000  # for all that is outside functions; a function has one for each of its bytes


def format_size(size_bytes: float) -> str:
    """In the judges' units, where 1 MB is 1,024 KB."""
    for unit, shift in (("GB", 30), ("MB", 20), ("KB", 10)):
        if size_bytes >= 1 << shift:
            return f"{size_bytes / (1 << shift):,.1f}".removesuffix(".0") + f" {unit}"
    return f"{size_bytes:.0f} bytes"


def static_memory(
    program: Program, earlier: StaticMemory | None = None, live: Collection[Unit] | None = None
) -> StaticMemory:
    """Sizes are those of the program's judge. Broken code gives what can still be worked out.

    `earlier`, and `live` if the live units are at hand, only save time.
    """
    file = File(program)
    live = live_units(program, file.symbols) if live is None else live
    basis = _basis(program)
    known = earlier.by_unit if earlier and earlier.basis == basis else {}
    running = set(live)
    outside = Sizes(program.code.judge, _STEPS)
    by_unit: dict[Unit, list[StaticArray]] = {}
    arrays = []
    for unit in program.placed:
        is_idle = unit.is_definition and unit not in running
        if is_idle and not (b"static " in (unit.node.text or b"") and is_always_compiled(unit)):
            continue
        by_unit[unit] = known[unit] if unit in known else _arrays_in(unit, file, outside)
        arrays += [a for a in by_unit[unit] if not (is_idle and a.storage is Storage.LOCAL)]
    return StaticMemory(tuple(arrays), basis, by_unit, live)


def _basis(program: Program) -> tuple[object, ...]:
    code = program.code
    is_packed = code.packing or has_packed(program)
    return code.judge, program.declarations, program.text if is_packed else None


def _arrays_in(unit: Unit, file: File, outside: Sizes) -> list[StaticArray]:
    place = file.place_of(unit)
    if unit.is_definition:
        sizes = Sizes(outside.judge, 200 + unit.node.end_byte - unit.node.start_byte)
        declarations = in_function(unit, place)
    else:
        sizes, declarations = outside, outside_functions(unit, place)
    return [array for each in declarations for array in _declared(unit, each, sizes)]


def _declared(unit: Unit, declaration: Declaration, sizes: Sizes) -> Iterator[StaticArray]:
    node, _, storage, block_end = declaration
    kind = node.child_by_field_name("type")
    plain = kind is None or kind.type in ("primitive_type", "sized_type_specifier")
    for declared in declared_by(node):
        if declared.name.is_missing or (plain and not declared.shape):
            continue
        name, extent = plain_name(declared.name), declared.name.byte_range
        try:
            layout, is_vector = _layout(declaration, declared, sizes)
        except (Unknown, RecursionError):
            if "[]" in declared.shape and storage is not Storage.LOCAL and not declared.function:
                yield StaticArray(name, unit, extent, None, (), storage, block_end)
            continue
        if layout.has_array and not is_switched_off(declaration, sizes):
            size, dimensions = layout.size, layout.dimensions
            yield StaticArray(name, unit, extent, size, dimensions, storage, block_end, is_vector)


def _layout(declaration: Declaration, declared: Declared, sizes: Sizes) -> tuple[Layout, bool]:
    """And whether it is that of a vector's elements."""
    node, place = declaration.node, declaration.place.at(declaration.node)
    is_auto = (kind := node.child_by_field_name("type")) is not None and kind.text == b"auto"
    layout = None if is_auto else sizes.of_variable(node, declared.name, place)
    if layout is None or layout.is_vector:
        return filled_vector(sizes, layout, declared.name, place), True
    if declared.function and not is_constructor_call(node, declared.function):
        raise Unknown
    return layout, False
