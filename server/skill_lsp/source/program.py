"""A parsed file."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from functools import cache, cached_property
from typing import Any

import numpy as np
from tree_sitter import Node

from skill_lsp.source import shells
from skill_lsp.source.arrays import positions
from skill_lsp.source.chunks import Chunk, joined, parse_chunk, split_chunks
from skill_lsp.source.flatten import flatten
from skill_lsp.source.judges import DEFAULT_JUDGE, Judge
from skill_lsp.source.parser import ChunkParser, Parsed
from skill_lsp.source.preprocessed import Preprocessed
from skill_lsp.source.preprocessor import preprocess
from skill_lsp.source.syntax import Syntax
from skill_lsp.source.text import Span
from skill_lsp.source.units import ScopeLink, Unit, head_of


@dataclass(eq=False)
class Program:
    """Bytes are those of all the words, joined by single spaces, unless they are a unit's own."""

    code: Preprocessed
    chunks: dict[bytes, Chunk] = field(default_factory=dict)
    # Every unit in order, with the byte where its parse tree starts.
    placed: dict[Unit, int] = field(default_factory=dict)
    # For a class whose tree lacks its methods' bodies: its own bytes, and what to add from each on.
    gaps: dict[Unit, np.ndarray] = field(default_factory=dict)
    faulty: dict[Node, int] = field(default_factory=dict)  # roots of trees with errors, likewise
    # What later passes made, by the pass. The next version inherits it if `declarations` are equal.
    lasting: dict[object, Any] = field(default_factory=dict)
    last_parsed: Parsed | None = None

    @property
    def text(self) -> str:
        return self.code.written.text

    @cached_property
    def syntax_errors(self) -> int:
        """A few are normal: the grammar rejects some rare but valid C++."""
        return sum(chunk.errors for chunk in self.chunks.values()) if self.faulty else 0

    def scope_links(self) -> Iterator[ScopeLink]:
        for chunk in self.chunks.values():
            yield from chunk.links

    @cached_property
    def declarations(self) -> list[object]:
        """Equal in two versions if only the bodies of functions differ."""
        heads = (
            (unit.scope, unit.inner_scope, unit.role, unit.names, head_of(unit))
            if unit.is_definition and not unit.class_name
            else unit
            for unit in self.placed
        )
        return [*self.scope_links(), *heads]

    def syntax(self, unit: Unit, punctuation: bool = False) -> Syntax:
        key = "punctuated syntax" if punctuation else "syntax"
        if key not in unit.memo:
            unit.memo[key] = flatten(unit, punctuation)
        syntax: Syntax = unit.memo[key]
        return syntax

    def located(self, unit: Unit, own_bytes: np.ndarray) -> np.ndarray:
        """Where these bytes of a unit's parse tree are."""
        if unit in self.gaps:
            starts, added = self.gaps[unit]
            own_bytes = own_bytes + added[starts.searchsorted(own_bytes, "right") - 1]
        located: np.ndarray = own_bytes + self.placed[unit]
        return located

    @cached_property
    def _spaces(self) -> np.ndarray:
        """Where words meet, once they are joined. A literal may hold a space, but never a NUL."""
        return positions("\0".join(self.code.words).encode("utf-8", "replace"), 0)

    def words_at(self, joined_bytes: np.ndarray) -> np.ndarray:
        return self._spaces.searchsorted(joined_bytes)

    def words_within(self, extents: np.ndarray) -> np.ndarray:
        """The first and last word for each [start, end) in the bytes of all the words joined."""
        return self.words_at(extents - [0, 1])

    def macros_at(self, joined_bytes: np.ndarray) -> list[str]:
        """For each of these places, the macro whose body supplied the word there, or ""."""
        if not self.code.has_expansions:
            return [""] * len(joined_bytes)
        return self.code.macros_behind(self.words_at(joined_bytes))

    def extents_of(self, places: Iterable[tuple[Unit, tuple[int, int]]]) -> np.ndarray:
        """[places, 2]: where each `byte_range` inside a unit starts and ends."""
        rows = [
            (*self.located(unit, np.array(extent)), 0)
            if unit in self.gaps
            else (*extent, self.placed[unit])
            for unit, extent in places
        ]
        table = np.array(rows, np.int64).reshape(-1, 3)
        extents: np.ndarray = table[:, :2] + table[:, 2:]
        return extents

    def words_of(self, places: Iterable[tuple[Unit, tuple[int, int]]]) -> np.ndarray:
        """[places, 2]: the first and last word of each `byte_range` inside a unit."""
        return self.words_within(self.extents_of(places))

    def unit_words(self, units: Iterable[Unit]) -> np.ndarray:
        return self.words_of((unit, unit.node.byte_range) for unit in units)

    def span(self, unit: Unit, extent: tuple[int, int]) -> Span:
        """The user's text behind the `byte_range` of a node inside a unit."""
        start, end = extent
        first, last = self.words_at(self.located(unit, np.array([start, max(start, end - 1)])))
        return self.code.span(first, last)


def parse_program(
    text: str, previous: Program | None = None, judge: Judge = DEFAULT_JUDGE
) -> Program:
    """Chunks unchanged since `previous` are reused. The result is the same without it."""
    return parse_version(preprocess(text, judge=judge), previous)


def parse_version(code: Preprocessed, previous: Program | None) -> Program:
    if previous is None:
        return parse_code(code, {})
    program = parse_code(code, previous.chunks, previous.last_parsed)
    if previous.declarations == program.declarations:
        program.lasting.update(previous.lasting)
    return program


def parse_code(
    code: Preprocessed, known: Mapping[bytes, Chunk], last_parsed: Parsed | None = None
) -> Program:
    """Only the chunks that are not `known` are parsed."""
    parser, program = ChunkParser(last_parsed), Program(code)
    split = split_chunks(code.words)
    sources = [*map(joined, split)]
    spare = cache(lambda: shells.spare_parts(known, set(sources)))
    offset = 0
    for words, source in zip(split, sources, strict=True):
        if source not in program.chunks and source != b";":
            chunk = known.get(source)
            if chunk is None and len(words) >= shells.SHORTEST:
                chunk = shells.PartsParser(parser, spare()).parse(words)
            chunk = program.chunks[source] = chunk or parse_chunk(parser, source)
            for unit, start in chunk.units.items():
                program.placed[unit] = offset + start
            for root, start in chunk.faulty.items():
                program.faulty[root] = offset + start
            program.gaps.update(chunk.gaps)
        offset += len(source) + 1
    program.last_parsed = parser.latest
    return program
