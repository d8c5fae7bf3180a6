"""`skill-train corpus`."""

from pathlib import Path

import click
from platformdirs import user_cache_path

from skill_lsp.graph.graph import GraphSettings
from skill_train.corpus.build import build_corpus
from skill_train.corpus.manifest import read_manifests
from skill_train.errors import InputError
from skill_train.repositories import Repositories, RepositoryError

_FOLDER = click.Path(file_okay=False, path_type=Path)


@click.command()
@click.argument("manifests", nargs=-1, required=True, type=click.Path(exists=True, path_type=Path))
@click.option("-o", "--output", required=True, type=_FOLDER, help="The corpus folder.")
@click.option("--local", type=_FOLDER, help="A folder of git copies to read instead of cloning.")
@click.option("--whole-file", is_flag=True, help="The paper's graphs: all code, every token.")
@click.option("--jobs", type=click.IntRange(1), help="Processes to use; all cores by default.")
def corpus(
    manifests: tuple[Path, ...],
    output: Path,
    local: Path | None,
    whole_file: bool,
    jobs: int | None,
) -> None:
    """Turn the files that MANIFESTS list into graphs. Run it again to resume or to add files."""
    repositories = Repositories(user_cache_path("skill-lsp") / "repositories", local)
    settings = GraphSettings(whole_file=whole_file, verbose=whole_file)
    try:
        index = build_corpus(read_manifests(manifests), output, repositories, settings, jobs)
    except RepositoryError as error:
        raise InputError(str(error)) from error
    for reason, files in index["skipped"].value_counts(sort=True).iter_rows():
        click.echo(f"{files:>9,} " + (f"skipped: {reason}" if reason else "files used"))
    click.echo(f"{index['parse_error'].sum():>9,} with a parse error")
