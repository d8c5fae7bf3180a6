"""The declarations in a unit that may take memory, each with the place where it is written."""

import re
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from enum import Enum
from functools import cache
from typing import NamedTuple

from tree_sitter import Node

from skill_lsp.source.declarators import text_of
from skill_lsp.source.units import Role, Unit, head_of
from skill_lsp.static_memory.bounds import Unknown
from skill_lsp.static_memory.layout import Sizes
from skill_lsp.static_memory.lookup import BLOCKS, HEADED, Place, class_body, has_specifier

_SCALARS = re.compile(rb"(?:const )?(?:int|long|char|bool|double|float|unsigned|string) [^[]*")
_DEEPEST = 60  # a name is looked up through every level
_LEAVES = ("return_statement", "break_statement", "continue_statement")


class Storage(Enum):
    GLOBAL = "global"  # there from the start, used or not
    STATIC = "static"  # the same, but the compiler drops it unless it is used
    LOCAL = "local"  # there until its block ends


class Declaration(NamedTuple):
    node: Node
    place: Place
    storage: Storage
    block_end: int = 0  # of a local


def outside_functions(unit: Unit, place: Place) -> Iterator[Declaration]:
    node = unit.node
    is_variable = node.type == "declaration" and unit.role is not Role.FUNCTION
    if is_variable and not has_specifier(node, b"extern"):
        is_private = has_specifier(node, b"static", b"inline", b"const", b"constexpr")
        is_private = is_private or unit.in_unnamed_namespace
        yield Declaration(node, place, Storage.STATIC if is_private else Storage.GLOBAL)
    # A static member takes its space where it is defined, outside the class, unless inline.
    if unit.class_name and node.type != "template_declaration" and (body := class_body(unit)):
        for member in body.named_children if b"inline " in (body.text or b"") else ():
            is_inline = member.type == "field_declaration" and has_specifier(member, b"inline")
            if is_inline and has_specifier(member, b"static"):
                yield Declaration(member, place.inside(body), Storage.STATIC)


def in_function(unit: Unit, place: Place) -> Iterator[Declaration]:
    """In the order written. Those of built-in scalars are passed over."""
    pending = [(unit.node, place, 0, 0)]
    mentions = cache(lambda: Counter((unit.node.text or b"").split()))
    while pending:
        node, place, block_end, depth = pending.pop()
        kind = node.type
        if kind == "declaration":
            text = node.text or b""
            if block_end and not _SCALARS.fullmatch(text) and not text.startswith(b"extern "):
                is_static = has_specifier(node, b"static", b"thread_local")
                storage = Storage.STATIC if is_static else Storage.LOCAL
                yield Declaration(node, place, storage, block_end)
            if b"{" not in text:
                continue
        elif kind == "field_declaration_list":
            continue  # a local class, whose methods may never run
        elif kind in BLOCKS or kind in HEADED:
            place, block_end = place.inside(node), node.end_byte
        elif _names_a_lambda(node, kind) and mentions()[node.children[0].text or b""] < 2:
            continue  # nothing calls it
        inside = []
        for child in node.named_children if depth < _DEEPEST else ():
            if child.type in ("declaration", "case_statement") or b"{" in (child.text or b""):
                inside.append((child, place, block_end, depth + 1))
            if child.type in _LEAVES and kind in BLOCKS:
                break
        pending += reversed(inside)


def is_switched_off(declaration: Declaration, sizes: Sizes) -> bool:
    """Whether a constant condition keeps the program from reaching it."""
    place: Place | None = declaration.place
    while place:
        if place.block and place.block.type in ("if_statement", "while_statement"):
            condition = place.block.child_by_field_name("condition")
            other = place.block.child_by_field_name("alternative")
            in_else = other is not None and other.start_byte <= declaration.node.start_byte
            with suppress(Unknown, RecursionError):
                words = text_of(condition or place.block).split()
                if bool(sizes.evaluate(words, place.at(place.block))) == in_else:
                    return True
        place = place.outer
    return False


def is_always_compiled(unit: Unit) -> bool:
    """Whether another file could call the function, so that the compiler must keep it."""
    node = unit.node
    return (
        node.type == "function_definition"
        and not unit.container
        and not has_specifier(node, b"static", b"inline", b"constexpr")
        and b" auto " not in head_of(unit)
        and not unit.in_unnamed_namespace
    )


def _names_a_lambda(node: Node, kind: str) -> bool:
    return kind == "init_declarator" and node.named_children[-1].type == "lambda_expression"
