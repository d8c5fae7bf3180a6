"""One shard on disk: graphs as int32 records, their label strings, sources and a row each."""

from collections.abc import Iterable
from pathlib import Path

import numpy as np
import polars as pl

from skill_lsp.graph.builder import SourceGraph, build_graph
from skill_lsp.graph.graph import RELATIONS, GraphSettings, Labels
from skill_lsp.graph.similarity import fingerprint
from skill_lsp.skill.abstention import reason_to_abstain
from skill_lsp.source.files import decode_source
from skill_lsp.source.limits import FILE_BYTES, SourceError, refuse_oversized
from skill_lsp.source.program import Program, parse_program
from skill_lsp.storage import replacing

MISSING = "the file is missing or cannot be read"
WORD_SEPARATOR = "\x1f"
_HEADER = 1 + len(RELATIONS)
_FACTS = {
    "skipped": pl.String,
    "parse_error": pl.Boolean,
    "nodes": pl.Int32,
    "offset": pl.Int64,
    "size": pl.Int32,
    "fingerprint": pl.Binary,
}


def shard_file(folder: Path, shard: str, part: str) -> Path:
    return folder / "shards" / f"{shard}.{part}"


def write_shard(
    folder: Path, shard: str, contents: Iterable[bytes | None], settings: GraphSettings
) -> None:
    """The rows file is written last, so its presence means that the shard is whole."""
    strings: dict[str, int] = {}
    facts: list[dict[str, object]] = []
    texts = []
    program: Program | None = None
    with replacing(shard_file(folder, shard, "graphs")) as partial, partial.open("wb") as graphs:
        for content in contents:
            try:
                if content is None:
                    raise SourceError(MISSING)
                refuse_oversized(len(content), FILE_BYTES)
                program = parse_program(decode_source(content), program)
                source = build_graph(program, settings)
            except SourceError as error:
                facts.append({"skipped": str(error)})
                texts.append(("", ""))
                continue
            record = _encode(source, strings)
            facts.append(
                {
                    "skipped": reason_to_abstain(source),
                    "parse_error": program.syntax_errors > 0,
                    "nodes": len(source.graph),
                    "offset": graphs.tell(),
                    "size": record.nbytes,
                    "fingerprint": fingerprint(source).tobytes(),
                }
            )
            texts.append((program.text, WORD_SEPARATOR.join(_live_words(source))))
            graphs.write(record.tobytes())
    tables = {
        "strings.parquet": pl.DataFrame({"string": list(strings)}, {"string": pl.String}),
        "texts.parquet": pl.DataFrame(texts, ["source", "live"], orient="row"),
        "rows.parquet": pl.DataFrame(facts, _FACTS),
    }
    for part, table in tables.items():
        with replacing(shard_file(folder, shard, part)) as partial:
            table.write_parquet(partial)


def _encode(source: SourceGraph, strings: dict[str, int]) -> np.ndarray:
    graph = source.graph
    header = [len(graph), *(edges.shape[1] for edges in graph.edges)]
    labels = [strings.setdefault(text, len(strings)) for column in graph.labels for text in column]
    parts = [np.array(header + labels), *(edges.ravel() for edges in graph.edges)]
    return np.concatenate(parts, dtype=np.int32)


def decode_record(record: bytes) -> tuple[np.ndarray, list[np.ndarray]]:
    """[columns, nodes] indexes into the shard's strings, and the edges of each relation."""
    values = np.frombuffer(record, np.int32)
    nodes, *counts = values[:_HEADER].tolist()
    position = _HEADER + len(Labels._fields) * nodes
    labels = values[_HEADER:position].reshape(len(Labels._fields), nodes)
    edges = []
    for count in counts:
        edges.append(values[position : position + 2 * count].reshape(2, count))
        position += 2 * count
    return labels, edges


def _live_words(source: SourceGraph) -> list[str]:
    """The live code's words after expansion, each macro's name before what it produced."""
    code = source.program.code
    live = np.zeros(len(code.words), bool)
    for first, last in source.words[source.first_nodes[:-1]].tolist():
        live[first : last + 1] = True
    counted = set(source.units)
    dead_methods = (u for u in source.program.placed if u.container and u not in counted)
    for first, last in source.program.unit_words(dead_methods).tolist():
        live[first : last + 1] = False
    words, previous = [], 0
    for index in np.flatnonzero(live).tolist():
        origin = code.origins[index]
        if origin < 0 and origin != previous:
            words.append(code.written.words[~origin])
            previous = origin
        words.append(code.words[index])
    return words
