"""Builds a corpus folder from a manifest, on all cores, picking up where a killed run stopped."""

import json
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor, as_completed
from dataclasses import asdict
from hashlib import sha256
from itertools import groupby
from multiprocessing import get_context
from operator import itemgetter
from pathlib import Path

import polars as pl
from rich.progress import track

from skill_lsp.graph.graph import GRAPH_FORMAT, GraphSettings
from skill_lsp.graph.similarity import originals
from skill_train.corpus.folds import with_folds
from skill_train.corpus.reader import CORPUS_FORMAT, DESCRIPTION, INDEX
from skill_train.corpus.shards import shard_file, write_shard
from skill_train.repositories import Repositories
from skill_train.storage import replacing

SHARD_FILES = 2000


def build_corpus(
    manifest: pl.DataFrame,
    folder: Path,
    repositories: Repositories,
    settings: GraphSettings,
    jobs: int | None = None,
) -> pl.DataFrame:
    """Returns a row for every file of the manifest; `skipped` says why one is not used."""
    description = {"format": CORPUS_FORMAT, "graph_format": GRAPH_FORMAT, **asdict(settings)}
    shards = {
        _shard_name(rows, description): rows
        for part in manifest.partition_by("manifest", maintain_order=True)
        for rows in part.sort("repo", "path", maintain_order=True).iter_slices(SHARD_FILES)
    }
    missing = {
        name: rows.select("repo", "blob", "path").rows()
        for name, rows in shards.items()
        if not shard_file(folder, name, "rows.parquet").exists()
    }
    # Cloned here, so that two workers never clone one repository at once.
    for repo in track(manifest["repo"].drop_nulls().unique().sort(), "Repositories"):
        repositories.git_dir(repo)
    with ProcessPoolExecutor(jobs, get_context("spawn")) as pool:
        work = [
            pool.submit(_build_shard, folder, name, files, repositories, settings)
            for name, files in missing.items()
        ]
        try:
            for done in track(as_completed(work), "Graphs", len(work)):
                done.result()
        finally:
            pool.shutdown(cancel_futures=True)
    index = _index(shards, folder)
    with replacing(folder / INDEX) as partial:
        index.write_parquet(partial)
    (folder / DESCRIPTION).write_text(json.dumps(description))
    return index


def _shard_name(rows: pl.DataFrame, description: dict[str, object]) -> str:
    """Named by content, so that a changed manifest or file never meets a stale shard."""
    files = [blob or _file_stamp(path) for blob, path in rows.select("blob", "path").iter_rows()]
    return sha256(json.dumps([description, files]).encode()).hexdigest()[:16]


def _file_stamp(path: str) -> str:
    status = Path(path).stat() if Path(path).is_file() else None
    return f"{path} {status and (status.st_size, status.st_mtime_ns)}"


def _build_shard(
    folder: Path,
    name: str,
    files: list[tuple[str | None, str, str]],
    repositories: Repositories,
    settings: GraphSettings,
) -> None:
    def contents() -> Iterator[bytes | None]:
        for repo, group in groupby(files, itemgetter(0)):
            if repo:
                yield from repositories.read_blobs(repo, [blob for _, blob, _ in group])
            else:
                paths = (Path(path) for _, _, path in group)
                yield from (path.read_bytes() if path.is_file() else None for path in paths)

    write_shard(folder, name, contents(), settings)


def _index(shards: dict[str, pl.DataFrame], folder: Path) -> pl.DataFrame:
    index = pl.concat(
        rows.hstack(pl.read_parquet(shard_file(folder, name, "rows.parquet")))
        .with_row_index("row")
        .with_columns(shard=pl.lit(name))
        for name, rows in shards.items()
    ).with_row_index("id")
    # Of a set of copies the rated one stays, and among those the earliest.
    usable = index.filter(pl.col("skipped").is_null()).sort(
        pl.col("rating").is_null(), "date", "id", nulls_last=True
    )
    copies = usable["id"].filter(~originals(usable["fingerprint"].to_numpy()))
    is_copy = pl.col("id").is_in(copies.implode())
    skipped = pl.when(is_copy).then(pl.lit("a near-copy of another file")).otherwise("skipped")
    return with_folds(index.with_columns(skipped=skipped).drop("fingerprint", "id"))
